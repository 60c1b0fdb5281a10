"""The caret on macOS, through its Accessibility interface."""

import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from dictation.caret import Caret
from dictation.desktop.caret.source import (
    WEB_TERMINAL,
    caret_of,
    indexes_of,
    most_characters,
    stretches,
    utf16_length,
)
from dictation.desktop.macos.events import PERMISSION
from dictation.errors import DictationError
from dictation.text.edit import Span

_PATIENCE_S = 0.25
_TERMINAL_DESCRIPTION = "shell"  # of the text area in Terminal and in iTerm2


class _Text(NamedTuple):
    offset: int
    """Of `before`, in UTF-16."""
    before: str
    selected: str
    after: str
    is_cut: bool


class MacCaret:
    active_window = None

    def __init__(
        self, services: Any, front_process: Callable[[], int], is_secure: Callable[[], bool]
    ) -> None:
        """Takes the module ApplicationServices, and a way to ask whether Secure Input is on."""
        if not services.AXIsProcessTrusted():
            raise DictationError("Dictation may not read the text at the caret.", PERMISSION)
        self._services = services
        self._front_process = front_process
        self._is_secure = is_secure
        self._asked_process = 0
        self._system = services.AXUIElementCreateSystemWide()
        services.AXUIElementSetMessagingTimeout(self._system, _PATIENCE_S)

    @property
    def password_had_focus(self) -> bool:
        return self._is_secure()

    def read(self, whole: bool = False) -> Caret | None:
        field, most = self._focused(), most_characters(whole)
        if field is not None and self._attribute(field, "AXSubrole") == "AXSecureTextField":
            return Caret(is_password=True)
        if text := self._text(field, most):
            # Secure Input is then another program's, which has forgotten to turn it off.
            return caret_of(text.before, text.selected, text.after, most, is_cut=text.is_cut)
        return Caret(is_password=True) if self._is_secure() else None

    def select(self, span: Span) -> None:
        services, field = self._services, self._focused()
        if not (text := self._text(field, most_characters(whole=True))):
            return
        known = text.before + text.selected + ("" if text.is_cut else text.after)
        if indexes := indexes_of(span, text.before, known):
            start, end = (text.offset + utf16_length(known[:index]) for index in indexes)
            wanted = services.AXValueCreate(services.kAXValueCFRangeType, (start, end - start))
            services.AXUIElementSetAttributeValue(field, "AXSelectedTextRange", wanted)

    def in_terminal(self) -> bool:
        return (field := self._focused()) is not None and self._is_terminal(field)

    def close(self) -> None:
        """Nothing is kept open."""

    def _focused(self) -> Any:
        # For our own process, the call would run Qt's code on this thread.
        if (process := self._front_process()) in (0, os.getpid()):
            return None
        if process != self._asked_process:
            self._asked_process, app = process, self._services.AXUIElementCreateApplication(process)
            # Electron shows its text once it is told to, Chrome and Firefox once asked their role.
            self._services.AXUIElementSetAttributeValue(app, "AXManualAccessibility", True)
            self._attribute(app, "AXRole")
        return self._attribute(self._system, "AXFocusedUIElement")

    def _attribute(self, element: Any, name: str) -> Any:
        error, value = self._services.AXUIElementCopyAttributeValue(element, name, None)
        return None if error else value

    def _is_terminal(self, field: Any) -> bool:
        is_native = self._attribute(field, "AXDescription") == _TERMINAL_DESCRIPTION
        return is_native or WEB_TERMINAL in (self._attribute(field, "AXDOMClassList") or ())

    def _text(self, field: Any, most: int) -> _Text | None:
        services = self._services
        if field is None or self._is_terminal(field):
            return None
        error, is_settable = services.AXUIElementIsAttributeSettable(field, "AXValue", None)
        selection = self._attribute(field, "AXSelectedTextRange")
        length = self._attribute(field, "AXNumberOfCharacters")
        if error or not is_settable or selection is None or length is None:
            return None
        _, (start, count) = services.AXValueGetValue(selection, services.kAXValueCFRangeType, None)
        spans = stretches(start, start + count, length, most)
        before, selected, after = (self._stretch(field, *each) for each in spans)
        if before is None or selected is None or after is None:
            return None
        return _Text(spans[0][0], before, selected, after, is_cut=count > most)

    def _stretch(self, field: Any, start: int, end: int) -> str | None:
        if start == end:
            return ""
        services = self._services
        stretch = services.AXValueCreate(services.kAXValueCFRangeType, (start, end - start))
        error, text = services.AXUIElementCopyParameterizedAttributeValue(
            field, "AXStringForRange", stretch, None
        )
        return None if error or text is None else str(text)


if sys.platform == "darwin":

    def open_accessibility() -> MacCaret:
        import ApplicationServices
        import Quartz

        from dictation.desktop.macos.events import front_process
        from dictation.desktop.macos.secure_input import load_carbon

        is_secure = load_carbon().IsSecureEventInputEnabled
        return MacCaret(ApplicationServices, lambda: front_process(Quartz)[0], is_secure)

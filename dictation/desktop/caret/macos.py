"""The caret on macOS, through its Accessibility interface."""

from typing import Any

from dictation.caret import Caret
from dictation.desktop.caret.source import caret_of, stretches
from dictation.desktop.macos.events import PERMISSION
from dictation.errors import DictationError

_PATIENCE_S = 0.25
_TERMINAL_DESCRIPTION = "shell"  # of the text area in Terminal and in iTerm2


class MacCaret:
    password_had_focus = False

    def __init__(self, services: Any) -> None:
        """Takes the module ApplicationServices."""
        if not services.AXIsProcessTrusted():
            raise DictationError("Dictation may not read the text at the caret.", PERMISSION)
        self._services = services
        self._system = services.AXUIElementCreateSystemWide()
        services.AXUIElementSetMessagingTimeout(self._system, _PATIENCE_S)

    def read(self) -> Caret | None:
        if (field := self._attribute(self._system, "AXFocusedUIElement")) is None:
            return None
        if self._attribute(field, "AXSubrole") == "AXSecureTextField":
            return Caret(is_password=True)
        if not self._takes_text(field):
            return None
        selection = self._attribute(field, "AXSelectedTextRange")
        length = self._attribute(field, "AXNumberOfCharacters")
        if selection is None or length is None:
            return None
        services = self._services
        _, (start, count) = services.AXValueGetValue(selection, services.kAXValueCFRangeType, None)
        texts = (self._text(field, *each) for each in stretches(start, start + count, length))
        before, after, selected = texts
        if before is None or after is None or selected is None:
            return None
        return caret_of(before, after, selected)

    def close(self) -> None:
        """Nothing is kept open."""

    def _attribute(self, element: Any, name: str) -> Any:
        error, value = self._services.AXUIElementCopyAttributeValue(element, name, None)
        return None if error else value

    def _takes_text(self, field: Any) -> bool:
        error, is_settable = self._services.AXUIElementIsAttributeSettable(field, "AXValue", None)
        is_terminal = self._attribute(field, "AXDescription") == _TERMINAL_DESCRIPTION
        return bool(is_settable) and not error and not is_terminal

    def _text(self, field: Any, start: int, end: int) -> str | None:
        if start == end:
            return ""
        services = self._services
        stretch = services.AXValueCreate(services.kAXValueCFRangeType, (start, end - start))
        error, text = services.AXUIElementCopyParameterizedAttributeValue(
            field, "AXStringForRange", stretch, None
        )
        return None if error or text is None else str(text)

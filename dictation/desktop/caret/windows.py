"""The caret on Windows, through UI Automation."""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from dictation.caret import Caret
from dictation.desktop.caret.source import WEB_TERMINAL, caret_of, most_characters, plain_text
from dictation.desktop.windows.programs import ask_chromium_for_text
from dictation.desktop.windows.system import load_system
from dictation.errors import DictationError, reason
from dictation.text.edit import Span

_TEXT_PATTERN, _IS_READ_ONLY = 10014, 40015
_START, _END = 0, 1
_CHARACTER = 0
_MULTITHREADED = 0
_PATIENCE_MS = 500
# By class, or for the old console by automation id. They call their whole screen editable.
_TERMINALS = {"TermControl", "WPFTermControl", "Text Area", WEB_TERMINAL}


class WindowsCaret:
    password_had_focus = False
    active_window = None

    def __init__(
        self,
        automation: Any,
        text_pattern: Any,
        com_error: type[Exception],
        ask_chromium: Callable[[], None],
    ) -> None:
        """Takes an IUIAutomation, and the interface IUIAutomationTextPattern."""
        self._automation = automation
        self._text_pattern = text_pattern
        # It is raised if the app has gone, is stalled, or runs as administrator.
        self._com_error = com_error
        self._ask_chromium = ask_chromium

    def read(self, whole: bool = False) -> Caret | None:
        most = most_characters(whole)
        with suppress(self._com_error):
            field = self._automation.GetFocusedElement()
            if field and field.CurrentIsPassword:
                return Caret(is_password=True)
            if selection := self._selection(field):
                before, after = _beside(selection, _START, -most), _beside(selection, _END, most)
                selected = selection.GetText(most + 1) or ""
                return caret_of(
                    _text(before), selected, _text(after), most, is_cut=len(selected) > most
                )
            if field:
                self._ask_chromium()
                _ = field.CurrentName  # it believes the request only once a name is read too
        return None

    def select(self, span: Span) -> None:
        with suppress(self._com_error):
            if selection := self._selection(self._automation.GetFocusedElement()):
                start, end = (_place_at(selection, offset) for offset in span)
                start.MoveEndpointByRange(_END, end, _START)
                start.Select()

    def in_terminal(self) -> bool:
        with suppress(self._com_error):
            return bool((field := self._automation.GetFocusedElement()) and _is_terminal(field))
        return False

    def close(self) -> None:
        """COM objects are released with their last reference."""

    def _selection(self, field: Any) -> Any:
        """Without a selection, an empty range at the caret."""
        pattern = field and not _is_terminal(field) and field.GetCurrentPattern(_TEXT_PATTERN)
        selections = pattern and pattern.QueryInterface(self._text_pattern).GetSelection()
        if not selections or selections.Length != 1:
            return None
        selection = selections.GetElement(0)
        # Or False, or an object for "mixed".
        return None if selection.GetAttributeValue(_IS_READ_ONLY) is True else selection


def _is_terminal(field: Any) -> bool:
    return bool(_TERMINALS & {field.CurrentClassName, field.CurrentAutomationId})


def _text(stretch: Any) -> str:
    return str(stretch.GetText(-1) or "")


def _beside(selection: Any, end: int, units: int) -> Any:
    """The range from that end of the selection, backwards if `units` is negative."""
    stretch = selection.Clone()
    stretch.MoveEndpointByRange(_START + _END - end, selection, end)
    stretch.MoveEndpointByUnit(_START if units < 0 else _END, _CHARACTER, units)
    return stretch


def _place_at(selection: Any, offset: int) -> Any:
    """An empty range. Apps differ in what a unit is: half an emoji, a character, or several."""
    sign = -1 if offset < 0 else 1

    def characters_in(units: int) -> int:
        text = _text(_beside(selection, _START, sign * units))
        # Half an emoji does not count.
        return len(plain_text(re.sub("[\ud800-\udfff]", "", text)))

    units = bisect_left(range(2 * abs(offset) + 1), abs(offset), key=characters_in)
    units += _splits_line_break(selection, sign * units)
    place, outer = _beside(selection, _START, sign * units), _START if offset < 0 else _END
    place.MoveEndpointByRange(_START + _END - outer, place, outer)
    return place


def _splits_line_break(selection: Any, units: int) -> bool:
    text, more = (
        _text(_beside(selection, _START, n)) for n in (units, units + (units > 0) - (units < 0))
    )
    return text != more and plain_text(text) == plain_text(more)


if sys.platform == "win32":

    def open_automation() -> WindowsCaret:
        # comtypes starts COM on the thread that imports it, and this one has no message loop.
        vars(sys).setdefault("coinit_flags", _MULTITHREADED)
        import comtypes
        import comtypes.client

        comtypes.CoInitializeEx(_MULTITHREADED)
        try:
            library = comtypes.client.GetModule("UIAutomationCore.dll")
            automation = comtypes.client.CreateObject(
                library.CUIAutomation8, interface=library.IUIAutomation2
            )
        except (OSError, AttributeError) as error:
            raise DictationError(
                f"UI Automation is missing ({reason(error)}).",
                "Text can be fitted to the caret on Windows 10 and later.",
            ) from error
        automation.ConnectionTimeout = automation.TransactionTimeout = _PATIENCE_MS
        ask_chromium = partial(ask_chromium_for_text, load_system())
        pattern = library.IUIAutomationTextPattern
        return WindowsCaret(automation, pattern, comtypes.COMError, ask_chromium)

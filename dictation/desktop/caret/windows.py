"""The caret on Windows, through UI Automation."""

import sys
from typing import Any

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.desktop.caret.source import caret_of
from dictation.errors import DictationError, reason

_TEXT_PATTERN, _IS_READ_ONLY = 10014, 40015
_START, _END = 0, 1
_CHARACTER = 0
_MULTITHREADED = 0
_PATIENCE_MS = 500
# By class, or for the old console by automation id. They call their whole screen editable.
_TERMINALS = {"TermControl", "WPFTermControl", "Text Area"}


class WindowsCaret:
    password_had_focus = False

    def __init__(self, automation: Any, text_pattern: Any, com_error: type[Exception]) -> None:
        """Takes an IUIAutomation, and the interface IUIAutomationTextPattern."""
        self._automation = automation
        self._text_pattern = text_pattern
        self._com_error = com_error

    def read(self) -> Caret | None:
        try:
            field = self._automation.GetFocusedElement()
            return self._read(field) if field else None
        except self._com_error:  # the app has gone, is stalled, or runs as administrator
            return None

    def close(self) -> None:
        """COM objects are released with their last reference."""

    def _read(self, field: Any) -> Caret | None:
        if field.CurrentIsPassword:
            return Caret(is_password=True)
        if _TERMINALS & {field.CurrentClassName, field.CurrentAutomationId}:
            return None
        if not (pattern := field.GetCurrentPattern(_TEXT_PATTERN)):
            return None
        selections = pattern.QueryInterface(self._text_pattern).GetSelection()
        if not selections or selections.Length != 1:
            return None
        selection = selections.GetElement(0)  # without a selection, an empty range at the caret
        if selection.GetAttributeValue(_IS_READ_ONLY) is True:  # or False, or an object for "mixed"
            return None
        before, after = _beside(selection, _START), _beside(selection, _END)
        return caret_of(before, after, selection.GetText(MOST_CHARACTERS) or "")


def _beside(selection: Any, side: int) -> str:
    """Shrinks a copy of the selection to one of its ends, and stretches that outwards."""
    other, count = (_END, -MOST_CHARACTERS) if side == _START else (_START, MOST_CHARACTERS)
    stretch = selection.Clone()
    stretch.MoveEndpointByRange(other, selection, side)
    stretch.MoveEndpointByUnit(side, _CHARACTER, count)
    return str(stretch.GetText(-1) or "")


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
        return WindowsCaret(automation, library.IUIAutomationTextPattern, comtypes.COMError)

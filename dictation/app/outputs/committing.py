"""Applies an edit to a text field through the input method."""

import time

from dictation.caret import Caret
from dictation.chord import BACKSPACE
from dictation.desktop.caret import CaretReader
from dictation.desktop.input_method import Field, InputMethod
from dictation.desktop.protocols import Keyboard
from dictation.errors import DictationError
from dictation.text.edit import Edit

_ERASING_S = 3.0
_POLL_S = 0.01
_COMPARED_CHARACTERS = 100


def commit(
    edit: Edit, method: InputMethod, field: Field, carets: CaretReader, keyboard: Keyboard | None
) -> None:
    """Keys are pressed on `keyboard` if there is one."""
    with method.without_live_words():
        if edit.erase:
            before = carets.read(_ERASING_S)
            method.press(BACKSPACE, len(edit.erase), field, keyboard)
            if before and before.before:
                _wait_until_erased(edit.erase, before, carets)
        if edit.write:
            method.write(edit.write, field)
        for key in edit.keys:
            method.press(key, 1, field, keyboard)


def _wait_until_erased(text: str, before: Caret, carets: CaretReader) -> None:
    """A busy app would put what we write next in among the backspaces."""
    rest = before.before[: -len(text)][-_COMPARED_CHARACTERS:]
    gives_up_at = time.monotonic() + _ERASING_S
    caret = None
    while time.monotonic() < gives_up_at:
        caret = carets.read(_ERASING_S)
        if caret and caret.before[-_COMPARED_CHARACTERS:] == rest:
            return
        time.sleep(_POLL_S)
    if caret == before:
        raise DictationError(
            "This app takes no keys from an input method, so nothing was erased.",
            "Use the app's own undo.",
        )

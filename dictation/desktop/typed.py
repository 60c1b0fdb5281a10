"""What we typed last, for apps that do not show their text."""

import time
from collections.abc import Callable
from contextlib import suppress

from dictation.caret import MOST_IN_A_FIELD, Caret
from dictation.desktop.protocols import InputWatch
from dictation.errors import DictationError
from dictation.text.edit import Edit

# An app can change its text by itself, so what we typed is trusted only for a while.
_TRUSTED_S = 120.0
_COMPARED_CHARACTERS = 40


class Typed:
    def __init__(self, watch_inputs: Callable[[], InputWatch] | None) -> None:
        self.at = time.monotonic()
        self.is_at_caret = False
        """Whether the caret is sure to be where we left it."""
        self._text = ""
        self._watch_inputs = watch_inputs
        self._watch: InputWatch | None = None

    @property
    def is_long_ago(self) -> bool:
        return time.monotonic() - self.at > _TRUSTED_S

    def note(self, edit: Edit, *, watches_inputs: bool) -> None:
        """It has been carried out. A key may have done anything."""
        text = self._text.removesuffix(edit.erase) if self.is_at_caret else ""
        is_known = not (edit.keys or edit.select or edit.then_select)
        self._text = (text + edit.write)[-MOST_IN_A_FIELD:] if is_known else ""
        self.at, self.is_at_caret = time.monotonic(), True
        self.close()
        if watches_inputs and self._watch_inputs:
            with suppress(DictationError):
                self._watch = self._watch_inputs()

    def saw_no_input(self) -> bool:
        return self._watch is not None and self._watch.saw_nothing()

    def may_erase(self, text: str) -> bool:
        return self.is_at_caret and self._text.endswith(text)

    def is_shown_by(self, caret: Caret) -> bool:
        return caret.before.endswith(self._text.rpartition("\n")[2][-_COMPARED_CHARACTERS:])

    def close(self) -> None:
        if watch := self._watch:
            self._watch = None
            watch.close()

"""Notices when the user types over a few words, or erases and retypes them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QTextEdit

from dictation.hotwords.retyped import correction_of
from dictation.text.readings import changed_span

_TYPING_PAUSE_MS = 700
_LONGEST_CHANGE = 400


class CorrectionWatcher(QObject):
    corrected = Signal(str, str)
    """What was heard, and what the user wrote instead."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__(view)
        self._view = view
        self._text = view.toPlainText()
        self._start = self._end = 0
        """Of the whole words that the user is changing."""
        self._original: str | None = None
        """What stood there. None while nothing is being changed."""
        self._ignoring = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._tell)
        view.textChanged.connect(self._on_change)

    @contextmanager
    def ignoring(self) -> Iterator[None]:
        """Text that is dictated is not a correction."""
        self._ignoring = True
        try:
            yield
        finally:
            self._ignoring = False

    def finish(self) -> None:
        """Tell of a correction now, without waiting for a pause in the typing."""
        if self._pause.isActive():
            self._tell()
        self._original = None

    def _on_change(self) -> None:
        old, new = self._text, self._view.toPlainText()
        if new == old:
            return
        start, old_end, new_end = changed_span(old, new)
        is_elsewhere = start > self._end or old_end < self._start
        if start < self._end if self._ignoring else is_elsewhere:
            self.finish()
        self._text = new
        if self._ignoring:
            return
        first, last = _whole_words(old, start, old_end)
        if self._original is None:
            self._start, self._end, self._original = first, first, ""
        self._original = old[first : self._start] + self._original + old[self._end : last]
        self._start, self._end = min(self._start, first), max(self._end, last) + new_end - old_end
        self._pause.start()

    def _tell(self) -> None:
        self._pause.stop()
        original, now = self._original or "", self._text[self._start : self._end]
        is_short = max(len(original), len(now)) <= _LONGEST_CHANGE
        if is_short and (correction := correction_of(original, now)):
            self.corrected.emit(correction.heard, correction.written)


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Changing part of a word changes all of it."""
    sides = text[max(0, start - _LONGEST_CHANGE) : start][::-1], text[end : end + _LONGEST_CHANGE]
    before, after = (len(re.split(r"\s", side, maxsplit=1)[0]) for side in sides)
    return start - before, end + after

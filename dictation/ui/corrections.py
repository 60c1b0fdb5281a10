"""Notices when the user types over a few words of the transcript."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

_MOST_WORDS = 4
_TYPING_PAUSE_MS = 700
_EDGES = ' .,;:!?"“”()'


class CorrectionWatcher(QObject):
    corrected = Signal(str, str)
    """What was heard, and what the user wrote instead."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__(view)
        self._view = view
        self._heard = ""
        self._start = self._end = 0
        self._changed = False
        self._ignoring = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._offer)
        view.selectionChanged.connect(self._on_selection)
        view.document().contentsChange.connect(self._on_change)

    @contextmanager
    def ignoring(self) -> Iterator[None]:
        """Text that is dictated is not a correction."""
        self._ignoring = True
        try:
            yield
        finally:
            self._ignoring = False

    def _on_selection(self) -> None:
        selection = self._view.textCursor()
        if not selection.hasSelection():
            return
        self._offer()
        self._start, self._end = selection.selectionStart(), selection.selectionEnd()
        self._changed = False
        # Changing part of a word changes all of it.
        character = self._view.document().characterAt
        while (
            self._start > 0
            and character(self._start - 1).isalnum()
            and character(self._start).isalnum()
        ):
            self._start -= 1
        while character(self._end).isalnum() and character(self._end - 1).isalnum():
            self._end += 1
        self._heard = self._text()

    def _on_change(self, position: int, removed: int, added: int) -> None:
        if self._ignoring or not self._heard:
            return
        if self._start <= position and position + removed <= self._end:
            self._end += added - removed
            self._changed = True
            self._pause.start()
        else:
            self._heard = ""

    def _offer(self) -> None:
        self._pause.stop()
        if self._changed and self._heard:
            self._changed = False
            written = self._text()
            short = all(0 < len(text.split()) <= _MOST_WORDS for text in (self._heard, written))
            if short and written != self._heard and any(map(str.isalpha, written)):
                self.corrected.emit(self._heard, written)

    def _text(self) -> str:
        cursor = QTextCursor(self._view.document())
        cursor.setPosition(self._start)
        cursor.setPosition(self._end, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText().strip(_EDGES)

"""Dictated text in which a word's other readings can be chosen, and corrections are noticed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from dictation.hotwords.retyped import Correction
from dictation.text.readings import MarkedText, OtherReading, Span
from dictation.transcript import Word
from dictation.ui.retyping import CorrectionWatcher
from dictation.ui.transcript_view import TranscriptView
from dictation.ui.widgets import announce, python_index
from dictation.ui.word_menu import NearTerms, WordChoices, pop_up, word_at


class CorrectableView(TranscriptView):
    corrected = Signal(Correction)

    def __init__(self, near_terms: NearTerms, name: str = "Transcript") -> None:
        super().__init__(name)
        self._near_terms = near_terms
        self._dictated: set[str] = set()
        """Every word, in folded case. Mending one's own typing is no correction."""
        self._watcher = CorrectionWatcher(self)
        self._watcher.corrected.connect(self._on_typed_over)
        self.setAccessibleDescription("F8 goes to the next close call, and offers its readings.")

    def replace_end(self, erase: str, write: str, words: Sequence[Word] = ()) -> None:
        self._dictated.update(write.casefold().split())
        with self._watcher.ignoring():
            super().replace_end(erase, write, words)

    def show_marked(self, marked: MarkedText) -> None:
        self.replace_end(self.toPlainText(), marked.text)
        self.document().clearUndoRedoStacks()
        self.set_marks(marked)

    def finish_correction(self) -> None:
        self._watcher.finish()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() is QContextMenuEvent.Reason.Keyboard
        at = self._index(self.textCursor().position()) if by_key else self._index_at(event.pos())
        self._open_menu(self.createStandardContextMenu(), at, event.globalPos(), by_key=by_key)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() is Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            at = self._index_at(event.position().toPoint())
            # Not at its edges: a click there places the caret.
            if any(start < at < end for start, end in self.marked.close_calls()):
                self._open_menu(QMenu(self), at, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F8:
            self.go_to_close_call(backward=event.modifiers() == Qt.KeyboardModifier.ShiftModifier)
        elif event.key() == Qt.Key.Key_F7:
            self._open_menu(QMenu(self), self._index(self.textCursor().position()), by_key=True)
        else:
            super().keyPressEvent(event)

    def go_to_close_call(self, *, backward: bool = False) -> None:
        """From the last, it goes round to the first."""
        if not (calls := self.marked.close_calls()):
            announce(self, "No word is marked as a close call.")
            return
        first, last = self._selection()
        earlier, later = [c for c in calls if c[1] <= first], [c for c in calls if c[0] >= last]
        call = (earlier or calls)[-1] if backward else (later or calls)[0]
        self.setTextCursor(self.cursor_over(call))
        self._open_menu(QMenu(self), call[0], by_key=True)

    def _open_menu(
        self, menu: QMenu, at: int, place: QPoint | None = None, *, by_key: bool = False
    ) -> None:
        """Without a `place`, under the word."""
        start, end = self._selection()
        if word := (start, end) if start < end and start <= at <= end else word_at(self.marked, at):
            choose = partial(self._choose, self.marked.text)
            WordChoices(menu, self.marked, word, choose).add_near_terms(self._near_terms)
            under = self.cursorRect(self.cursor_over((word[0], word[0]))).bottomLeft()
            place = place or self.viewport().mapToGlobal(under)
        if place:
            pop_up(menu, place, by_key=by_key)
        else:
            menu.deleteLater()

    def _choose(self, shown: str, reading: OtherReading) -> None:
        """Dictation may have changed the text since it was `shown` in the menu."""
        for moved in MarkedText(shown, (reading,)).edited(self.marked.text).readings:
            before, after = self.marked, self.marked.choosing(moved)
            end = moved.end + len(after.text) - len(before.text)
            cursor = self.cursor_over((moved.start, moved.end))
            with self._watcher.ignoring():
                cursor.insertText(after.text[moved.start : end])
            self.setTextCursor(cursor)
            self.set_marks(after)
            self.corrected.emit(Correction(before.text[moved.start : moved.end], moved.text))

    def _on_typed_over(self, heard: str, written: str) -> None:
        dictated = " ".join(self._dictated)
        if all(word in dictated for word in heard.casefold().split()):
            self.corrected.emit(Correction(heard, written))

    def _selection(self) -> Span:
        cursor = self.textCursor()
        return self._index(cursor.selectionStart()), self._index(cursor.selectionEnd())

    def _index_at(self, point: QPoint) -> int:
        return self._index(self.cursorForPosition(point).position())

    def _index(self, position: int) -> int:
        return python_index(self.marked.text, position)

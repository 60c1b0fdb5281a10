"""The editable transcript."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Signal
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
)
from PySide6.QtWidgets import QTextEdit

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.letters import is_unspaced
from dictation.pipeline.events import Event
from dictation.text.readings import MarkedText, Span
from dictation.text.spacing import gap
from dictation.transcript import Word
from dictation.ui.concealing import concealed
from dictation.ui.partial_layout import LINE_HEIGHT, bottom_of, last_line, lay_out_partial
from dictation.ui.widgets import (
    keep_lines_visible,
    local_files,
    paint_hint,
    python_index,
    qt_length,
)

_MARGIN = 16
# Translucent, so that it reads on both themes.
_CLOSE_CALL = QColor(240, 160, 0, 70)


class TranscriptView(QTextEdit):
    """Finals are appended wherever the user is editing. The partial trails them.

    The partial is painted after the document and is no part of it, so it cannot be edited, saved
    or undone. Inside it, each partial would have Qt lay out the whole last paragraph again.
    """

    files_dropped = Signal(list)

    def __init__(self, name: str = "Transcript") -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.is_private = False
        self._hint = ""
        self._was_empty = True
        self._partial: Event | None = None
        self.partial_layout: QTextLayout | None = None
        """The last line of the transcript, without ink, and then the partial."""
        self._hits: list[tuple[QTextCursor, str]] = []
        """Where each hotword is, and the text that was written there."""
        self.marked = MarkedText()
        """The text, with the other readings of its words."""
        self.setAccessibleName(name)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.35)
        self.setFont(font)
        keep_lines_visible(self, 3)
        self.document().setDocumentMargin(_MARGIN)
        spacing = QTextBlockFormat()
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        spacing.setLineHeight(100 * LINE_HEIGHT, proportional.value)
        QTextCursor(self.document()).setBlockFormat(spacing)
        self.document().clearUndoRedoStacks()
        self.document().setModified(False)
        self.textChanged.connect(self._follow_change)
        self.verticalScrollBar().valueChanged.connect(self._mark_hits)
        self.document().documentLayout().update.connect(self._place_partial)
        self.verticalScrollBar().rangeChanged.connect(self._fit_scroll_range)

    def set_hint(self, hint: str) -> None:
        if hint == self._hint:
            return
        self._hint = hint
        self.setAccessibleDescription(hint)
        self.viewport().update()

    def show_partial(self, event: Event | None) -> None:
        following = self._at_bottom()
        self._partial = event if event and event.text else None
        if self.document().isEmpty():
            self.viewport().update()  # the hint comes or goes
        self._place_partial()
        self._follow(following)

    def caret(self) -> Caret:
        """Dictation lands at the end, wherever the user's own cursor is."""
        return Caret(before=self.toPlainText()[-MOST_CHARACTERS:])

    def append_final(self, text: str, words: Sequence[Word]) -> None:
        self.replace_end("", gap(self.caret().before, text) + text, words)

    def replace_end(self, erase: str, write: str, words: Sequence[Word] = ()) -> None:
        """`erase` goes only if the text ends with it. The hotwords among `words` are marked."""
        following = self._at_bottom()
        self.show_partial(None)
        start = end = self._end()
        if self.toPlainText().endswith(erase.replace("\xa0", " ")):  # as Qt gives it back
            start -= qt_length(erase)
        anchor, position = self.textCursor().anchor(), self.textCursor().position()
        ending = self._span(start, end)
        ending.beginEditBlock()  # one step of undo for each sentence
        ending.insertText(write)
        ending.endEditBlock()
        if anchor != position:  # a selection that reaches the end must not grow over the new text
            self.setTextCursor(self._span(min(anchor, start), min(position, start)))
        for offset, hotword in _hotwords_in(write, words):
            hit = self._span(start + offset, start + offset + qt_length(hotword))
            hit.setKeepPositionOnInsert(True)
            self._hits.append((hit, hotword))
        written_at = len(self.marked.text) - len(write)
        readings = [each.moved(written_at) for each in MarkedText.of(write, words).readings]
        self.set_marks(self.marked.adding(readings))
        self._follow(following)

    def set_marks(self, marked: MarkedText) -> None:
        self.marked = marked.edited(self.toPlainText())
        self._mark_hits()

    def cursor_over(self, span: Span) -> QTextCursor:
        """`span` is in `marked.text`."""
        start = qt_length(self.marked.text[: span[0]])
        return self._span(start, start + qt_length(self.marked.text[slice(*span)]))

    def erase(self) -> None:
        """Unlike `clear`, this can be undone."""
        self._span(0, self._end()).removeSelectedText()

    def createMimeDataFromSelection(self) -> QMimeData:
        data = super().createMimeDataFromSelection()
        return concealed(data.text()) if self.is_private else data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(local_files(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := local_files(source):
            self.files_dropped.emit(files)
        else:
            super().insertFromMimeData(source)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.PaletteChange and hasattr(self, "_hits"):
            self._mark_hits()
            self._place_partial()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._mark_hits()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Painting any part of a paragraph costs Qt more the longer that is.
        if not self.partial_layout or not (event.region() - self._after_the_text()).isEmpty():
            super().paintEvent(event)
        if self.partial_layout:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().text().color())
                self.partial_layout.draw(painter, QPointF(0, -self.verticalScrollBar().value()))
        elif self.document().isEmpty():
            paint_hint(self, self._hint)

    def _end(self) -> int:
        return self.document().characterCount() - 1

    def _span(self, anchor: int, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(anchor)
        cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _follow_change(self) -> None:
        if self._was_empty != self.document().isEmpty():
            self._was_empty = not self._was_empty
            self.viewport().update()  # the hint comes or goes
        # A cursor outlives its text, and would grow over whatever is written in its place.
        self._hits = [(hit, text) for hit, text in self._hits if hit.selectedText() == text]
        self.set_marks(self.marked)

    def _mark_hits(self) -> None:
        """Those in sight, since Qt goes through the whole paragraph to paint each one."""
        top = self.cursorForPosition(QPoint(0, 0))
        top.movePosition(QTextCursor.MoveOperation.StartOfLine)
        bottom = self.cursorForPosition(self.viewport().rect().bottomRight())
        bottom.movePosition(QTextCursor.MoveOperation.EndOfLine)
        first = bisect_left(self._hits, top.position(), key=lambda hit: hit[0].position())
        last = bisect_right(self._hits, bottom.position(), key=lambda hit: hit[0].anchor())
        selections = list(self._close_calls_between(top.position(), bottom.position()))
        calls = {each.cursor.selectionStart() for each in selections}
        for hit in (hit for hit, _ in self._hits[first:last] if hit.selectionStart() not in calls):
            selection = QTextEdit.ExtraSelection()
            selection.cursor = hit
            selection.format.setBackground(self.palette().alternateBase())
            selection.format.setForeground(self.palette().link())
            selections.append(selection)
        self.setExtraSelections(selections)

    def _close_calls_between(self, top: int, bottom: int) -> Iterator[QTextEdit.ExtraSelection]:
        if calls := self.marked.close_calls():
            start, end = (python_index(self.marked.text, position) for position in (top, bottom))
            for call in (call for call in calls if call[1] >= start and call[0] <= end):
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = self.cursor_over(call), close_call_format()
                yield selection

    def _place_partial(self) -> None:
        document, last = self.document(), last_line(self.document())
        # Text that the user is composing with an input method needs that place more.
        is_composing = document.lastBlock().layout().preeditAreaText()
        self.partial_layout = None
        if self._partial and last and not is_composing:
            lighter = self.palette().placeholderText()
            self.partial_layout = lay_out_partial(self._partial, document, last, lighter)
        self._fit_scroll_range()
        self.viewport().update(self._after_the_text())

    def _after_the_text(self) -> QRegion:
        """The part of the viewport that only a partial draws in."""
        if (last := last_line(self.document())) is None:
            return QRegion()
        text = last.place.translated(0, -self.verticalScrollBar().value()).toAlignedRect()
        rest = self.viewport().rect()
        rest.setTop(max(0, text.top()))
        cursor = self.cursorWidth() if last.text else 0
        return QRegion(rest) - QRegion(text.adjusted(-cursor, 0, cursor, 0))

    def _fit_scroll_range(self) -> None:
        """Qt's own range leaves the partial out."""
        bottom = self.document().size().height()
        if self.partial_layout:
            bottom = max(bottom, bottom_of(self.partial_layout) + _MARGIN)
        self.verticalScrollBar().setMaximum(max(0, round(bottom) - self.viewport().height()))

    def _at_bottom(self) -> bool:
        return self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - 4

    def _follow(self, following: bool) -> None:
        if following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


def close_call_format() -> QTextCharFormat:
    mark = QTextCharFormat()
    mark.setBackground(_CLOSE_CALL)
    mark.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    return mark


def _hotwords_in(text: str, words: Sequence[Word]) -> Iterator[tuple[int, str]]:
    """Each with its place in Qt's units. Polishing may have dropped or changed other words."""
    searched = 0
    for word in words:
        if word.hotword and (bare := word.text.rstrip(".,;:!?")):
            whole = "{}" if is_unspaced(bare[0]) else r"(?<!\w){}(?!\w)"
            if found := re.compile(whole.format(re.escape(bare))).search(text, searched):
                searched = found.end()
                yield qt_length(text[: found.start()]), bare

"""A recording's text, to read along with and to type in."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit

from dictation.text.paragraphs import clock_time
from dictation.text.recording import Line, Place, Recording, is_doubtful
from dictation.ui.theme import current_colours
from dictation.ui.widgets import qt_length

# A paragraph's format holds its speaker, so that Qt's undo covers names too.
_SPEAKER = QTextFormat.Property.UserProperty.value
_MARGIN = 12
# Translucent, so that it reads on both themes.
_DOUBT = QColor(240, 160, 0, 70)


class RecordingText(QTextEdit):
    changed = Signal()
    """`recording` is new."""
    word_clicked = Signal(object)

    def __init__(self, recording: Recording) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.recording = recording
        self.lit: Place | None = None
        self.setAccessibleName("Text of the recording")
        self.setAcceptDrops(False)  # dropped files are for the window
        font = self.font()
        font.setPointSize(font.pointSize() + 2)
        self.setFont(font)
        self._fill()
        # Before the marks are made, which look at the recording.
        self.document().contentsChange.connect(self._take_change)
        _DoubtMarks(self).rehighlight()

    def word_at_caret(self) -> Place | None:
        return self.recording.word_at(*self._place_of(self.textCursor().selectionStart()))

    def select_doubtful(self, *, backward: bool) -> Place | None:
        caret = self.textCursor()
        position = caret.selectionStart() if backward else caret.selectionEnd()
        if place := self.recording.next_doubtful(*self._place_of(position), backward=backward):
            self.setTextCursor(self._cursor_over(place))
        return place

    def speaker(self) -> str:
        return _line_of(self.textCursor().block()).speaker

    def name_speaker(self, name: str) -> None:
        """Of the paragraph at the caret, or of all that are selected."""
        named = QTextBlockFormat()
        named.setProperty(_SPEAKER, " ".join(name.split()))
        self.textCursor().mergeBlockFormat(named)

    def light(self, seconds: float, *, scroll: bool) -> None:
        """Mark the word spoken then. The view follows it, unless the user has scrolled away."""
        place = self.recording.word_spoken_at(seconds)
        if place == self.lit and not scroll:
            return
        was_in_view = any(self._is_in_view(each.cursor) for each in self.extraSelections())
        self.lit = place
        if place is None:
            self.setExtraSelections([])
            return
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor_over(place)
        mark.format.setBackground(QColor(current_colours().accent))
        mark.format.setForeground(QColor("white"))
        self.setExtraSelections([mark])
        if (scroll or was_in_view) and not self._is_in_view(mark.cursor):
            bar, top = self.verticalScrollBar(), self.cursorRect(mark.cursor).top()
            bar.setValue(bar.value() + top - self.viewport().height() // 3)

    def unlight(self) -> None:
        self.lit = None
        self.setExtraSelections([])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_click = event.button() is Qt.MouseButton.LeftButton
        if is_click and not self.textCursor().hasSelection() and (place := self.word_at_caret()):
            self.word_clicked.emit(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Above each paragraph go its time and its speaker."""
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            font = self.font()
            font.setPointSize(font.pointSize() - 3)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(current_colours().muted))
            for block in self._blocks_in_view():
                paragraph = self.recording.paragraphs[block.blockNumber()]
                time = clock_time(paragraph.words[0].start) if paragraph.words else ""
                top = self.cursorRect(QTextCursor(block)).top()
                painter.drawText(_MARGIN, top - 5, f"{time}   {paragraph.line.speaker}".strip())

    def _fill(self) -> None:
        document, heading = self.document(), 2 * self.fontMetrics().height()
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(_MARGIN)
        frame = document.rootFrame().frameFormat()
        frame.setTopMargin(heading)  # the first paragraph's own margin is ignored
        document.rootFrame().setFrameFormat(frame)
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        for number, paragraph in enumerate(self.recording.paragraphs):
            shape = QTextBlockFormat()
            shape.setTopMargin(heading)
            shape.setProperty(_SPEAKER, paragraph.line.speaker)
            if number:
                cursor.insertBlock()
            cursor.setBlockFormat(shape)
            cursor.insertText(paragraph.line.text)
        cursor.endEditBlock()
        document.setUndoRedoEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _take_change(self, position: int, _removed: int, added: int) -> None:
        document, before = self.document(), self.recording
        first, last = (
            document.findBlock(min(each, document.characterCount() - 1)).blockNumber()
            for each in (position, position + added)
        )
        lines = [_line_of(document.findBlockByNumber(number)) for number in range(first, last + 1)]
        count = len(lines) + len(before.paragraphs) - document.blockCount()
        if lines != [each.line for each in before.paragraphs[first : first + count]]:
            self.recording = before.rewritten(first, count, lines)
            self.viewport().update()
            self.changed.emit()

    def _blocks_in_view(self) -> Iterator[QTextBlock]:
        block = self.cursorForPosition(QPoint(0, 0)).block()
        below = self.cursorForPosition(self.viewport().rect().bottomLeft()).blockNumber() + 1
        while block.isValid() and block.blockNumber() <= below:
            yield block
            block = block.next()

    def _is_in_view(self, cursor: QTextCursor) -> bool:
        line = self.cursorRect(cursor)
        return line.top() >= 0 and line.bottom() <= self.viewport().height()

    def _place_of(self, position: int) -> tuple[int, int]:
        """The paragraph, and the offset in characters, where Qt counts UTF-16 units."""
        block = self.document().findBlock(position)
        before = block.text().encode("utf-16-le")[: 2 * (position - block.position())]
        return block.blockNumber(), len(before.decode("utf-16-le", errors="ignore"))

    def _cursor_over(self, place: Place) -> QTextCursor:
        block = self.document().findBlockByNumber(place.paragraph)
        first, last = (
            block.position() + qt_length(block.text()[:each]) for each in (place.first, place.last)
        )
        cursor = QTextCursor(block)
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        return cursor


class _DoubtMarks(QSyntaxHighlighter):
    def __init__(self, view: RecordingText) -> None:
        super().__init__(view.document())
        self._view = view
        self._mark = QTextCharFormat()
        self._mark.setBackground(_DOUBT)
        self._mark.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)

    def highlightBlock(self, text: str) -> None:
        for _, first, last, word in self._view.recording.places(self.currentBlock().blockNumber()):
            if is_doubtful(word):
                self.setFormat(qt_length(text[:first]), qt_length(text[first:last]), self._mark)


def _line_of(block: QTextBlock) -> Line:
    return Line(block.text(), block.blockFormat().stringProperty(_SPEAKER))

"""A recording's text, to read along with and to type in."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit

from dictation.text.paragraphs import clock_time
from dictation.text.recording import Line, Place, Recording
from dictation.ui.concealing import concealed
from dictation.ui.speaker_colours import speaker_colour
from dictation.ui.theme import current_colours
from dictation.ui.widgets import python_index, qt_length

# A paragraph's format holds its speaker, so that Qt's undo covers names too.
_SPEAKER = QTextFormat.Property.UserProperty.value
_MARGIN, _GAP = 12, 2
_LINE_LENGTH = 400  # more characters than any line has
# Translucent, so that it reads on both themes.
_DOUBT = QColor(240, 160, 0, 70)


class RecordingText(QTextEdit):
    changed = Signal()
    """`recording` is new."""
    word_clicked = Signal(object)
    heading_clicked = Signal(QPoint)

    def __init__(self, recording: Recording) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.recording = recording
        self.lit: Place | None = None
        self.is_private = False
        self.setAccessibleName("Text of the recording")
        self.setAcceptDrops(False)  # dropped files are for the window
        font = self.font()
        font.setPointSize(font.pointSize() + 2)
        self.setFont(font)
        self._heading = 2 * self.fontMetrics().height()
        self._heading_font = QFont(font.family(), font.pointSize() - 3, QFont.Weight.Bold)
        self._fill()
        self.document().contentsChange.connect(self._take_change)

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

    def give_turn(self, name: str) -> None:
        """The paragraph at the caret, or what is selected, which becomes a paragraph if need be."""
        cursor = self.textCursor()
        first, last = cursor.selectionStart(), cursor.selectionEnd()
        cursor.beginEditBlock()
        if first < last:
            self._break_at(last)
            shift = self._break_at(first)
            cursor.setPosition(first + shift)
            cursor.setPosition(last + shift - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeBlockFormat(_naming(name))
        cursor.endEditBlock()
        cursor.setPosition(cursor.selectionStart())
        self.setTextCursor(cursor)

    def rename_speaker(self, name: str) -> None:
        """In all the turns of the speaker at the caret. A name that is taken merges the two."""
        old = self.speaker()
        if not old and self.recording.speakers:  # those without a name need not be one person
            self.textCursor().mergeBlockFormat(_naming(name))
            return
        cursor, block = QTextCursor(self.document()), self.document().begin()
        cursor.beginEditBlock()
        for each in self.recording.paragraphs:
            if each.line.speaker == old:
                QTextCursor(block).mergeBlockFormat(_naming(name))
            block = block.next()
        cursor.endEditBlock()

    def replace_lines(self, lines: Sequence[Line]) -> None:
        """As one step to undo."""
        position, top = self.textCursor().position(), self.verticalScrollBar().value()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        for number, line in enumerate(lines):
            shape = _naming(line.speaker)
            shape.setTopMargin(self._heading)
            if number:
                cursor.insertBlock()
            cursor.setBlockFormat(shape)
            cursor.insertText(line.text)
        cursor.endEditBlock()
        cursor.setPosition(min(position, cursor.position()))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(top)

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

    def createMimeDataFromSelection(self) -> QMimeData:
        data = super().createMimeDataFromSelection()
        return concealed(data.text()) if self.is_private else data

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() is not Qt.MouseButton.LeftButton or self.textCursor().hasSelection():
            return
        for block in self._blocks_in_view():
            if self._heading_of(block)[1].contains(event.position().toPoint()):
                self.setTextCursor(QTextCursor(block))
                self.heading_clicked.emit(event.globalPosition().toPoint())
                return
        if place := self.word_at_caret():
            self.word_clicked.emit(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Only what is in view is marked, so that a long recording costs no more."""
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(self._heading_font)
            for block in self._blocks_in_view():
                self._paint_heading(painter, block)
                self._paint_doubts(painter, block)

    def _paint_heading(self, painter: QPainter, block: QTextBlock) -> None:
        """Its time and speaker above it, and the speaker's colour beside it."""
        colours, (heading, place) = current_colours(), self._heading_of(block)
        colour = QColor(colours.muted)
        if name := self.recording.paragraphs[block.blockNumber()].line.speaker:
            colour = speaker_colour(self.recording.speakers.index(name), QColor(colours.surface))
            bottom = place.bottom() + _GAP + round(block.layout().boundingRect().height())
            painter.fillRect(QRect(QPoint(3, place.top()), QPoint(5, bottom)), colour)
        painter.setPen(colour)
        painter.drawText(place, Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, heading)

    def _heading_of(self, block: QTextBlock) -> tuple[str, QRect]:
        paragraph = self.recording.paragraphs[block.blockNumber()]
        time = clock_time(paragraph.words[0].start) if paragraph.words else ""
        heading = f"{time}   {paragraph.line.speaker}".strip()
        size = QFontMetrics(self._heading_font).size(Qt.TextFlag.TextSingleLine, heading)
        top = self.cursorRect(QTextCursor(block)).top() - size.height() - _GAP
        return heading, QRect(QPoint(_MARGIN, top), size)

    def _paint_doubts(self, painter: QPainter, block: QTextBlock) -> None:
        text, layout, view = block.text(), block.layout(), self.viewport().rect()
        shown = map(self.cursorForPosition, (view.topLeft(), view.bottomRight()))
        start, stop = (python_index(text, max(0, at.position() - block.position())) for at in shown)
        start = max(0, start - _LINE_LENGTH)
        origin = layout.position() - QPointF(0, self.verticalScrollBar().value())
        before = qt_length(text[:start])
        painter.setPen(QPen(QColor(current_colours().text), 1, Qt.PenStyle.DotLine))
        for place in self.recording.doubtful(block.blockNumber(), start, stop + _LINE_LENGTH):
            first, last = (before + qt_length(text[start:at]) for at in (place.first, place.last))
            for run in layout.glyphRuns(first, last - first):
                box = run.boundingRect().translated(origin)
                painter.fillRect(box, _DOUBT)
                painter.drawLine(box.bottomLeft(), box.bottomRight())

    def _fill(self) -> None:
        document = self.document()
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(_MARGIN)
        frame = document.rootFrame().frameFormat()
        frame.setTopMargin(self._heading)  # the first paragraph's own margin is ignored
        document.rootFrame().setFrameFormat(frame)
        self.replace_lines([each.line for each in self.recording.paragraphs])
        document.setUndoRedoEnabled(True)

    def _break_at(self, position: int) -> int:
        """Unless a paragraph begins or ends there. Gives how many characters that added."""
        block, offset = self.document().findBlock(position), self._place_of(position)[1]
        if not (block.text()[:offset].strip() and block.text()[offset:].strip()):
            return 0
        cursor = QTextCursor(block)
        cursor.setPosition(position)
        cursor.insertBlock()
        return 1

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
        return block.blockNumber(), python_index(block.text(), position - block.position())

    def _cursor_over(self, place: Place) -> QTextCursor:
        block = self.document().findBlockByNumber(place.paragraph)
        first, last = (
            block.position() + qt_length(block.text()[:each]) for each in (place.first, place.last)
        )
        cursor = QTextCursor(block)
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        return cursor


def _naming(speaker: str) -> QTextBlockFormat:
    named = QTextBlockFormat()
    named.setProperty(_SPEAKER, speaker)
    return named


def _line_of(block: QTextBlock) -> Line:
    return Line(block.text(), block.blockFormat().stringProperty(_SPEAKER))

"""The editable transcript."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QMimeData, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
)
from PySide6.QtWidgets import QTextEdit

from dictation.pipeline.events import Event
from dictation.text.spacing import gap
from dictation.transcript import Word
from dictation.ui.widgets import local_files, qt_length

_LINE_HEIGHT_PERCENT = 135


class TranscriptView(QTextEdit):
    """Finals are appended wherever the user is editing. The partial trails them.

    The partial is drawn as Qt draws text that an input method is composing: it is not in the
    document, so it cannot be edited, saved or undone.
    """

    files_dropped = Signal(list)

    def __init__(self, name: str = "Transcript", hint: str = "") -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, placeholderText=hint)
        self._hint = hint
        self._partial: Event | None = None
        self._partial_block: QTextBlock | None = None
        self._composing = False
        self._hits: list[QTextCursor] = []
        self.setAccessibleName(name)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.35)
        self.setFont(font)
        self.document().setDocumentMargin(16)
        spacing = QTextBlockFormat()
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        spacing.setLineHeight(_LINE_HEIGHT_PERCENT, proportional.value)
        QTextCursor(self.document()).setBlockFormat(spacing)
        self.document().clearUndoRedoStacks()
        self.document().setModified(False)
        self.textChanged.connect(self._draw_partial)

    def set_hint(self, hint: str) -> None:
        if hint != self._hint:
            self._hint = hint
            self._draw_partial()

    def show_partial(self, event: Event | None) -> None:
        following = self._at_bottom()
        self._partial = event if event and event.text else None
        self._draw_partial()
        self._follow(following)

    def append_final(self, text: str, words: Sequence[Word]) -> None:
        following = self._at_bottom()
        self.show_partial(None)
        end = QTextCursor(self.document())
        end.movePosition(QTextCursor.MoveOperation.End)
        # A selection that reaches the end must not grow over the new text.
        selection = self.textCursor()
        anchor, position = selection.anchor(), selection.position()
        space = gap(end.block().text(), text)
        start = end.position() + len(space)
        end.beginEditBlock()  # one step of undo for each sentence
        end.insertText(space + text)
        end.endEditBlock()
        if anchor != position:
            self.setTextCursor(self._span(anchor, position))
        marked = [(first, last) for word, first, last in _places(text, words) if word.hotword]
        self._hits += [self._span(start + first, start + last) for first, last in marked]
        self._draw_hits()
        self._follow(following)

    def erase(self) -> None:
        """Unlike `clear`, this can be undone."""
        self._span(0, self.document().characterCount() - 1).removeSelectedText()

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
            self._draw_hits()
            self._draw_partial()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """There is one place for text that is being composed, and the user's comes first."""
        self._composing = True
        self._clear_partial()
        super().inputMethodEvent(event)
        self._composing = bool(event.preeditString())

    def _span(self, anchor: int, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(anchor)
        cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _draw_hits(self) -> None:
        self._hits = [hit for hit in self._hits if hit.hasSelection()]
        selections = []
        for hit in self._hits:
            hit.setKeepPositionOnInsert(True)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = hit
            selection.format.setBackground(self.palette().alternateBase())
            selection.format.setForeground(self.palette().link())
            selections.append(selection)
        self.setExtraSelections(selections)

    def _clear_partial(self) -> None:
        block, self._partial_block = self._partial_block, None
        if block is not None and block.isValid():
            self._set_trailing_text(block, "", [])

    def _draw_partial(self) -> None:
        self._clear_partial()
        self.setPlaceholderText("" if self._partial else self._hint)
        if self._partial is None or self._composing:
            return
        block = self._partial_block = self.document().lastBlock()
        text = gap(block.text(), self._partial.text) + " ".join(self._partial.text.split())
        unsettled = list(_places(text, self._partial.words))[self._partial.settled :]
        lighter = []
        if unsettled:
            span = QTextLayout.FormatRange()
            span.start = block.length() - 1 + unsettled[0][1]
            span.length = unsettled[-1][2] - unsettled[0][1]
            span.format = QTextCharFormat()
            span.format.setForeground(self.palette().placeholderText())
            lighter.append(span)
        self._set_trailing_text(block, text, lighter)

    def _set_trailing_text(
        self, block: QTextBlock, text: str, formats: list[QTextLayout.FormatRange]
    ) -> None:
        block.layout().setPreeditArea(block.length() - 1 if text else -1, text)
        block.layout().setFormats(formats)
        self.document().markContentsDirty(block.position(), block.length())

    def _at_bottom(self) -> bool:
        return self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - 4

    def _follow(self, following: bool) -> None:
        if following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


def _places(text: str, words: Sequence[Word]) -> Iterator[tuple[Word, int, int]]:
    """Where each word starts and ends, in the UTF-16 units that Qt counts."""
    end = 0
    for word in words:
        start = text.index(word.text, end)
        end = start + len(word.text)
        bare = word.text.rstrip(".,;:!?") if word.hotword else word.text
        first = qt_length(text[:start])
        yield word, first, first + qt_length(bare)

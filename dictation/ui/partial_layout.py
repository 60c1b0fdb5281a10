"""Lays out a partial where it would go on from a document, without putting it in."""

import unicodedata
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLayout,
    QTextOption,
)

from dictation.pipeline.events import Event
from dictation.text.spacing import gap
from dictation.ui.widgets import qt_length

LINE_HEIGHT = 1.35


class LastLine(NamedTuple):
    text: str
    place: QRectF
    """Of its text, in the document."""


def last_line(document: QTextDocument) -> LastLine | None:
    """None until Qt has laid the document out."""
    block = document.lastBlock()
    top = document.documentLayout().blockBoundingRect(block).top()
    if not (count := block.layout().lineCount()):
        return None  # Qt does not check a line's number, and would write outside its memory
    line = block.layout().lineAt(count - 1)
    cursor = QTextCursor(document)
    cursor.movePosition(QTextCursor.MoveOperation.End)
    start = min(block.position() + line.textStart(), cursor.position())
    cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
    place = line.naturalTextRect().translated(document.documentMargin(), top)
    return LastLine(cursor.selectedText(), place)


def lay_out_partial(
    partial: Event, document: QTextDocument, last: LastLine, unsettled_ink: QBrush
) -> QTextLayout:
    """It begins with the last line, without ink, so that it wraps as its final will."""
    option = QTextOption(document.lastBlock().layout().textOption())
    space = gap(last.text, partial.text)
    if not last.text.strip():
        option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    elif option.textDirection() is not _direction(partial.text):
        space = "\N{LINE SEPARATOR}"  # on the same line, it would move the words before it
    text = last.text + space + " ".join(partial.text.split())
    layout = QTextLayout(text, document.defaultFont())
    layout.setTextOption(option)
    hidden = _inked(0, qt_length(last.text), QBrush(Qt.GlobalColor.transparent))
    unsettled = _inked(_unsettled_at(text, partial), qt_length(text), unsettled_ink)
    layout.setFormats([hidden, unsettled])
    margin, top = document.documentMargin(), last.place.top()
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(document.textWidth() - 2 * margin)
        line.setPosition(QPointF(margin, top))
        top += line.height() * LINE_HEIGHT
    layout.endLayout()
    return layout


def bottom_of(layout: QTextLayout) -> float:
    line = layout.lineAt(layout.lineCount() - 1)
    return line.y() + line.height() * LINE_HEIGHT


def _inked(start: int, end: int, ink: QBrush) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, end - start, QTextCharFormat()
    span.format.setForeground(ink)
    return span


def _direction(text: str) -> Qt.LayoutDirection:
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return Qt.LayoutDirection.RightToLeft
    return Qt.LayoutDirection.LeftToRight


def _unsettled_at(text: str, partial: Event) -> int:
    """Where the words that may still change begin, in the UTF-16 units that Qt counts."""
    for word in reversed(partial.words[partial.settled :]):
        text = text.rstrip().removesuffix(word.text)
    return qt_length(text)

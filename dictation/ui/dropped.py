"""How the words that polishing dropped are drawn."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextCharFormat, QTextLayout

from dictation.text.edit import Span
from dictation.ui.theme import current_colours
from dictation.ui.widgets import qt_length


def dropped_format() -> QTextCharFormat:
    struck = QTextCharFormat()
    struck.setFontStrikeOut(True)
    struck.setForeground(QColor(current_colours().muted))
    return struck


def format_range(text: str, span: Span, look: QTextCharFormat) -> QTextLayout.FormatRange:
    marked = QTextLayout.FormatRange()
    marked.start, marked.length = qt_length(text[: span[0]]), qt_length(text[span[0] : span[1]])
    marked.format = look
    return marked


def draw_line(painter: QPainter, area: QRectF, text: str, dropped: Iterable[Span]) -> None:
    """On one line in the middle of `area`. What does not fit is cut from the end."""
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    layout = QTextLayout(text, painter.font(), painter.device())
    layout.setFormats([format_range(text, span, dropped_format()) for span in dropped])
    layout.beginLayout()
    line = layout.createLine()
    line.setNumColumns(qt_length(text))
    layout.endLayout()
    layout.draw(painter, QPointF(area.left(), area.center().y() - line.height() / 2))

"""Shows the manual, which is installed with the app."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QKeySequence,
    QPixmap,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from dictation.program import manual_folder
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import button, keep_lines_visible, row

_MARGIN = 20
_PICTURE_SCALE = 2  # at which scripts/screenshots.py takes them


class ManualWindow(Dialog):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent, "Manual", 780, 640)
        self.page = ManualPage()
        self.back_button = button("‹ Back", self.page.backward)
        self.back_button.setEnabled(False)
        self.page.backwardAvailable.connect(self.back_button.setEnabled)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find on this page")
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        contents, close = button("Contents", self.page.home), button("Close", self.reject)
        self.column.addLayout(row(self.back_button, contents, self.search, close))
        self.column.addWidget(self.page)
        self.page.setSource(QUrl.fromLocalFile(manual_folder() / "README.md"))
        self.page.setFocus()

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())


class ManualPage(QTextBrowser):
    """Adds what Qt's Markdown lacks: links to headings, pictures that fit, and some air."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        keep_lines_visible(self, 8)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._format)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._format_fragments()

    def _follow(self, link: QUrl) -> None:
        target = self.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
            return
        self.setSource(target, QTextDocument.ResourceType.MarkdownResource)
        self.scrollToAnchor(target.fragment())

    def _blocks(self) -> Iterator[QTextBlock]:
        document = self.document()
        return map(document.findBlockByNumber, range(document.blockCount()))

    def _format(self) -> None:
        edit, line = QTextCursor(self.document()), self.fontMetrics().height()
        edit.beginEditBlock()
        for block in self._blocks():
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(line if block.blockNumber() else 0)
                style.setBottomMargin(line / 2)
                cursor.movePosition(cursor.MoveOperation.NextCharacter, cursor.MoveMode.KeepAnchor)
                anchor = cursor.charFormat()
                anchor.setAnchor(True)
                anchor.setAnchorNames([_anchor_of(block.text())])
                cursor.setCharFormat(anchor)
            elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                style.setNonBreakableLines(False)
                style.setBackground(self.palette().window())
            cursor.setBlockFormat(style)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setBorderCollapse(True)
                grid.setBorder(1)
                grid.setBorderStyle(grid.BorderStyle.BorderStyle_Solid)
                grid.setTopMargin(line / 2)
                grid.setBorderBrush(self.palette().mid())
                grid.setCellPadding(5)
                grid.setBottomMargin(line / 2)
                table.setFormat(grid)
        edit.endEditBlock()
        self._format_fragments()

    def _format_fragments(self) -> None:
        room = self.viewport().width() - 2 * _MARGIN
        spans = [
            (block.position() + span.start, span.length, QTextCharFormat(span.format))
            for block in self._blocks()
            for span in block.textFormats()
        ]
        for start, length, style in spans:
            if style.isImageFormat():
                style = style.toImageFormat()
                style.setWidth(self._fit_picture(style.name(), room))
            elif style.anchorHref() and not self._can_open(style.anchorHref()):
                style.setAnchor(False)
                style.setAnchorHref("")
                style.setFontUnderline(False)
                style.clearForeground()
            else:
                continue
            cursor = QTextCursor(self.document())
            cursor.setPosition(start)
            cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)

    def _fit_picture(self, link: str, room: int) -> int:
        """Gives its width. It is scaled here, since Qt's own scaling makes text in it ragged."""
        picture = QPixmap(self._file_at(link))
        width = min(room, picture.width() // _PICTURE_SCALE)
        pixels = round(width * self.devicePixelRatio())
        fitted = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(link), fitted)
        return width

    def _file_at(self, link: str) -> str:
        """Empty for an address on the web."""
        return self.source().resolved(QUrl(link)).toLocalFile()

    def _can_open(self, link: str) -> bool:
        """The developers' pages and the source code are not part of the manual."""
        file = self._file_at(link)
        return not file or Path(file) in manual_folder().glob("*.md")


def _anchor_of(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")

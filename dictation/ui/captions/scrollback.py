"""All that was captioned in this talk, with a search."""

from datetime import timedelta

from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from dictation.app.state import Caption
from dictation.ui.widgets import announce, button, keep_lines_visible, label, row


class Scrollback(QWidget):
    """It follows the speaker, unless the reader has scrolled back."""

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the captions")
        self.outcome = label(role="note")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.text.setObjectName("scrollback")
        self.text.setAccessibleName("Captions so far")
        self.text.setPlaceholderText("Captions show above your other windows, and are kept here.")
        font = self.text.font()
        font.setPointSizeF(1.2 * font.pointSizeF())
        self.text.setFont(font)
        self.earlier = button("↑", lambda: self._find(backwards=True))
        self.later = button("↓", lambda: self._find(backwards=False))
        for each, name in ((self.earlier, "Find earlier"), (self.later, "Find later")):
            each.setAccessibleName(name)
            each.setToolTip(name)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        self.tools = row(self.search, self.outcome, self.earlier, self.later, stretch=self.search)
        layout.addLayout(self.tools)
        layout.addWidget(self.text)
        keep_lines_visible(self.text, 4)
        self.search.textChanged.connect(self._find_latest)
        self.search.returnPressed.connect(self.earlier.click)

    def add(self, caption: Caption) -> None:
        event = caption.event
        if event.type == "final":
            for turn in event.turns(caption.source):
                time, label = timedelta(seconds=int(turn.start)), turn.label and f"{turn.label}: "
                self.text.appendPlainText(f"{time}   {label}{turn.text}")

    def _find_latest(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self._find(backwards=True)

    def _find(self, *, backwards: bool) -> None:
        """At either end, it goes on from the other."""
        wanted, document = self.search.text().strip(), self.text.document()
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        found = document.find(wanted, self.text.textCursor(), flags)
        if found.isNull():
            found = document.find(wanted, document.characterCount() - 1 if backwards else 0, flags)
        self.outcome.setText("Not found" if wanted and found.isNull() else "")
        if not found.isNull():
            self.text.setTextCursor(found)
        announce(self, self.outcome.text() or found.block().text())

"""Find and replace."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QTextEdit, QWidget

from dictation.letters import is_unspaced
from dictation.ui.widgets import announce, button, label, row

# Not cursors, since Qt would move every one of those at each replacement.
_Span = tuple[int, int]


class FindBar(QWidget):
    replaced = Signal(str, str)
    """What was found, and what stands there instead."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__()
        self._view = view
        self.wanted = _field("Find")
        self.wanted.returnPressed.connect(self.find_next)
        self.wanted.textChanged.connect(self._count)
        self.replacement = _field("Replace with")
        self.replacement.returnPressed.connect(self.replace_one)
        self.whole_words = QCheckBox("Whole words")
        self.whole_words.setChecked(True)
        self.whole_words.toggled.connect(self._count)
        self.note = label(role="note")
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.wanted, 0, 0)
        layout.addWidget(self.replacement, 1, 0)
        layout.addWidget(button("Replace", self.replace_one), 1, 1)
        layout.addWidget(button("Replace all", self.replace_all), 1, 2)
        layout.addWidget(button("Next", self.find_next), 0, 1)
        layout.addWidget(button("Close", self._close, role="quiet"), 0, 2)
        layout.addLayout(row(self.whole_words, None, self.note), 2, 0, 1, 3)
        self.hide()

    def open(self) -> None:
        if selected := self._view.textCursor().selectedText().strip():
            self.wanted.setText(selected)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def find_next(self) -> None:
        if matches := self._count():
            caret = self._view.textCursor().selectionEnd()
            match = next((match for match in matches if match[0] >= caret), matches[0])
            self._view.setTextCursor(_select(self._view.textCursor(), match))

    def replace_one(self) -> None:
        """The match that is selected. If none is, this selects one."""
        if (selected := _span_of(self._view.textCursor())) in self._matches():
            self._replace([selected])
        self.find_next()

    def replace_all(self) -> None:
        matches = self._matches()
        self._replace(matches)
        self._tell(f"{len(matches)} replaced")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            super().keyPressEvent(event)

    def _close(self) -> None:
        self.hide()
        self._view.setFocus()

    def _matches(self) -> list[_Span]:
        wanted, document = self.wanted.text(), self._view.document()
        flags = QTextDocument.FindFlag(0)
        if self.whole_words.isChecked() and not any(map(is_unspaced, wanted)):
            flags = QTextDocument.FindFlag.FindWholeWords
        matches, match = [], QTextCursor(document)
        while not (match := document.find(wanted, match, flags)).isNull():
            matches.append(_span_of(match))
        return matches

    def _count(self) -> list[_Span]:
        matches = self._matches()
        self._tell(f"{len(matches)} found" if self.wanted.text() else "")
        return matches

    def _replace(self, matches: list[_Span]) -> None:
        """As one step to undo."""
        step = QTextCursor(self._view.document())
        step.beginEditBlock()
        for match in reversed(matches):
            _select(step, match).insertText(self.replacement.text())
        step.endEditBlock()
        if matches:
            self.replaced.emit(self.wanted.text().strip(), self.replacement.text().strip())

    def _tell(self, text: str) -> None:
        self.note.setText(text)
        announce(self, text)


def _span_of(cursor: QTextCursor) -> _Span:
    return cursor.selectionStart(), cursor.selectionEnd()


def _select(cursor: QTextCursor, span: _Span) -> QTextCursor:
    cursor.setPosition(span[0])
    cursor.setPosition(span[1], QTextCursor.MoveMode.KeepAnchor)
    return cursor


def _field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    return field

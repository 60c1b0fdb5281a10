"""The dialog that edits one hotword."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from dictation.errors import DictationError
from dictation.hotwords.term import HIGHEST_STRENGTH, Hotword
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import announce, button, label, row


class HotwordEditor(Dialog):
    def __init__(self, parent: QWidget, hotword: Hotword, save: Callable[[Hotword], None]) -> None:
        super().__init__(parent, "Edit hotword", 420, spacing=4)
        self._save = save
        self.term = QLineEdit(hotword.term)
        self.term.selectAll()
        self.sounds_like = _lines("\n".join(hotword.sounds_like))
        self.strength = QDoubleSpinBox(
            minimum=-HIGHEST_STRENGTH, maximum=HIGHEST_STRENGTH, singleStep=0.25
        )
        self.strength.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.strength.setValue(hotword.strength)
        self.replacement = _lines(hotword.replacement or "")
        self.problem = label(role="error", wrap=True)
        layout = self.column
        for title, field, note in (
            ("Term", self.term, "Spelt as it should be written."),
            ("Sounds like", self.sounds_like, "One on each line: “cube control” for kubectl."),
            ("Strength", self.strength, "1 is normal. Below 0, the term is avoided."),
            ("Replace with", self.replacement, "Optional: a long form, an address, a signature."),
        ):
            field.setAccessibleName(title)
            field.setAccessibleDescription(note)
            for widget in (label(title), field, label(note, role="note", wrap=True)):
                layout.addWidget(widget)
            layout.addSpacing(10)
        save_button = button("Save", self.accept)
        save_button.setDefault(True)
        buttons = (button("Cancel", self.reject), save_button)
        layout.addLayout(row(self.problem, *buttons, stretch=self.problem))

    def accept(self) -> None:
        forms = tuple(filter(str.strip, self.sounds_like.toPlainText().splitlines()))
        replacement = self.replacement.toPlainText()
        try:
            self._save(Hotword(self.term.text(), self.strength.value(), forms, replacement))
        except DictationError as error:
            self.problem.setText(str(error))
            announce(self, str(error))
        else:
            super().accept()


def _lines(text: str) -> QPlainTextEdit:
    field = QPlainTextEdit(text, tabChangesFocus=True)
    field.setFixedHeight(field.fontMetrics().height() * 3 + 24)
    return field

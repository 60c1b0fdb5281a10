"""The dialog that edits one hotword."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from dictation.errors import DictationError
from dictation.hotwords.term import HIGHEST_STRENGTH, Hotword
from dictation.ui.widgets import announce, dialog_column, label


class HotwordEditor(QDialog):
    def __init__(self, parent: QWidget, hotword: Hotword, save: Callable[[Hotword], None]) -> None:
        super().__init__(parent)
        self._save = save
        self.setWindowTitle("Edit hotword")
        self.setMinimumWidth(420)
        self.term = QLineEdit(hotword.term)
        self.sounds_like = _lines("\n".join(hotword.sounds_like))
        self.strength = QDoubleSpinBox(
            minimum=-HIGHEST_STRENGTH, maximum=HIGHEST_STRENGTH, singleStep=0.25
        )
        self.strength.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.strength.setValue(hotword.strength)
        self.replacement = _lines(hotword.replacement or "")
        self.problem = label(role="error", wrap=True)
        layout = dialog_column(self, spacing=4)
        for title, field, note in (
            ("Term", self.term, "Spelt as it should be written."),
            ("Sounds like", self.sounds_like, "One on each line: “cube control” for kubectl."),
            ("Strength", self.strength, "1 is normal. Below 0, the term is suppressed."),
            ("Replace with", self.replacement, "Optional: a long form, an address, a signature."),
        ):
            field.setAccessibleName(title)
            field.setAccessibleDescription(note)
            for widget in (label(title), field, label(note, role="note")):
                layout.addWidget(widget)
            layout.addSpacing(10)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout.addWidget(self.problem)
        layout.addWidget(buttons)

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

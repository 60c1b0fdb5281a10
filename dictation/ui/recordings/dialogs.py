"""Asks for a speaker's name, and lists the remembered voices."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QWidget

from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.speakers.naming import is_numbered
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import HintedList, button, label, row


class NameDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, others: Iterable[str], is_private: bool) -> None:
        super().__init__(parent, "Name the speaker", 360)
        self._is_private = is_private
        self.field = QLineEdit(name, placeholderText="Name", maxLength=60)
        self.field.setAccessibleName("Name of the speaker")
        completer = QCompleter(sorted({each for each in others if not is_numbered(each)}), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.field.setCompleter(completer)
        self.field.selectAll()
        self.field.textChanged.connect(self._allow_remembering)
        self.remember = QCheckBox("Remember this voice")
        note = "It is kept on this computer, to name them in later recordings and captions."
        if is_private:
            note = "No voice is remembered in private mode."
        ok = button("OK", self.accept)
        ok.setDefault(True)
        layout = self.column
        for widget in (self.field, self.remember, label(note, role="note", wrap=True)):
            layout.addWidget(widget)
        layout.addLayout(row(None, button("Cancel", self.reject), ok))
        self._allow_remembering()

    @property
    def name(self) -> str:
        return " ".join(self.field.text().split())

    def _allow_remembering(self) -> None:
        has_name = bool(self.name) and not is_numbered(self.name)
        self.remember.setEnabled(has_name and not self._is_private)


class VoicesDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "Remembered voices", 400, 340)
        self._voices = controller.voices
        self.note = label(
            "These people are named in recordings and captions. To add someone, name them in a "
            "recording and tick “Remember this voice”.",
            role="note",
            wrap=True,
        )
        self.list = HintedList("Remembered voices", "No voices yet")
        self.forget_button = button("Forget this voice", self._forget)
        layout = self.column
        layout.addWidget(self.note)
        layout.addWidget(self.list)
        layout.addLayout(row(self.forget_button, None, button("Close", self.reject)))
        self._show_names()

    def _show_names(self) -> None:
        self._names = sorted(self._voices.known(), key=str.casefold)
        self.list.clear()
        self.list.addItems(self._names)
        self.list.setCurrentRow(0)
        self.forget_button.setEnabled(bool(self._names))

    def _forget(self) -> None:
        try:
            self._voices.forget(self._names[self.list.currentRow()])
        except DictationError as error:
            self.note.setText(str(error))
        self._show_names()

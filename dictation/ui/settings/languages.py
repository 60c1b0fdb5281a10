"""The list in which the user ticks the languages that they speak."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from dictation.models.catalogue import catalogue, word_errors
from dictation.ui.pickers import language_name
from dictation.ui.widgets import keep_lines_visible


class LanguageList(QListWidget):
    def __init__(self, chosen: tuple[str, ...], of_model: Collection[str]) -> None:
        """It offers other models' languages too, since the model can follow the choice."""
        super().__init__()
        known = {code for entry in catalogue().values() for code in entry.languages}
        known.update(of_model, *word_errors().values())
        self._codes = [*chosen, *sorted(known.difference(chosen), key=language_name)]
        self.ensurePolished()  # or its rows are measured without their padding
        for code in self._codes:
            state = Qt.CheckState.Checked if code in chosen else Qt.CheckState.Unchecked
            QListWidgetItem(language_name(code), self).setCheckState(state)
        keep_lines_visible(self, 8)

    def ticked(self) -> tuple[str, ...]:
        return tuple(
            code
            for index, code in enumerate(self._codes)
            if self.item(index).checkState() is Qt.CheckState.Checked
        )

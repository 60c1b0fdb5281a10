"""The question that **Delete all** asks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from dictation.app import stores
from dictation.errors import DictationError
from dictation.ui.widgets import announce, button, dialog_column, label, row


class DeleteAllDialog(QDialog):
    def __init__(self, parent: QWidget, every_store: Sequence[stores.Store]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Delete all")
        self.setMinimumWidth(420)
        self._stores = every_store
        self.ticks = [QCheckBox(store.title) for store in every_store]
        self.problem = label(role="error", wrap=True)
        self.delete_button = button("Delete for good", self.accept)
        cancel = button("Cancel", self.reject)
        cancel.setDefault(True)
        layout = dialog_column(self)
        layout.addWidget(label("These hold your words. Which should be deleted?"))
        for store, tick in zip(every_store, self.ticks, strict=True):
            tick.setChecked(store.is_ticked)
            tick.toggled.connect(lambda: self.delete_button.setEnabled(bool(self._ticked())))
            layout.addWidget(tick)
        note = "Exports, and files beside your recordings, stay."
        layout.addWidget(label(note, role="note"))
        layout.addWidget(self.problem)
        layout.addLayout(row(None, self.delete_button, cancel))

    def accept(self) -> None:
        try:
            stores.delete(self._ticked())
        except DictationError as error:
            self.problem.setText(str(error))
            announce(self, str(error))
        else:
            super().accept()

    def _ticked(self) -> list[stores.Store]:
        return [s for s, tick in zip(self._stores, self.ticks, strict=True) if tick.isChecked()]

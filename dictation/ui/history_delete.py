"""The question that **Delete all** asks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from dictation.app import stores
from dictation.errors import DictationError
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import announce, button, label, row


class DeleteAllDialog(Dialog):
    def __init__(self, parent: QWidget, every_store: Sequence[stores.Store]) -> None:
        super().__init__(parent, "Delete all", 420)
        self._stores = every_store
        self.ticks = [QCheckBox(store.title) for store in every_store]
        self.problem = label(role="error", wrap=True)
        self.delete_button = button("Delete for good", self.accept)
        cancel = button("Cancel", self.reject)
        cancel.setDefault(True)
        layout = self.column
        layout.addWidget(
            label("Your words are kept in these places. Which should be deleted?", wrap=True)
        )
        for store, tick in zip(every_store, self.ticks, strict=True):
            tick.setChecked(store.is_ticked)
            tick.toggled.connect(lambda: self.delete_button.setEnabled(bool(self._ticked())))
            layout.addWidget(tick)
        note = "Exports, and files beside your recordings, stay."
        layout.addWidget(label(note, role="note", wrap=True))
        layout.addWidget(self.problem)
        layout.addLayout(row(None, cancel, self.delete_button))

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

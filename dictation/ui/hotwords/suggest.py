"""The dialog that suggests terms from a text."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from dictation.ui.bridge import Bridge
from dictation.ui.widgets import button, dialog_column, label, row

Suggestions = Sequence[tuple[str, int]]

_TYPING_PAUSE_MS = 250


class SuggestDialog(QDialog):
    """Nothing is ticked until the user ticks it."""

    def __init__(
        self, parent: QWidget, bridge: Bridge, suggest: Callable[[str], Suggestions]
    ) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._suggest = suggest
        self._request = 0
        self.setWindowTitle("Suggest hotwords")
        self.resize(700, 460)
        self.source = QPlainTextEdit(
            placeholderText="Paste a mail, notes, a README or source code.", tabChangesFocus=True
        )
        self.source.setAccessibleName("Text to take terms from")
        self.found = QListWidget()
        self.found.setAccessibleName("Suggested terms")
        self.add_button = button("Add ticked terms", self.accept)
        self.add_button.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.search(self.source.toPlainText()))
        self.source.textChanged.connect(self._pause.start)
        self.found.itemChanged.connect(self._enable_adding)
        self.note = label("Tick the names and terms that you expect to say.", role="note")
        layout = dialog_column(self, spacing=12)
        layout.addWidget(self.note)
        layout.addLayout(row(self.source, self.found), 1)
        tick_all, cancel = button("Tick all", self._tick_all), button("Cancel", self.reject)
        layout.addLayout(row(tick_all, None, cancel, self.add_button))
        self._enable_adding()

    def search(self, text: str) -> None:
        self._request += 1
        self._bridge.in_background(partial(self._suggest, text), partial(self._show, self._request))

    def done(self, result: int) -> None:
        self._request += 1  # a search that is still running has nowhere to show its result
        super().done(result)

    def ticked(self) -> list[str]:
        items = (item for item in self._items() if item.checkState() is Qt.CheckState.Checked)
        return [item.data(Qt.ItemDataRole.UserRole) for item in items]

    def _show(self, request: int, suggestions: Suggestions) -> None:
        if request != self._request:
            return
        ticked = set(self.ticked())
        self.found.clear()
        for term, count in suggestions:
            item = QListWidgetItem(f"{term}  ×{count}" if count > 1 else term)
            item.setData(Qt.ItemDataRole.UserRole, term)
            item.setCheckState(Qt.CheckState.Checked if term in ticked else Qt.CheckState.Unchecked)
            self.found.addItem(item)
        self._enable_adding()

    def _items(self) -> list[QListWidgetItem]:
        return [self.found.item(index) for index in range(self.found.count())]

    def _tick_all(self) -> None:
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked)

    def _enable_adding(self) -> None:
        self.add_button.setEnabled(bool(self.ticked()))

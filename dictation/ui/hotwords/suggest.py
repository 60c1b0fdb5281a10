"""The dialog that suggests terms from a text, documents, contacts or a folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import (
    QFileDialog,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from dictation.errors import DictationError
from dictation.storage.documents import Texts, read_documents
from dictation.ui.bridge import Bridge
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import HintedList, button, in_documents, label, row

Suggestions = Sequence[tuple[str, int]]

_TYPING_PAUSE_MS = 250
_HINT = "Tick the names and terms that you expect to say."
_FILES = "Documents and contacts (*.txt *.md *.docx *.vcf *.csv *.html *.tex);;All files (*)"


class SuggestDialog(Dialog):
    """Nothing is ticked until the user ticks it."""

    def __init__(
        self, parent: QWidget, bridge: Bridge, suggest: Callable[[str], Suggestions]
    ) -> None:
        super().__init__(parent, "Suggest hotwords", 700, 460)
        self._bridge = bridge
        self._suggest = suggest
        self._request = 0
        self.source = QPlainTextEdit(
            placeholderText="Paste an email, notes, a README or source code.", tabChangesFocus=True
        )
        self.source.setAccessibleName("Text to take terms from")
        self.found = HintedList("Suggested terms", "Names and unusual words are listed here.")
        self.add_button = button("Add ticked terms", self.accept)
        self.add_button.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.search(self.source.toPlainText()))
        self.source.textChanged.connect(self._pause.start)
        self.found.itemChanged.connect(self._enable_adding)
        self.note = label(_HINT, role="note", wrap=True)
        layout = self.column
        layout.addWidget(self.note)
        layout.addLayout(row(self.source, self.found), 1)
        tick_all, cancel = button("Tick all", self._tick_all), button("Cancel", self.reject)
        files = button("Read files…", self._choose_files)
        folder = button("Read a folder…", self._choose_folder)
        layout.addLayout(row(files, folder, None, tick_all, cancel, self.add_button))
        self._enable_adding()

    def search(self, text: str) -> None:
        self._start(lambda: (self._suggest(text), _HINT))

    def read(self, paths: Sequence[Path]) -> None:
        """The text is not shown: it may be very long."""

        def suggest() -> tuple[Suggestions, str]:
            try:
                texts = read_documents(paths)
            except DictationError as error:
                return (), str(error)
            found = self._suggest(texts.text)
            return found, f"{_summary(texts)} {_HINT if found else 'There are no new terms.'}"

        self.source.hide()
        self.note.setText("Reading…")
        self._start(suggest)

    def done(self, result: int) -> None:
        self._request += 1  # a search that is still running has nowhere to show its result
        super().done(result)

    def ticked(self) -> list[str]:
        items = (item for item in self._items() if item.checkState() is Qt.CheckState.Checked)
        return [item.data(Qt.ItemDataRole.UserRole) for item in items]

    def _choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Suggest from files", in_documents(), _FILES)
        if names:
            self.read(list(map(Path, names)))

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Suggest from a folder", in_documents()):
            self.read([Path(name)])

    def _start(self, work: Callable[[], tuple[Suggestions, str]]) -> None:
        self._request += 1
        self._bridge.in_background(work, partial(self._show, self._request))

    def _show(self, request: int, result: tuple[Suggestions, str]) -> None:
        if request != self._request:
            return
        suggestions, note = result
        self.note.setText(note)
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
        with QSignalBlocker(self.found):  # or each tick would count them all
            for item in self._items():
                item.setCheckState(Qt.CheckState.Checked)
        self._enable_adding()

    def _enable_adding(self) -> None:
        self.add_button.setEnabled(bool(self.ticked()))


def _summary(texts: Texts) -> str:
    told = f"Read {texts.files:,} file{'' if texts.files == 1 else 's'}"
    if texts.skipped:
        told += f", and skipped {texts.skipped:,} without text or too large"
    return f"{told}. There is more: choose a smaller folder for it." if texts.is_cut else f"{told}."

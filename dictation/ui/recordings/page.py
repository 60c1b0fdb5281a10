"""The window's place for audio and video files."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.ui.bridge import Bridge
from dictation.ui.files import FilesDialog
from dictation.ui.widgets import button, in_documents, label, row


class FilesPage(QWidget):
    hotword_wanted = Signal(str, str)
    """What was heard, and what is to be written for it."""

    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__()
        self._controller = controller
        self._bridge = bridge
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        note = label("Drop audio or video here, or a folder.", role="note")
        layout.addLayout(row(note, None, button("Transcribe files…", self.choose_files)))
        layout.addStretch()

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Choose audio or video files", in_documents())
        self.open_files(list(map(Path, names)))

    def open_files(self, paths: list[Path]) -> None:
        if paths:
            dialog = FilesDialog(self, self._controller, self._bridge, paths)
            dialog.finished.connect(dialog.deleteLater)
            dialog.show()  # not modal: a long file must not lock the window

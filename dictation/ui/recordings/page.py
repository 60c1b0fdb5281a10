"""The window's place for audio and video files: those that are transcribed, or one's editor."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.text.recording import Recording
from dictation.ui.bridge import Bridge
from dictation.ui.files import FilesDialog
from dictation.ui.recordings.dialogs import VoicesDialog
from dictation.ui.recordings.editor import Editor
from dictation.ui.widgets import (
    HintedList,
    button,
    confirms_loss,
    in_documents,
    label,
    open_dialog,
    row,
)

_SAVE_AFTER_MS = 500


class FilesPage(QStackedWidget):
    hotword_wanted = Signal(str, str)
    """What was heard, and what is to be written for it."""

    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__()
        self._controller = controller
        self._bridge = bridge
        self.recordings = controller.recordings
        self._names: list[str] = []  # Qt would mangle one that is not UTF-8
        self.editor: Editor | None = None
        self.list = HintedList("Transcribed recordings", "Transcribed recordings are listed here.")
        self.list.itemActivated.connect(self._open_chosen)
        self.open_button = button("Open", self._open_chosen)
        self.remove_button = button("Remove…", self._remove_chosen)
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self._save)
        bridge.state.connect(self._show_privacy)
        bridge.meeting_saved.connect(lambda meeting: self.edit(meeting.name))
        self.addWidget(self._overview())
        self._list_recordings()

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Choose audio or video files", in_documents())
        self.open_files(list(map(Path, names)))

    def open_files(self, paths: list[Path]) -> None:
        if paths:
            dialog = FilesDialog(self, self._controller, self._bridge, paths)
            dialog.transcribed.connect(self.add)
            dialog.completed.connect(partial(self._uncover_editor, dialog))
            dialog.finished.connect(dialog.deleteLater)
            dialog.show()  # not modal: a long file must not lock the window

    def add(self, recording: Recording) -> None:
        """It opens, unless another is being corrected."""
        name = self.recordings.add(recording)
        self._list_recordings()
        if self.editor is None:
            self.edit(name)

    def edit(self, name: str) -> None:
        self.close_editor()
        try:
            recording = self.recordings.open(name)
        except DictationError as error:
            self._bridge.report(error)
            self._list_recordings()
            return
        self.editor = editor = Editor(name, recording, self._controller, self._bridge)
        editor.changed.connect(self._save_soon)
        editor.left.connect(self.close_editor)
        editor.hotword_wanted.connect(self.hotword_wanted)
        self._show_privacy()
        self.setCurrentIndex(self.addWidget(editor))
        controls = [w for w in editor.findChildren(QWidget) if w.window() is self.window()]
        stops = [w for w in controls if w.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for first, second in pairwise([self.list, *stops]):  # or they would follow the footer
            self.setTabOrder(first, second)
        # A file can finish while the user is typing somewhere else.
        if self.isVisible() and not isinstance(QApplication.focusWidget(), QLineEdit):
            editor.text.setFocus()

    def close_editor(self) -> None:
        if editor := self.editor:
            self._save_now()
            editor.speakers.cancel()
            editor.player.unload()
            self.removeWidget(editor)
            editor.deleteLater()
            self.editor = None
            self._list_recordings()
            self.list.setFocus()

    def flush(self) -> list[str]:
        """Try once more to save. Gives the names of the transcripts that are not on disk."""
        self._save_now()
        return self.recordings.flush()

    def refresh(self) -> None:
        """After transcripts may have been deleted elsewhere."""
        if self.editor and self.editor.name not in self.recordings.names():
            self.close_editor()
        self._list_recordings()

    def _uncover_editor(self, dialog: FilesDialog, summary: str) -> None:
        if self.editor:
            self.editor.offer.tell(summary)
            dialog.accept()

    def _overview(self) -> QWidget:
        page = QWidget()
        note = label(
            "Drop audio or video files here, or a folder, to turn them into text.",
            role="note",
            wrap=True,
        )
        voices = button("Voices…", lambda: open_dialog(VoicesDialog(self, self._controller)))
        voices.setAccessibleName("Remembered voices")
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addLayout(row(note, button("Transcribe files…", self.choose_files), stretch=note))
        layout.addWidget(self.list)
        layout.addLayout(row(self.open_button, self.remove_button, None, voices))
        return page

    def _list_recordings(self) -> None:
        self.list.clear()
        self._names = self.recordings.names()
        self.list.addItems([name.encode(errors="replace").decode() for name in self._names])
        self.list.setCurrentRow(0)
        for each in (self.open_button, self.remove_button):
            each.setEnabled(self.list.count() > 0)

    def _open_chosen(self) -> None:
        self.edit(self._names[self.list.currentRow()])

    def _remove_chosen(self) -> None:
        name = self._names[self.list.currentRow()]
        sound = self._controller.meetings.sound_of(name)
        question = f"Remove the text of “{name}”? The recording and your exports stay."
        if sound:
            question = f"Remove the text and the sound of “{name}”? Your exports stay."
        if confirms_loss(self, question):
            self.recordings.remove(name)
            if sound:
                self._bridge.in_background(sound.delete, lambda _: None)
            self._list_recordings()

    def _show_privacy(self) -> None:
        if self.editor:
            self.editor.text.is_private = not self.recordings.may_write(self.editor.name)
            self.editor.private_note.setVisible(self.editor.text.is_private)

    def _save_soon(self) -> None:
        if not self._saving.isActive():  # starting it again would never save while the user types
            self._saving.start()

    def _save_now(self) -> None:
        if self._saving.isActive():
            self._saving.stop()
            self._save()

    def _save(self) -> None:
        if self.editor and self.editor.name in self.recordings.names():
            self.recordings.save(self.editor.name, self.editor.text.recording)

"""The part of the history window that plays an entry's sound, and has it read again."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.audio.playback import Playback, Sound
from dictation.errors import DictationError, explained
from dictation.storage.history import Entry
from dictation.text.readings import MarkedText
from dictation.ui.bridge import Bridge
from dictation.ui.pickers import model_title
from dictation.ui.widgets import add_action, announce, button, label, row

_POLL_MS = 100


class SoundPanel(QWidget):
    replaced = Signal(Entry)
    """The user prefers the new text, which this entry has."""

    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__()
        self._controller = controller
        self._bridge = bridge
        self._entry: Entry | None = None
        self._path: Path | None = None
        self._playing: tuple[Sound, Playback] | None = None
        self._is_reading = False
        self._is_closed = False
        self._redone: Entry | None = None
        self._watch = QTimer(self, interval=_POLL_MS)
        self._watch.timeout.connect(self._follow_playback)
        self.play_button = button("Play", self._play_or_stop)
        self.redo_button = QPushButton("Recognise again with", autoDefault=False)
        self.models = QMenu(self)
        self.redo_button.setMenu(self.models)
        state = controller.state
        for name in dict.fromkeys([*sorted(state.installed), *state.imported, state.model_in_use]):
            if name:
                add_action(
                    self.models, model_title(name).replace("&", "&&"), partial(self._redo, name)
                )
        self.status = label(role="note", wrap=True)
        self.new_text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.new_text.setAccessibleName("The text as it was read again")
        self.new_text.setFixedHeight(4 * self.fontMetrics().height())
        self.replace_button = button("Replace the old text", self._replace)
        self.copy_button = button("Copy the new text", self._copy)
        self._outcome = QWidget()
        outcome, layout = QVBoxLayout(self._outcome), QVBoxLayout(self)
        for each in (outcome, layout):
            each.setContentsMargins(0, 0, 0, 0)
        outcome.addWidget(self.new_text)
        outcome.addLayout(row(self.replace_button, self.copy_button, None))
        layout.addLayout(row(self.play_button, self.redo_button, self.status, stretch=self.status))
        layout.addWidget(self._outcome)
        self._outcome.hide()
        self.setVisible(state.settings.history_sound)

    def show_entry(self, entry: Entry | None) -> None:
        """None unless just one is selected."""
        self._stop()
        self._entry, self._redone = entry, None
        self._path = self._controller.history.sound_of(entry) if entry else None
        if self._path:
            self.show()
        self.status.setText(
            "The sound of this entry was not kept." if entry and not self._path else ""
        )
        self._show_buttons()

    def finish(self) -> None:
        self._stop()
        self._is_closed = True

    def _show_buttons(self) -> None:
        self.play_button.setEnabled(self._path is not None)
        self.redo_button.setEnabled(self._path is not None and not self._is_reading)
        self.replace_button.setEnabled(not self._controller.state.settings.private)
        self._outcome.setVisible(self._redone is not None)

    def _play_or_stop(self) -> None:
        if self._playing:
            self._stop()
        elif self._path:
            sound = Sound(self._path, None)
            self._playing = (sound, Playback(sound, 0, 1))
            self.play_button.setText("Stop")
            self._watch.start()

    def _follow_playback(self) -> None:
        if self._playing and self._playing[1].is_over:
            if error := self._playing[0].error or self._playing[1].error:
                self._tell(str(error))
            self._stop()

    def _stop(self) -> None:
        if self._playing:
            self._playing[1].stop()
            self._playing = None
        self._watch.stop()
        self.play_button.setText("Play")

    def _redo(self, model: str) -> None:
        entry, path, redoing = self._entry, self._path, self._controller.redoing
        if not (entry and path):
            return

        def read() -> str | DictationError:
            try:
                return redoing.text_of(path, entry.app, model)
            except Exception as error:
                return explained(error)

        self._is_reading, self._redone = True, None
        self._tell(f"{model_title(model)} is reading it…")
        self._show_buttons()
        self._bridge.in_background(read, partial(self._show_outcome, entry, model))

    def _show_outcome(self, entry: Entry, model: str, outcome: str | DictationError) -> None:
        if self._is_closed:
            return
        self._is_reading = False
        if entry == self._entry and isinstance(outcome, str):
            self._redone = entry.corrected(MarkedText(outcome))
            self.new_text.setPlainText(outcome)
            self._tell(f"{model_title(model)} reads it as:")
        elif entry == self._entry:
            self._tell(str(outcome))
        self._show_buttons()

    def _replace(self) -> None:
        self.replaced.emit(self._redone)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.new_text.toPlainText())

    def _tell(self, text: str) -> None:
        self.status.setText(text)
        announce(self, text)

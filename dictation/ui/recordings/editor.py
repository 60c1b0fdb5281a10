"""Checks and corrects one recording."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFileDialog,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from dictation.app.batch import first_free
from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.hotwords.retyped import Correction
from dictation.storage.files import write_atomically
from dictation.text.formats import SUFFIXES
from dictation.text.recording import Place, Recording
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.files import KINDS
from dictation.ui.recordings.find import FindBar
from dictation.ui.recordings.player import PlayerBar
from dictation.ui.recordings.speakers import SpeakerMenu
from dictation.ui.recordings.text import RecordingText
from dictation.ui.retyping import CorrectionWatcher
from dictation.ui.widgets import ElidedLabel, add_action, button, keep_lines_visible, label, row

_SKIP_S = 5
_NATIVE = QKeySequence.SequenceFormat.NativeText

_Command = tuple[str, str, Callable[[], object]]
"""Its title, its key and what it does."""


class Editor(QWidget):
    changed = Signal()
    """`text.recording` is new."""
    left = Signal()
    hotword_wanted = Signal(str, str)

    def __init__(
        self, name: str, recording: Recording, controller: Controller, bridge: Bridge
    ) -> None:
        super().__init__()
        self.name = name
        self._controller, self._bridge = controller, bridge
        self.problem = Banner(problem=True)
        self.offer = Banner()
        self.text = RecordingText(recording)
        self.find_bar = FindBar(self.text)
        self.player = PlayerBar()
        self.speakers = SpeakerMenu(self, self.text, controller, bridge)
        self.addAction(self.speakers.name_action)
        self.private_note = label(
            "Private mode: this text is not saved. Export it to keep it.", role="note", wrap=True
        )
        self._corrections = CorrectionWatcher(self.text)
        self.export_button = QPushButton("Export")
        self.export_button.setMenu(self._export_menu())
        self._lay_out()
        self._connect()
        self._load_sound()

    def export(self, kind: str) -> None:
        recording, suffix = self.text.recording, SUFFIXES[kind]
        offered = first_free(recording.file.with_suffix(suffix), os.path.lexists)
        name, _ = QFileDialog.getSaveFileName(self, "Export", str(offered), f"*{suffix}")
        if not name:
            return

        def write() -> str:
            write_atomically(Path(name), recording.exported(kind), private=False)
            return f"Exported as {Path(name).name}."

        self._bridge.in_background(write, self.offer.tell)

    def event(self, event: QEvent) -> bool:
        """While the focus is in here, the shared keys are the editor's."""
        if isinstance(event, QKeyEvent):
            for _, key, command in self._shared_keys():
                if QKeySequence(event.keyCombination()) == QKeySequence(key):
                    if event.type() is QEvent.Type.KeyPress:
                        command()
                    event.accept()
                    return True
        return super().event(event)

    def _lay_out(self) -> None:
        title = ElidedLabel(self.name, role="heading")
        back = button("‹ Files", self.left.emit, role="quiet")
        keys = QPushButton("Shortcuts")
        keys.setMenu(self._keys_menu())
        speakers = QPushButton("Speakers")
        speakers.setMenu(self.speakers)
        doubtful = button("Next doubtful word", self._go_to_doubtful)
        find = button("Find…", self.find_bar.open)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        layout.addLayout(row(back, title, keys, self.export_button, stretch=title))
        layout.addWidget(self.private_note)
        layout.addWidget(self.problem)
        layout.addLayout(row(speakers, None, doubtful, find))
        layout.addWidget(self.find_bar)
        layout.addWidget(self.text, 1)
        keep_lines_visible(self.text, 5)
        layout.addWidget(self.speakers.news)
        layout.addWidget(self.offer)
        layout.addWidget(self.player)

    def _export_menu(self) -> QMenu:
        menu = QMenu(self)
        for title, kind in KINDS:
            if kind != "json":  # it gives each segment's language, which a correction does not have
                add_action(menu, f"{title}…", partial(self.export, kind))
        return menu

    def _keys_menu(self) -> QMenu:
        player, menu = self.player, QMenu(self)
        commands: list[_Command] = [
            ("Play or pause", "F5", player.toggle),
            ("Hear the word at the cursor", "Ctrl+Return", self._hear_caret),
            (f"Back {_SKIP_S} seconds", "F6", lambda: player.seek(player.position_s - _SKIP_S)),
            (f"Forward {_SKIP_S} seconds", "F7", lambda: player.seek(player.position_s + _SKIP_S)),
            ("Slower", "Shift+F6", partial(player.change_speed, -1)),
            ("Faster", "Shift+F7", partial(player.change_speed, 1)),
            ("Next doubtful word", "F8", self._go_to_doubtful),
            ("Previous doubtful word", "Shift+F8", partial(self._go_to_doubtful, backward=True)),
            ("Speakers", "Shift+F2", self._open_speakers),
            ("Find next", "F3", self.find_bar.find_next),
            ("Back to the files", "Ctrl+W", self.left.emit),
        ]
        for title, key, command in commands:
            self.addAction(add_action(menu, title, command, key))
        for title, key, command in self._shared_keys():
            add_action(menu, f"{title}\t{QKeySequence(key).toString(_NATIVE)}", command)
        return menu

    def _shared_keys(self) -> list[_Command]:
        """The window's menus have these too, and of two equal shortcuts Qt obeys neither."""
        return [
            ("Find and replace", "Ctrl+F", self.find_bar.open),
            ("Undo", "Ctrl+Z", self.text.undo),
            ("Export", "Ctrl+S", self.export_button.showMenu),
        ]

    def _connect(self) -> None:
        self.text.changed.connect(self.changed)
        self.text.word_clicked.connect(self._hear)
        self.text.heading_clicked.connect(self.speakers.popup)
        self.text.cursorPositionChanged.connect(self._on_caret_moved)
        self.player.moved.connect(lambda seconds, jumped: self.text.light(seconds, scroll=jumped))
        self.player.failed.connect(lambda error: self.problem.tell(str(error)))
        self.player.unreadable.connect(self._offer_to_locate)
        self.find_bar.replaced.connect(self._offer_hotword)
        self._corrections.corrected.connect(self._offer_hotword)

    def _hear(self, place: Place) -> None:
        self.player.hear(place.word)

    def _hear_caret(self) -> None:
        if place := self.text.word_at_caret():
            self._hear(place)

    def _go_to_doubtful(self, *, backward: bool = False) -> None:
        self.text.setFocus()
        if place := self.text.select_doubtful(backward=backward):
            self.player.pause()
            self._hear(place)
        else:
            self.offer.tell("No word is marked as doubtful.")

    def _on_caret_moved(self) -> None:
        if not self.player.is_playing:
            self.text.unlight()

    def _open_speakers(self) -> None:
        self.speakers.popup(self.text.viewport().mapToGlobal(self.text.cursorRect().bottomLeft()))

    def _offer_hotword(self, heard: str, written: str) -> None:
        if heard != written and Correction(heard, written).is_of_a_term(
            self.text.recording.language
        ):
            self.offer.tell(
                f"Write “{written}” whenever it sounds like “{heard}”?",
                ("Add hotword", partial(self.hotword_wanted.emit, heard, written)),
            )

    def _offer_to_locate(self, error: DictationError) -> None:
        self.problem.tell(
            f"{error.cause} You can still correct the text.", ("Find it…", self._locate)
        )

    def _locate(self) -> None:
        recording = self.text.recording
        name, _ = QFileDialog.getOpenFileName(self, "Find the recording", str(recording.file))
        if name:
            self.text.recording = replace(recording, file=Path(name))
            self._load_sound()
            self.changed.emit()

    def _load_sound(self) -> None:
        recording, is_private = self.text.recording, self._controller.state.settings.private
        self.player.load(recording.file, recording.track, is_private=is_private)

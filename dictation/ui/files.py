"""The dialog that transcribes audio and video files."""

import os
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QListWidget, QVBoxLayout, QWidget

from dictation.app.batch import first_free, output_paths, transcribe_file
from dictation.app.controller import Controller
from dictation.audio.files import duration_s
from dictation.errors import CancelledError, explained
from dictation.storage.files import export
from dictation.text.formats import SUFFIXES, formatted
from dictation.ui.bridge import Bridge
from dictation.ui.pickers import Picker
from dictation.ui.widgets import ProgressBar, announce, button, label, row

_KINDS = [("Text", "text"), ("Subtitles (SRT)", "srt"), ("WebVTT", "vtt"), ("JSON", "json")]
_REPORT_EVERY_S = 0.25


class FilesDialog(QDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, bridge: Bridge, files: Sequence[Path]
    ) -> None:
        super().__init__(parent)
        self._controller = controller
        self._bridge = bridge
        self._files = files
        self._cancel = threading.Event()
        self._is_running = False
        self.setWindowTitle("Transcribe files")
        self.resize(620, 380)
        self.list = QListWidget()
        self.list.setAccessibleName("Files")
        self.list.setWordWrap(True)
        self.list.ensurePolished()
        self.list.addItems([file.name for file in files])
        self.kind = Picker("Format", lambda _: None)
        self.kind.offer(_KINDS, "text")
        self.kind.setMinimumWidth(160)
        self.bar = ProgressBar()
        self.note = label(
            "Each is saved beside its recording. No file is replaced.", role="note", wrap=True
        )
        self.start_button = button("Transcribe", self._start)
        self.start_button.setDefault(True)
        self.close_button = button("Close", self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 18, 20, 18)
        layout.setSpacing(10)
        for widget in (self.list, self.bar, self.note):
            layout.addWidget(widget)
        layout.addLayout(row(self.kind, None, self.start_button, self.close_button))

    def reject(self) -> None:
        """While it runs, this cancels. The files that are done stay."""
        self._cancel.set()
        if not self._is_running:
            super().reject()

    def _start(self) -> None:
        self._cancel.clear()
        self._set_running(True, "Starting…")
        work = partial(self._work, self.kind.currentData())
        self._bridge.in_background(work, partial(self._set_running, False))

    def _set_running(self, running: bool, note: str) -> None:
        self._is_running = running
        self.start_button.setEnabled(not running)
        self.kind.setEnabled(not running)
        self.close_button.setText("Cancel" if running else "Close")
        self.note.setText(note)
        announce(self, note)

    def _show_progress(self, share: float, taken_s: float) -> None:
        self.bar.show_progress(share, 1)
        left_s = taken_s * (1 - share) / max(share, 1e-6)
        if taken_s > 2 and share:
            left = f"{left_s / 60:.0f} minutes" if left_s > 90 else f"{left_s:.0f} seconds"
            self.note.setText(f"About {left} left")

    def _show_outcome(self, index: int, outcome: str) -> None:
        self.list.item(index).setText(f"{self._files[index].name}\n{outcome}")

    def _work(self, kind: str) -> str:
        """On another thread. Gives the summary."""
        later, settings = self._bridge.call_soon, self._controller.state.settings
        try:
            recognizer = self._controller.file_recognizer(aligned=kind != "text")
        except Exception as error:
            return str(explained(error))
        lengths = list(map(duration_s, self._files))
        started = reported = time.monotonic()
        heard_s, saved = 0.0, 0

        def advance(seconds: float) -> None:
            nonlocal heard_s, reported
            if self._cancel.is_set() or self._controller.is_closed:
                raise CancelledError
            heard_s += seconds
            if time.monotonic() - reported > _REPORT_EVERY_S:
                reported = time.monotonic()
                later(
                    partial(
                        self._show_progress,
                        min(1, heard_s / (sum(lengths) or 1)),
                        reported - started,
                    )
                )

        targets = output_paths(self._files, None, SUFFIXES[kind])
        for index, (file, wanted) in enumerate(zip(self._files, targets, strict=True)):
            heard_s = sum(lengths[:index])
            try:
                transcript = transcribe_file(file, recognizer, settings.vad, advance)
                target = first_free(wanted, os.path.lexists)
                export(target, formatted(transcript, kind, str(file)), overwrite=False)
                outcome, saved = f"Saved as {target.name}", saved + 1
            except CancelledError:
                return f"Cancelled. {saved} of {len(targets)} saved."
            except Exception as error:
                outcome = str(explained(error))
            later(partial(self._show_outcome, index, outcome))
        later(partial(self.bar.show_progress, 1, 1))
        return f"{saved} of {len(targets)} saved."

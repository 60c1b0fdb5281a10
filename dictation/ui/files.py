"""The dialog that transcribes audio and video files."""

import os
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget
from shiboken6 import isValid

from dictation.app.batch import (
    first_free,
    is_folder,
    output_paths,
    recordings_in,
    save,
)
from dictation.app.controller import Controller
from dictation.audio.files import duration_s, tracks_to_choose
from dictation.audio.files.track import Track, default_track
from dictation.errors import CancelledError, DictationError, explained
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.recording import FileTranscriber
from dictation.speakers.diarizer import Speakers
from dictation.text.formats import SUFFIXES
from dictation.text.recording import Recording
from dictation.ui.bridge import Bridge
from dictation.ui.layouts import Dialog
from dictation.ui.pickers import Picker
from dictation.ui.widgets import ProgressBar, announce, button, keep_lines_visible, label, row

KINDS = [
    ("Paragraphs with times", "paragraphs"),
    ("Word document", "docx"),
    ("Markdown", "markdown"),
    ("Plain text", "text"),
    ("Subtitles (SRT)", "srt"),
    ("WebVTT", "vtt"),
    ("JSON", "json"),
]
_REPORT_EVERY_S = 0.25
_MOST_REMARKS = 3


class FilesDialog(Dialog):
    transcribed = Signal(Recording)
    completed = Signal(str)
    """All files are done, and this short summary says all that the list does."""

    def __init__(
        self, parent: QWidget, controller: Controller, bridge: Bridge, paths: Sequence[Path]
    ) -> None:
        """`paths` are files and folders."""
        super().__init__(parent, "Transcribe files", 560, 380)
        self._controller = controller
        self._bridge = bridge
        self._files: Sequence[Path] = ()
        self._tracks: dict[int, list[Track]] = {}  # by row, for the files that have several
        self._chosen_tracks: dict[int, int] = {}
        self._cancel = threading.Event()
        self._is_running = False
        self._remarks: list[str] = []  # errors and warnings
        self.list = QListWidget()
        self.list.setAccessibleName("Files")
        self.list.setWordWrap(True)
        keep_lines_visible(self.list, 4)
        self.list.ensurePolished()
        self.list.currentRowChanged.connect(self._offer_tracks)
        self.track = Picker("Sound track", self._choose_track, elides=True)
        self.track.hide()
        self.kind = Picker("Save as", lambda _: None)
        self.kind.offer(KINDS, "paragraphs")
        self.polish = QCheckBox("Tidy up the text")
        self.polish.setToolTip(
            "Removes “um”, repeats and words that were taken back, and writes figures"
        )
        self.bar = ProgressBar()
        note = "The text is saved beside each recording. No file is replaced."
        if controller.state.settings.private:
            note = "Private mode is on, so nothing is saved until you export it."
        self.note = label(note, role="note", wrap=True)
        self.start_button = button("Transcribe", self._start)
        self.start_button.setDefault(True)
        self.close_button = button("Close", self.reject)
        layout = self.column
        for widget in (self.list, self.track, self.bar):
            layout.addWidget(widget)
        caption = label(self.kind.accessibleName())
        caption.setBuddy(self.kind)
        layout.addLayout(row(caption, self.kind, None, self.polish))
        layout.addWidget(self.note)
        layout.addLayout(row(None, self.close_button, self.start_button))
        self._list_files(paths)

    def reject(self) -> None:
        """While it runs, this cancels. The files that are done stay."""
        self._cancel.set()
        if not self._is_running:
            super().reject()

    def _list_files(self, paths: Sequence[Path]) -> None:
        def show(found: tuple[list[Path], list[str]]) -> None:
            if self._cancel.is_set():  # the dialog has been closed
                return
            self._files, self._remarks = found
            self.list.addItems([file.name for file in self._files] + self._remarks)
            self.start_button.setEnabled(bool(self._files))
            self._bridge.in_background(self._find_tracks, self._show_tracks)

        if any(map(is_folder, paths)):  # a large one takes a while to go through
            self.start_button.setEnabled(False)
            self._bridge.in_background(partial(_files_in, paths), show)
        else:
            show((list(paths), []))

    def _find_tracks(self) -> dict[int, list[Track]]:
        """On another thread."""
        files = takewhile(lambda _: not self._cancel.is_set(), self._files)
        return {index: found for index, found in enumerate(map(tracks_to_choose, files)) if found}

    def _show_tracks(self, tracks: dict[int, list[Track]]) -> None:
        if self._cancel.is_set() or not isValid(self) or not tracks:
            return
        self._tracks = tracks
        if not self._is_running:
            for index, found in tracks.items():
                self._chosen_tracks[index] = default_track(found)
                self._show_outcome(index)
        self.list.setCurrentRow(min(tracks))
        self._offer_tracks()

    def _offer_tracks(self) -> None:
        """Those of the selected file."""
        index = self.list.currentRow()
        tracks = self._tracks.get(index, [])
        choices = [(f"Use track {each.name}", str(number)) for number, each in enumerate(tracks, 1)]
        self.track.offer(choices, str(self._chosen_tracks.get(index, default_track(tracks))))
        self.track.setVisible(bool(tracks))

    def _choose_track(self, number: str) -> None:
        self._chosen_tracks[self.list.currentRow()] = int(number)
        self._show_outcome(self.list.currentRow())

    def _start(self) -> None:
        self._cancel.clear()
        self._set_running(True, "Starting…")
        work = partial(self._work, self.kind.currentData(), self.polish.isChecked())
        self._bridge.in_background(work, self._finish)

    def _finish(self, summary: str) -> None:
        self._set_running(False, summary)
        if not self._cancel.is_set() and len(self._remarks) <= _MOST_REMARKS:
            self.completed.emit("\n".join([summary, *self._remarks]))

    def _set_running(self, running: bool, note: str) -> None:
        self._is_running = running
        self.start_button.setEnabled(not running)
        self.track.setEnabled(not running)
        self.kind.setEnabled(not running)
        self.polish.setEnabled(not running)
        self.close_button.setText("Cancel" if running else "Close")
        self.note.setText(note)
        announce(self, note)

    def _show_progress(self, share: float, taken_s: float) -> None:
        self.bar.show_progress(share, 1)
        left_s = taken_s * (1 - share) / max(share, 1e-6)
        if taken_s > 2 and share:
            left = f"{left_s / 60:.0f} minutes" if left_s > 90 else f"{left_s:.0f} seconds"
            self.note.setText(f"About {left} left")

    def _show_outcome(self, index: int, *outcome: str) -> None:
        lines = [self._files[index].name, *outcome]
        if track := self._chosen_tracks.get(index):
            tracks = self._tracks[index]
            lines.insert(1, f"Track {tracks[track - 1].name} of {len(tracks)} sound tracks")
        self.list.item(index).setText("\n".join(lines))
        self.list.scrollToItem(self.list.item(index))

    def _transcriber(self, polish: bool) -> FileTranscriber:
        settings = self._controller.state.settings
        options = self._controller.file_options()
        able = options.model.capabilities
        translate = settings.translate and able.translates
        if not settings.language:  # a recording need not be in the system's language
            shortlist = ",".join(code for code in settings.shortlist if code in able.languages)
            options = options.with_language(shortlist or AUTO, translate=translate)
        finishing = Finishing(
            polish=polish,
            translated=translate,
            language=settings.language,
            judge=self._controller.outputs.judge,
        )
        return FileTranscriber(
            options,
            settings.vad,
            finishing,
            fallback=self._controller.file_fallback(),
            speakers=Speakers(known=self._controller.voices.known()),
        )

    def _work(self, kind: str, polish: bool) -> str:
        """On another thread. Gives the summary."""
        later = self._bridge.call_soon
        try:
            transcriber = self._transcriber(polish)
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
            later(partial(self._show_outcome, index, "Transcribing…"))
            notices: list[str] = []
            try:
                reader = replace(transcriber, track=self._chosen_tracks.get(index))
                transcript = reader.transcribe(file, notices.append, advance)
                recording = Recording.of(transcript, file.absolute(), reader.track)
                later(partial(self.transcribed.emit, recording))
                if self._controller.state.settings.private:
                    outcome = "Transcribed, and not saved in private mode"
                else:
                    target = first_free(wanted, os.path.lexists)
                    save(transcript, kind, str(file), target, overwrite=False)
                    outcome, saved = f"Saved as {target.name}", saved + 1
            except CancelledError:
                later(partial(self._show_outcome, index, "Cancelled"))
                return f"Cancelled. {saved} of {len(targets)} saved."
            except Exception as error:
                outcome = str(explained(error))
                self._remarks.append(f"{file.name}: {outcome}")
            self._remarks += [f"{file.name}: {notice}" for notice in notices]
            later(partial(self._show_outcome, index, outcome, *notices))
        later(partial(self.bar.show_progress, 1, 1))
        return f"{outcome}." if saved == len(targets) == 1 else f"{saved} of {len(targets)} saved."


def _files_in(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The recordings, and what is wrong with the folders that gave none."""
    files, problems = [], []
    for path in paths:
        try:
            files += recordings_in(path) if is_folder(path) else [path]
        except DictationError as error:
            problems.append(str(error))
    return files, problems

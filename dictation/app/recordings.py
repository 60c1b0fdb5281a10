"""The transcribed recordings, each under a name, saved as they are corrected."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from dictation.app.batch import first_free
from dictation.app.work_thread import WorkThread
from dictation.errors import DictationError
from dictation.storage.files import delete_files, remove_leftovers
from dictation.storage.recordings import recording_file
from dictation.text.recording import Recording

_LONGEST_NAME = 50  # a file's name has 255 bytes, and a character takes up to four
_PATIENCE_S = 5.0
_SET_ASIDE = "*.json.damaged-*"


class Recordings:
    """Call it from one thread. In private mode, or if saving fails, a recording stays in memory."""

    def __init__(self, folder: Path, disk: WorkThread, is_private: Callable[[], bool]) -> None:
        self._folder = folder / "recordings"
        self._is_private = is_private
        self._latest: dict[str, Recording] = {}
        self._written: dict[str, Recording] = {}
        self._made_in_private: set[str] = set()
        self._disk = disk
        self._disk.post(partial(remove_leftovers, self._folder))
        self._restore_readable()

    def names(self) -> list[str]:
        """The recordings' names, most recently changed first."""
        stored: list[Path] = []
        with suppress(OSError):
            stored = sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime)
        return list(dict.fromkeys([*reversed(self._latest), *(path.stem for path in stored)]))

    def add(self, recording: Recording) -> str:
        """Add it under a new name, so that a second run never replaces the first's corrections."""
        name = self._free_name(recording.file.stem[:_LONGEST_NAME])
        if self._is_private():
            self._made_in_private.add(name)
        self.save(name, recording)
        return name

    def store(self, name: str, recording: Recording) -> None:
        """Write a new one now. Any thread may call this."""
        recording_file(self._path(name)).save(recording)

    def open(self, name: str) -> Recording:
        if recording := self._latest.get(name) or recording_file(self._path(name)).load():
            return recording
        raise DictationError(f"{self._path(name)} is gone.", "Transcribe the recording again.")

    def save(self, name: str, recording: Recording) -> None:
        self._latest.pop(name, None)  # to move it to the end
        self._latest[name] = recording
        if self.may_write(name):
            self._disk.post(partial(self._write, name))

    def may_write(self, name: str) -> bool:
        return not (self._is_private() or name in self._made_in_private)

    def remove(self, name: str) -> None:
        """Delete the transcript, but not the sound."""
        self._latest.pop(name, None)
        self._made_in_private.discard(name)
        self._disk.post(partial(self._delete, name))
        self._disk.catch_up(_PATIENCE_S)

    def clear(self) -> None:
        self._latest.clear()
        self._made_in_private.clear()
        self._disk.catch_up(_PATIENCE_S)  # a write may be under way
        self._written.clear()
        delete_files([*self._folder.glob("*.json"), *self._folder.glob(_SET_ASIDE)])

    def flush(self) -> list[str]:
        """Try once more to write everything. Gives the names of those that are not on disk."""
        for name in filter(self.may_write, self._latest):
            self._disk.post(partial(self._write, name))
        self._disk.catch_up(_PATIENCE_S)
        return [name for name, each in self._latest.items() if self._written.get(name) is not each]

    def _restore_readable(self) -> None:
        """Version 0.1 set aside its own transcripts if they had a line break."""
        for path in self._folder.glob(_SET_ASIDE):
            with suppress(DictationError, OSError):
                recording_file(path).load(set_damaged_aside=False)
                path.rename(self._path(self._free_name(path.stem.removesuffix(".json"))))

    def _free_name(self, wanted: str) -> str:
        taken = {name.casefold() for name in self.names()}
        return first_free(self._path(wanted), lambda path: path.stem.casefold() in taken).stem

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"

    def _write(self, name: str) -> None:
        recording = self._latest.get(name)
        if recording and recording is not self._written.get(name) and self.may_write(name):
            recording_file(self._path(name)).save(recording)
            self._written[name] = recording

    def _delete(self, name: str) -> None:
        self._written.pop(name, None)
        delete_files([self._path(name)])

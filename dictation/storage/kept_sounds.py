"""The sound of the history's entries, one FLAC file for each."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import soundfile

from dictation.errors import DictationError, reason
from dictation.storage.files import delete_files, remove_leftovers, write_atomically
from dictation.transcript import SAMPLE_RATE, Floats


class KeptSounds:
    """An entry is known by its id and its time together, since SQLite uses ids again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "history-sound"

    @property
    def exist(self) -> bool:
        return self._folder.is_dir()

    def path(self, entry_id: int, at: float) -> Path:
        return self._folder / f"{round(at * 1000):014}-{entry_id}.flac"

    def save(self, path: Path, audio: Floats) -> None:
        data = io.BytesIO()
        soundfile.write(data, audio.clip(-1, 1), SAMPLE_RATE, "PCM_16", format="FLAC")
        with self._explained():
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(path, data.getvalue())

    def trim(self, most_bytes: float) -> None:
        """Delete the oldest sounds until the rest fit."""
        with self._explained():
            for path in sorted(self._folder.glob("*.flac"), reverse=True):
                most_bytes -= path.stat().st_size
                if most_bytes < 0:
                    path.unlink()

    def keep_only(self, entries: Iterable[tuple[int, float]]) -> None:
        wanted = {self.path(*entry) for entry in entries}
        remove_leftovers(self._folder)
        delete_files(set(self._folder.glob("*.flac")) - wanted)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DictationError(
                f"The history's sound in {self._folder} cannot be changed ({reason(error)}).",
                "Check that the disk has room and that you may write to that folder.",
            ) from error

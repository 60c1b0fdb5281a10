"""The sound of meetings: a WAV file for each source until it has its text, and then one FLAC."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from glob import escape
from pathlib import Path

import numpy as np
import soundfile

from dictation.errors import DictationError, reason
from dictation.storage.files import delete_files
from dictation.storage.pending import WAV_HEADER, open_private, pcm_of
from dictation.transcript import SAMPLE_RATE, Floats

_TRACK = ".v1-"  # a later format gets another, and is left alone


class MeetingSound:
    def __init__(self, folder: Path, name: str = "") -> None:
        self.name = name or f"Meeting {datetime.now():%Y-%m-%d %H.%M.%S}"
        self._folder = folder / "meetings"
        self.mix = self._folder / f"{self.name}.flac"

    @classmethod
    def unfinished(cls, folder: Path) -> list["MeetingSound"]:
        names = {path.name.partition(_TRACK)[0] for path in folder.glob(f"meetings/*{_TRACK}*.wav")}
        return [cls(folder, name) for name in sorted(names)]

    def tracks(self) -> dict[str, Path]:
        """The WAV files, by source."""
        paths = sorted(self._folder.glob(f"{escape(self.name)}{_TRACK}*.wav"))
        return {path.stem.partition(_TRACK)[2]: path for path in paths}

    def write(self, source: str, start: int, block: Floats) -> None:
        """Write the block at once, so that a crash loses none. A gap before it becomes silence."""
        path = self._folder / f"{self.name}{_TRACK}{source}.wav"
        try:
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(path, "r+b" if path.exists() else "wb", opener=open_private) as file:
                file.write(WAV_HEADER)
                file.seek(2 * start, os.SEEK_CUR)
                file.write(pcm_of(block))
        except OSError as error:
            raise self._cannot_save(error) from error

    def write_mix(self, blocks: Iterable[Floats]) -> None:
        try:
            with open(self.mix, "w+b", opener=open_private) as file:
                with soundfile.SoundFile(
                    file.fileno(), "w", SAMPLE_RATE, 1, format="FLAC", closefd=False
                ) as sound:
                    for block in blocks:
                        sound.write(np.clip(block, -1, 1))
                os.fsync(file.fileno())
        except (OSError, soundfile.SoundFileError) as error:
            with suppress(OSError):
                self.mix.unlink()
            raise self._cannot_save(error) from error

    def delete_tracks(self) -> None:
        delete_files(self.tracks().values())

    def delete(self) -> None:
        delete_files([self.mix, *self.tracks().values()])

    def _cannot_save(self, error: Exception) -> DictationError:
        return DictationError(
            f"The meeting's sound cannot be saved in {self._folder} ({reason(error)}).",
            "Check that the disk has room and that you may write there.",
        )


def delete_meetings(folder: Path) -> None:
    delete_files(folder.glob("meetings/*"))

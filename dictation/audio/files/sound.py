"""What the readers of files have in common."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from dictation.errors import DictationError
from dictation.transcript import Floats

FORMATS_REMEDY = "Use an audio or video file that plays, such as WAV, FLAC, MP3, M4A or MP4."


class Reader(Protocol):
    def read(self, path: Path) -> Iterator[Floats]: ...

    def duration_s(self, path: Path) -> float: ...


def damaged(path: Path, why: str) -> DictationError:
    return DictationError(f"{path} is damaged or is not audio ({why}).", FORMATS_REMEDY)


def soundless(path: Path) -> DictationError:
    return DictationError(f"{path} has no sound track.", FORMATS_REMEDY)

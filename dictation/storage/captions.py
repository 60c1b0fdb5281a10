"""The WebVTT file that each captioned talk is saved in as it goes on."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from dictation.errors import DictationError, reason
from dictation.storage.files import delete_files, local_folder
from dictation.text.formats import VTT_HEADER

# A file without this in its name has been kept, or is from a release in which none expired.
_EXPIRES = " (expires)"


def captions_folder() -> Path:
    return local_folder() / "transcripts"


def expire_captions(days: float) -> None:
    delete_files(captions_folder().glob(f"*{_EXPIRES}.vtt"), older_than_days=days)


def delete_captions() -> None:
    delete_files(captions_folder().glob("*.vtt"))


class CaptionFile:
    """One talk's file, which is created with the first cue."""

    def __init__(self) -> None:
        self._path = captions_folder() / f"{datetime.now():%Y-%m-%d %H.%M.%S}{_EXPIRES}.vtt"

    @property
    def expires(self) -> bool:
        return self._path.stem.endswith(_EXPIRES)

    def append(self, cues: str) -> None:
        """Write all of the cues or none, so that a retry writes none twice."""
        size = None
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            with self._path.open("ab") as file:
                size = file.tell()
                file.write((cues if size else VTT_HEADER + cues).encode(errors="replace"))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            if size is not None:
                with suppress(OSError):
                    os.truncate(self._path, size)
            raise DictationError(
                f"The transcript is not being saved to {self._path} ({reason(error)}).",
                "Captions go on. Free some room, or export the transcript before you quit.",
            ) from error

    def keep(self) -> None:
        """From now on it never expires."""
        kept = self._path.with_stem(self._path.stem.removesuffix(_EXPIRES))
        try:
            with suppress(FileNotFoundError):
                self._path.rename(kept)
        except OSError as error:
            raise DictationError(
                f"Cannot keep {self._path} ({reason(error)}).", "Export the transcript instead."
            ) from error
        self._path = kept

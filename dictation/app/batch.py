"""Transcribing files, and naming what is written for them."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from dictation.audio.files import SUFFIXES as RECORDING_SUFFIXES
from dictation.errors import DictationError, reason
from dictation.storage.files import write_atomically
from dictation.text.formats import file_contents
from dictation.transcript import Transcript


def is_folder(path: Path) -> bool:
    """False if the path cannot be examined. It then fails later, when it is read as a file."""
    with suppress(OSError):
        return path.is_dir()
    return False


def recordings_in(folder: Path) -> list[Path]:
    """The audio and video files in and below `folder`, sorted by name, without hidden ones."""

    def fail(error: OSError) -> None:
        raise DictationError(
            f"Cannot read {error.filename} ({reason(error)}).", "Check that you may open it."
        ) from error

    found = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(parent, name) for name in names if not name.startswith("."))
        found += [file for file in files if file.suffix.lower() in RECORDING_SUFFIXES]
    if not found:
        raise DictationError(f"{folder} holds no audio or video.", "Name the files themselves.")
    return sorted(found)


def save(transcript: Transcript, kind: str, file: str, target: Path, *, overwrite: bool) -> None:
    if not overwrite and os.path.lexists(target):
        raise DictationError(f"{target} exists already.", "Move it, or choose another name.")
    write_atomically(target, file_contents(transcript, kind, file), private=False)


def output_paths(
    files: Sequence[Path], folder: Path | None, suffix: str, names: Sequence[Path] = ()
) -> list[Path]:
    """In `folder`, or beside each file. `names` are the files' paths below the folders searched.

    A file's possible outputs follow from its own path, and never from its place in the list. It
    gets the shortest that no other file could get, or a longer one that an earlier run wrote.
    """
    choices = [
        _possible_outputs(file, folder / name if folder else file, suffix)
        for file, name in zip(files, names or [Path(file.name) for file in files], strict=True)
    ]
    # Some disks ignore letter case.
    claims = Counter(key for paths in set(choices) for key in {str(p).casefold() for p in paths})
    outputs = []
    for paths in choices:
        own = [path for path in paths if claims[str(path).casefold()] == 1] or [paths[-1]]
        outputs.append(next(filter(os.path.lexists, reversed(own)), own[0]))
    return outputs


def _possible_outputs(file: Path, place: Path, suffix: str) -> tuple[Path, ...]:
    """For day/talk.mp3: talk.srt, talk.mp3.srt, day - talk.mp3.srt, and one with a hash."""
    whole = Path(os.path.abspath(file))  # noqa: PTH100 (a link's own name counts)
    digest = hashlib.sha256(os.fsencode(whole)).hexdigest()[:8]
    stems = (
        place.stem,
        place.name,
        f"{whole.parent.name} - {place.name}",
        f"{place.name}.{digest}",
    )
    return tuple(place.parent / f"{stem}{suffix}" for stem in stems)


def first_free(path: Path, is_taken: Callable[[Path], bool]) -> Path:
    number, candidate = 1, path
    while is_taken(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem} ({number})")
    return candidate

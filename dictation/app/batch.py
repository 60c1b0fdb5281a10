"""Transcribing files, and naming what is written for them."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dictation.audio.files import SUFFIXES as RECORDING_SUFFIXES
from dictation.audio.files import read_file
from dictation.errors import DictationError, reason
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import language_mismatch, transcribe_blocks
from dictation.storage.files import write_atomically
from dictation.text.formats import file_contents
from dictation.transcript import SAMPLE_RATE, Floats, Transcript


@dataclass(frozen=True)
class FileTranscriber:
    recognizer: Recognizer
    vad: str
    finishing: Finishing
    track: int | None = None

    def transcribe(
        self,
        path: Path,
        on_notice: Callable[[str], object],
        on_progress: Callable[[float], object] = lambda _: None,
    ) -> Transcript:
        """`on_progress` is told each further stretch of seconds. It may raise to stop the work."""

        def blocks() -> Iterator[Floats]:
            for block in read_file(path, self.track, on_notice):
                yield block
                on_progress(len(block) / SAMPLE_RATE)

        transcript = transcribe_blocks(blocks(), self.recognizer, self.vad, self.finishing)
        if mismatch := language_mismatch(self.recognizer, path):
            on_notice(mismatch)
        return transcript


def is_folder(path: Path) -> bool:
    """What cannot even be looked at counts as a file, and fails when it is read."""
    with suppress(OSError):
        return path.is_dir()
    return False


def recordings_in(folder: Path) -> list[Path]:
    """The audio and video in it and below it, by name. Hidden files and folders are passed over."""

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


def output_paths(files: Sequence[Path], folder: Path | None, suffix: str) -> list[Path]:
    """In `folder`, or beside each file. No two are the same, even where case does not count."""
    short = [(folder or file.parent) / f"{file.stem}{suffix}" for file in files]
    uses = Counter(str(path).casefold() for path in short)
    taken: set[str] = set()
    paths = []
    for file, path in zip(files, short, strict=True):
        if uses[str(path).casefold()] > 1:
            path = path.with_name(file.name + suffix)
        paths.append(first_free(path, lambda each: str(each).casefold() in taken))
        taken.add(str(paths[-1]).casefold())
    return paths


def first_free(path: Path, is_taken: Callable[[Path], bool]) -> Path:
    number, candidate = 1, path
    while is_taken(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem} ({number})")
    return candidate

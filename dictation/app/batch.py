"""Transcribing files, and naming what is written for them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from dictation.audio.files import read_file
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import SAMPLE_RATE, Floats, Transcript


def transcribe_file(
    path: Path, recognizer: Recognizer, vad: str, on_progress: Callable[[float], object]
) -> Transcript:
    """`on_progress` is told each further stretch of seconds. It may raise to call the work off."""

    def blocks() -> Iterator[Floats]:
        for block in read_file(path):
            yield block
            on_progress(len(block) / SAMPLE_RATE)

    return transcribe_blocks(blocks(), recognizer, vad)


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

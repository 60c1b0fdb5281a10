"""The recordings in DICTATION_SPEECH, and how text is scored against them."""

import csv
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import soxr
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from dictation.transcript import SAMPLE_RATE, Floats

SPEECH_VARIABLE = "DICTATION_SPEECH"

normalise = EnglishTextNormalizer()


@dataclass(frozen=True)
class Clip:
    path: Path
    seconds: float
    language: str
    text: str

    @cached_property
    def audio(self) -> Floats:
        samples, rate = soundfile.read(self.path, dtype="float32")
        return np.asarray(
            samples if rate == SAMPLE_RATE else soxr.resample(samples, rate, SAMPLE_RATE)
        )


def speech_folder() -> Path:
    if not os.environ.get(SPEECH_VARIABLE):
        raise SystemExit(
            f"Set {SPEECH_VARIABLE} to the recordings; see docs/development/testing.md."
        )
    return Path(os.environ[SPEECH_VARIABLE])


def clips(folder: str, prefix: str = "") -> list[Clip]:
    root = speech_folder() / folder
    with (root / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        Clip(root / row["file"], float(row["seconds"]), row["language"], row["text"])
        for row in rows
        if row["file"].startswith(prefix)
    ]


def word_list(name: str) -> list[str]:
    return (speech_folder() / name).read_text(encoding="utf-8").split()


def word_error_rate(references: Iterable[str], texts: Iterable[str]) -> float:
    """In percent, over all the texts together, after Whisper's English normaliser."""
    return 100 * jiwer.wer(list(map(normalise, references)), list(map(normalise, texts)))


def mixed_error_rate(scored: Sequence[Clip], texts: Sequence[str]) -> float:
    """In percent, for any languages: by character in Chinese and Japanese, and else by word."""
    references = [_units(clip.text, clip.language) for clip in scored]
    heard = [_units(text, clip.language) for clip, text in zip(scored, texts, strict=True)]
    return 100 * jiwer.wer(references, heard)


def _units(text: str, language: str) -> str:
    if language == "en":
        return normalise(text)
    plain = BasicTextNormalizer()(text)
    return " ".join("".join(plain.split())) if language in ("zh", "ja") else plain

"""What recognition gives back. Times are seconds from the start of the input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000

Floats = NDArray[np.float32]

_CLOSE_NATS = 2.0


@dataclass(frozen=True, kw_only=True)
class Alternative:
    """Another reading of a word, or of it and the next ones."""

    text: str
    """Without the punctuation around it."""
    words: int = 1
    """How many words it would replace."""
    behind: float
    """By how many nats it lost, with any hotword bonus counted."""
    hotword: str | None = None
    """The listed term that it is."""

    @property
    def is_close(self) -> bool:
        return self.behind < _CLOSE_NATS


@dataclass(frozen=True, kw_only=True)
class Word:
    """A word with its punctuation."""

    text: str
    start: float
    end: float
    confidence: float
    """From 0 to 1: the model's own probability, without any hotword bonus."""
    hotword: str | None = None
    """The listed term that this word is, or is part of."""
    estimated: bool = True
    """Whether its times come from its place in the segment, and not from the model."""
    alternatives: tuple[Alternative, ...] = ()
    """What else was weighed here when hotwords were in play, best first."""


@dataclass(frozen=True, kw_only=True)
class Segment:
    """The speech between two pauses."""

    text: str
    start: float
    end: float
    language: str
    words: tuple[Word, ...]
    source: str = ""
    """Which input it came from, if captions had more than one."""


@dataclass(frozen=True, kw_only=True)
class Transcript:
    """A whole recording."""

    text: str
    language: str | None
    """None if the language was to be detected and nobody spoke."""
    segments: tuple[Segment, ...]

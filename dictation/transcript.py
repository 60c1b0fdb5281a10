"""What recognition gives back. Times are seconds from the start of the input."""

from dataclasses import dataclass, replace
from itertools import groupby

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
    speaker: str = ""
    """As for a segment. A live utterance can have words of several speakers."""


@dataclass(frozen=True, kw_only=True)
class Segment:
    """One speaker's speech between two pauses."""

    text: str
    start: float
    end: float
    language: str
    words: tuple[Word, ...]
    source: str = ""
    """Which input it came from, if captions had more than one."""
    speaker: str = ""
    """A name such as "Speaker 2". Empty unless speakers were asked for and there are several."""

    @property
    def label(self) -> str:
        """What a reader sees before it."""
        return self.speaker or self.source

    def spoken_by(self, speaker: str) -> "Segment":
        words = tuple(replace(word, speaker=speaker) for word in self.words)
        return replace(self, words=words, speaker=speaker)

    def turns(self) -> list["Segment"]:
        """A segment for each run of its words that have the same speaker."""
        runs = [tuple(run) for _, run in groupby(self.words, lambda word: word.speaker)]
        if len(runs) < 2:
            return [replace(self, speaker=runs[0][0].speaker) if runs else self]
        turns, place = [], 0
        for words in runs:
            first = place
            for word in words:
                place = max(place, self.text.find(word.text, place)) + len(word.text)
            turn = replace(
                self,
                text=self.text[first:place].strip(),
                start=self.start if words is runs[0] else words[0].start,
                end=self.end if words is runs[-1] else words[-1].end,
                words=words,
                speaker=words[0].speaker,
            )
            turns.append(turn)
        return turns


@dataclass(frozen=True, kw_only=True)
class Transcript:
    """A whole recording."""

    text: str
    language: str | None
    """None if the language was to be detected and nobody spoke."""
    segments: tuple[Segment, ...]

"""Finds who says each word of a recording."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.errors import DictationError
from dictation.speakers.clustering import FITTED, MOST_SPEAKERS, RecordingThresholds, Voice, cluster
from dictation.speakers.encoder import Encoder, Resemblyzer
from dictation.speakers.naming import EXPECTED, Known, numbered, remembered_names
from dictation.speakers.pieces import Piece, pieces_of
from dictation.transcript import SAMPLE_RATE, Floats, Segment, Word

AUTO = "auto"

_WORDS_AT_ONCE = 80
_AROUND = SAMPLE_RATE // 10
_HELD = 60 * SAMPLE_RATE  # where people talk at once, a segment starts before the last has ended


@dataclass(frozen=True)
class Speakers:
    """What is known beforehand of who speaks."""

    count: int | None = None
    known: Known = field(default_factory=dict)
    are_expected: bool = False
    """Whether the known voices are said to speak in it, so that less proof will do."""

    @classmethod
    def of(cls, asked: object) -> "Speakers":
        """From "auto" or a number, as a user gives it."""
        counts = {str(n): n for n in range(1, MOST_SPEAKERS + 1)} | {AUTO: None}
        if (text := str(asked).strip().lower()) not in counts:
            raise DictationError(
                f"“{asked}” is no number of speakers.", f"Use {AUTO}, or 1 to {MOST_SPEAKERS}."
            )
        return cls(counts[text])


class Diarizer:
    """For one recording. It keeps an embedding for each second of speech, and no sound."""

    def __init__(self, encoder: Encoder | None = None) -> None:
        self._encoder = encoder or Resemblyzer()
        self._segments: list[Segment] = []
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        """By source. No speaker is heard on two sources."""
        self._last: dict[str, Word] = {}

    def add(self, segment: Segment, sound: Utterance) -> None:
        """The next segment, with the sound that it was heard in."""
        self._segments.append(segment)
        self._embed(segment, segment.words, sound.audio, sound.start)

    def add_all(self, segments: Iterable[Segment], blocks: Iterable[Floats]) -> None:
        """With the whole recording's sound, of which only the last minute is held."""
        blocks, end = iter(blocks), 0
        held: deque[tuple[int, Floats]] = deque()
        for segment in segments:
            self._segments.append(segment)
            for first in range(0, len(segment.words), _WORDS_AT_ONCE):
                words = segment.words[first : first + _WORDS_AT_ONCE]
                since = round(words[0].start * SAMPLE_RATE) - _AROUND
                until = round(words[-1].end * SAMPLE_RATE) + _AROUND
                while end < until and (block := next(blocks, None)) is not None:
                    held.append((end, block))
                    end += len(block)
                    while len(held) > 1 and held[1][0] < since - _HELD:
                        held.popleft()
                parts = [block[max(0, since - at) : max(0, until - at)] for at, block in held]
                audio = np.concatenate([np.zeros(0, np.float32), *parts])
                self._embed(segment, words, audio, max(since, held[0][0] if held else 0))

    def voice(self) -> Voice | None:
        """The voice of all that was added, as if one person had said it."""
        pieces = [piece for each in self._pieces.values() for piece in each]
        return Voice.of(pieces) if pieces else None

    def labelled(
        self, speakers: Speakers, thresholds: RecordingThresholds = FITTED
    ) -> list[Segment]:
        """The segments as they were added, with a speaker for each word."""
        voices: list[Voice] = []
        labels: dict[str, Iterator[int]] = {}
        for source, pieces in self._pieces.items():
            found = cluster(pieces, speakers.count, thresholds)
            by_word = np.repeat(found + len(voices), [piece.words for piece in pieces])
            labels[source] = iter(by_word.tolist())
            voices += Voice.each_of(pieces, found)
        said = [list(islice(labels.get(s.source, ()), len(s.words))) for s in self._segments]
        starts = sorted(
            (word.start, label)
            for segment, own in zip(self._segments, said, strict=True)
            for word, label in zip(segment.words, own, strict=True)
        )
        names = remembered_names(
            voices, speakers.known, **EXPECTED if speakers.are_expected else {}
        )
        free = (name for name in map(numbered, count(1)) if name not in names)
        for label in dict.fromkeys(label for _, label in starts) if len(voices) > 1 else ():
            names[label] = names[label] or next(free)

        def with_speakers(segment: Segment, own: list[int]) -> Segment:
            pairs = zip(segment.words, own, strict=True)
            return replace(segment, words=tuple(replace(w, speaker=names[n]) for w, n in pairs))

        return list(map(with_speakers, self._segments, said))

    def _embed(self, segment: Segment, words: tuple[Word, ...], audio: Floats, start: int) -> None:
        if words:
            before, self._last[segment.source] = self._last.get(segment.source), words[-1]
            self._pieces[segment.source] += pieces_of(
                words, before, segment.language, audio, start, self._encoder
            )

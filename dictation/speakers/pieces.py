"""Cuts words into pieces of about a second, each of which is taken to have one speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from dictation.speakers.encoder import Encoder
from dictation.text.sentences import ends_sentence
from dictation.transcript import SAMPLE_RATE, Floats, Word

_LONGEST_S = 1.6
_LONG_PAUSE_S, _PAUSE_S = 1.0, 0.15
_CLAUSE_MARKS = (*",;:…–—，、；：،", "...")
_MARGIN_S = 0.04
_WORD_S, _LETTER_S = 0.25, 0.06


class Break(IntEnum):
    """What lies between two words. Speakers seldom change in the middle of a clause."""

    SENTENCE = 0
    CLAUSE = 1
    WORD = 2


@dataclass(frozen=True, eq=False, slots=True)
class Piece:
    words: int
    seconds: float
    embedding: Floats
    before: Break


def break_between(before: Word | None, after: Word, language: str) -> Break:
    if before is None or (pause_s := after.start - before.end) >= _LONG_PAUSE_S:
        return Break.SENTENCE
    if ends_sentence(before.text, after.text, language):
        return Break.SENTENCE
    return (
        Break.CLAUSE if pause_s >= _PAUSE_S or before.text.endswith(_CLAUSE_MARKS) else Break.WORD
    )


def pieces_of(
    words: Sequence[Word],
    before: Word | None,
    language: str,
    audio: Floats,
    start: int,
    encoder: Encoder,
) -> list[Piece]:
    """`before` is the word that came before these, and `audio` begins at the sample `start`."""
    if not words:
        return []
    breaks = [break_between(a, b, language) for a, b in zip([before, *words], words, strict=False)]
    starts = [n for n, kind in enumerate(breaks) if n == 0 or kind is Break.SENTENCE]
    runs = [run for a, b in pairwise([*starts, len(words)]) for run in _cut(words, breaks, a, b)]

    def sample_at(seconds: float) -> int:
        return max(0, round(seconds * SAMPLE_RATE) - start)

    sounds = [
        audio[sample_at(words[a].start - _MARGIN_S) : sample_at(_end_s(words[b - 1]) + _MARGIN_S)]
        for a, b in runs
    ]
    return [
        Piece(b - a, min(max(len(sound) / SAMPLE_RATE, _MARGIN_S), _LONGEST_S), vector, breaks[a])
        for (a, b), sound, vector in zip(runs, sounds, encoder(sounds), strict=True)
    ]


def _end_s(word: Word) -> float:
    """To a model, a word lasts until the next that it has heard, which may be another's."""
    return min(word.end, word.start + _WORD_S + _LETTER_S * len(word.text))


def _cut(
    words: Sequence[Word], breaks: Sequence[Break], first: int, end: int
) -> Iterator[tuple[int, int]]:
    """Split at the best break near the middle, until each piece is short enough."""
    start_s, end_s = words[first].start, words[end - 1].end
    if end - first == 1 or end_s - start_s <= _LONGEST_S:
        yield first, end
        return
    middle_s = (start_s + end_s) / 2

    def cost(n: int) -> float:
        return breaks[n] + 3 * abs(words[n].start - middle_s) / (end_s - start_s)

    cut = min(range(first + 1, end), key=cost)
    yield from _cut(words, breaks, first, cut)
    yield from _cut(words, breaks, cut, end)

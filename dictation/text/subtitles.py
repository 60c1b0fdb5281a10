"""Cuts timed words into subtitle cues."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wcwidth import wcwidth

from dictation.letters import is_unspaced
from dictation.text.chunks import Chunk, chunks_of
from dictation.text.sentences import ends_sentence, stays_with_next
from dictation.transcript import Segment

LINE_WIDTH = 42
LONGEST_S = 7.0
_SHORTEST_S = 1.0
_LINGER_S = 0.3
_SPLITS_NAME = 100  # the cost of a break that is taken only if nothing else fits
# English, but harmless elsewhere: a break is good before the first, and bad after the second.
_OPENING = re.compile("and|but|or|because|which|who|that|when|while|if|so")
_BINDING = re.compile("an?|the|of|to|in|on|at|for|with|my|your|his|her|its|our|their|i")


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: tuple[str, ...]


def width(text: str) -> int:
    """Chinese, Japanese and Korean characters take the room of two, and accents none."""
    return sum(max(0, wcwidth(character)) for character in text)


def cues_of(segments: Iterable[Segment]) -> list[Cue]:
    """In order, and never overlapping: of two people who talk at once, the later one waits."""
    cues = sorted((cue for segment in segments for cue in _cues(segment)), key=lambda c: c.start)
    shown: list[Cue] = []
    for cue in cues:
        if shown:
            last = shown[-1]
            start = max(cue.start, min(last.end, last.start + _SHORTEST_S), last.start + 0.01)
            cue = replace(cue, start=start)
        shown.append(cue)
    next_starts = [*(cue.start for cue in shown[1:]), math.inf]
    return [_lingering(cue, until) for cue, until in zip(shown, next_starts, strict=False)]


def _lingering(cue: Cue, until: float) -> Cue:
    wanted = max(cue.end + _LINGER_S, cue.start + _SHORTEST_S)
    start = round(cue.start, 3)
    return replace(cue, start=start, end=round(min(wanted, until, start + LONGEST_S), 3))


def _cues(segment: Segment) -> list[Cue]:
    """The cheapest way to cut it, where each cue and each awkward break has a cost."""
    words = [piece for word in chunks_of(segment) for piece in _fitting(word)]
    if segment.source and words:
        words[0] = words[0]._replace(text=f"{segment.source}: {words[0].text}")
        words[:1] = _fitting(words[0])
    costs = [0.0, *(_break_cost(*pair, segment.language) for pair in pairwise(words))]
    ends = [ends_sentence(a.text, b.text, segment.language) for a, b in pairwise(words)]
    best: list[tuple[float, list[Cue]]] = [(0.0, [])]
    for end in range(1, len(words) + 1):
        options = []
        for start in reversed(range(end)):
            laid_out = _lines(words[start:end], costs[start:end])
            if laid_out is None or (
                end - start > 1 and words[end - 1].end - words[start].start > LONGEST_S
            ):
                break
            cost, lines = laid_out
            cost += 3 + 2 * costs[start] + 2 * sum(ends[start : end - 1])
            cost += 4 * max(0, _SHORTEST_S - (words[end - 1].end - words[start].start))
            cue = Cue(words[start].start, words[end - 1].end, lines)
            options.append((best[start][0] + cost, [*best[start][1], cue]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _fitting(word: Chunk) -> Iterator[Chunk]:
    """A word that is longer than a line, in pieces."""
    text = word.text
    while text:
        size = min(len(text), LINE_WIDTH)
        while width(text[:size]) > LINE_WIDTH:
            size -= 1
        yield word._replace(text=text[:size])
        word, text = word._replace(gap=""), text[size:]


def _lines(words: Sequence[Chunk], costs: Sequence[float]) -> tuple[float, tuple[str, ...]] | None:
    """The best one or two lines, with their cost; None if the words do not fit.

    `costs` are those of a break before each word.
    """
    whole = _joined(words)
    if width(whole) <= LINE_WIDTH:
        return 0, (whole,)
    options = []
    for cut in range(1, len(words)):
        lines = (_joined(words[:cut]), _joined(words[cut:]))
        upper, lower = map(width, lines)
        if max(upper, lower) <= LINE_WIDTH:
            options.append((costs[cut] / 2 + abs(upper - lower) / 20, lines))
    return min(options, default=None)


def _joined(words: Sequence[Chunk]) -> str:
    return "".join(word.gap + word.text for word in words).lstrip()


def _break_cost(before: Chunk, after: Chunk, language: str) -> float:
    is_one_word = not (after.gap or is_unspaced(before.text[-1]) or is_unspaced(after.text[0]))
    if is_one_word or stays_with_next(before.text, after.text, language):
        return _SPLITS_NAME
    last = before.text.rstrip('"”’)»」』')[-1:]
    if ends_sentence(before.text, after.text, language) or after.start - before.end > 0.5:
        return 0
    if last in ",;:…–—，、；：،":
        return 1
    if _BINDING.fullmatch(before.text.lower()):
        return 6
    return 2.5 if _OPENING.fullmatch(after.text.lower()) else 4

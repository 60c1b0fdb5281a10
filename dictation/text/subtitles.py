"""Cuts timed words into subtitle cues."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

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
# A break is good before an _OPENING word and bad after a _BINDING one. Harmless if not English.
_OPENING = re.compile("and|but|or|because|which|who|that|when|while|if|so")
_BINDING = re.compile("an?|the|of|to|in|on|at|for|with|my|your|his|her|its|our|their|i")


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: tuple[str, ...]
    speaker: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def width(text: str) -> int:
    """Chinese, Japanese and Korean characters take the room of two, and accents none."""
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(max(0, wcwidth(character)) for character in text)


def cues_of(segments: Iterable[Segment]) -> list[Cue]:
    """The cues, in order and never overlapping. If two people talk at once, the later waits."""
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
    """Cut the segment at the least cost, where each cue and each awkward break costs something."""
    words = [piece for word in chunks_of(segment) for piece in _fitting(word)]
    if segment.source and words:
        words[0] = words[0]._replace(text=f"{segment.source}: {words[0].text}")
        words[:1] = _fitting(words[0])
    ends = [ends_sentence(a.text, b.text, segment.language) for a, b in pairwise(words)]
    costs = [0.0]  # of a break before each word
    for pair, is_end in zip(pairwise(words), ends, strict=True):
        costs.append(_break_cost(*pair, is_end, segment.language))
    sentences = [0, *accumulate(ends)]
    # Where each word would end and start, were they all on one line.
    rights = list(accumulate(len(word.gap) + width(word.text) for word in words))
    lefts = [right - width(word.text) for right, word in zip(rights, words, strict=True)]

    def second_line(first: int, last: int) -> tuple[float, int]:
        """The cost of the best break among these words, and the word after it."""
        choice, cut = (math.inf, first), last
        while cut > first and (lower := rights[last] - lefts[cut]) <= LINE_WIDTH:
            if (upper := rights[cut - 1] - lefts[first]) <= LINE_WIDTH:
                choice = min(choice, (costs[cut] / 2 + abs(upper - lower) / 20, cut))
            cut -= 1
        return choice

    # For each count of words: their least cost, and where their last cue and its last line begin.
    best = [(0.0, 0, 0)]
    for last, word in enumerate(words):
        least = (math.inf, last, last)
        for first in range(last, -1, -1):
            length_s, length = word.end - words[first].start, rights[last] - lefts[first]
            if length > 2 * LINE_WIDTH + 1 or (length_s > LONGEST_S and first < last):
                break
            cost = best[first][0] + 3 + 2 * (costs[first] + sentences[last] - sentences[first])
            if cost < least[0]:
                more, cut = second_line(first, last) if length > LINE_WIDTH else (0, first)
                cost += more + 4 * max(0, _SHORTEST_S - length_s)
                least = (cost, first, cut) if cost < least[0] else least
        best.append(least)
    cues, end = [], len(words)
    while end:
        _, first, cut = best[end]
        lines = tuple(_joined(line) for line in (words[first:cut], words[cut:end]) if line)
        cues.append(Cue(words[first].start, words[end - 1].end, lines, segment.speaker))
        end = first
    return cues[::-1]


def _fitting(word: Chunk) -> Iterator[Chunk]:
    """Split a word that is longer than a line."""
    text, gap = word.text, word.gap
    while text:
        size = min(len(text), LINE_WIDTH)
        while width(text[:size]) > LINE_WIDTH:
            size -= 1
        yield Chunk(text[:size], word.start, word.end, gap)
        text, gap = text[size:], ""


def _joined(words: Sequence[Chunk]) -> str:
    return "".join(word.gap + word.text for word in words).lstrip()


def _break_cost(before: Chunk, after: Chunk, is_sentence_end: bool, language: str) -> float:
    is_one_word = not (after.gap or is_unspaced(before.text[-1]) or is_unspaced(after.text[0]))
    if is_one_word or stays_with_next(before.text, after.text, language):
        return _SPLITS_NAME
    last = before.text.rstrip('"”’)»」』')[-1:]
    if is_sentence_end or after.start - before.end > 0.5:
        return 0
    if last in ",;:…–—，、；：،":
        return 1
    if _BINDING.fullmatch(before.text.lower()):
        return 6
    return 2.5 if _OPENING.fullmatch(after.text.lower()) else 4

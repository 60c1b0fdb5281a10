"""Finds the speech for which a reading has no words."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.transcript import SAMPLE_RATE

Span = tuple[float, float]
"""In seconds from the start of an utterance."""

# The sound around its own time that a token accounts for.
_BEFORE_S, _AFTER_S = 0.2, 0.4
# A digit or a sign can stand for two words, such as "seven hundred".
_FIGURE, _FIGURE_S = re.compile(r"[\d$€£%]"), 0.7


def gaps_after(
    known: int, timed: Hypothesis, table: TokenTable, utterance: Utterance, least_s: float
) -> list[Span]:
    """The stretches that `wordless` finds after the first `known` tokens."""
    since_s = max(_sounded_times(timed.until(known), table), default=-math.inf)
    later = sorted(each for each in _sounded_times(timed.since(known), table) if each > since_s)
    return wordless(utterance, later, least_s, since_s)


def _sounded_times(timed: Hypothesis, table: TokenTable) -> Iterator[float]:
    """Punctuation has no sound. A number's tokens come all at once, but it takes long to say."""
    edges = sorted({0, *table.word_starts(timed.tokens), len(timed.tokens)})
    for start, end in pairwise(edges):
        word = timed.until(end).since(start)
        times_s = [
            t for t, each in zip(word.times_s, word.tokens, strict=True) if table.letters([each])
        ]
        yield from times_s
        if times_s and (figures := len(_FIGURE.findall(table.text(word.tokens)))):
            steps = np.arange(0, _FIGURE_S * figures, _AFTER_S)
            yield from (*(times_s[0] + steps), *(times_s[-1] - steps))


def wordless(
    utterance: Utterance, times_s: Sequence[float], least_s: float, since_s: float = -math.inf
) -> list[Span]:
    """The stretches with `least_s` of speech far from every token, after the one at `since_s`."""
    frame_s = utterance.frame_samples / SAMPLE_RATE
    speech = utterance.speech_frames() * frame_s
    gaps = []
    for before, after in pairwise([since_s, *times_s, math.inf]):
        if after - before >= _AFTER_S + least_s + _BEFORE_S:
            inside = speech[(speech >= before + _AFTER_S) & (speech < after - _BEFORE_S)]
            if len(inside) * frame_s >= least_s:
                gaps.append((float(inside[0]), float(inside[-1]) + frame_s))
    return gaps

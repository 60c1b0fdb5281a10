"""Finds the speech for which a reading has no words."""

import math
from collections.abc import Sequence
from itertools import pairwise

from dictation.audio.utterance import Utterance
from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.transcript import SAMPLE_RATE

Span = tuple[float, float]
"""In seconds from the start of an utterance."""

# The sound around its own time that a token accounts for.
_BEFORE_S, _AFTER_S = 0.2, 0.4


def gaps_after(
    known: int, timed: Hypothesis, table: TokenTable, utterance: Utterance, least_s: float
) -> list[Span]:
    """The stretches that `wordless` finds after the first `known` tokens."""
    earlier, later = (
        [
            time_s
            for token, time_s in zip(part.tokens, part.times_s, strict=True)
            if table.letters([token])  # punctuation has no sound
        ]
        for part in (timed.until(known), timed.since(known))
    )
    return wordless(utterance, later, least_s, max(earlier, default=-math.inf))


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

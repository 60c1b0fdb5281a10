"""Finds the speech for which a reading has no words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.transcript import SAMPLE_RATE

Span = tuple[float, float]

# The sound around its own time that a token accounts for.
_BEFORE_S, _AFTER_S = 0.2, 0.4
_LEAST_SPEECH_S = 0.4


def wordless_speech(utterance: Utterance, times_s: Sequence[float], after_s: float) -> list[Span]:
    """The stretches of speech that lie far from every token. All times are within the utterance.

    `after_s` is the time of the last token before those, or -inf.
    """
    frame_s = utterance.frame_samples / SAMPLE_RATE
    speech = utterance.speech_frames() * frame_s
    # With no token at all, even one short word is missing.
    least_s = _LEAST_SPEECH_S if times_s or after_s > -np.inf else frame_s
    gaps = []
    for before, after in pairwise([after_s, *times_s, np.inf]):
        if after - before >= _AFTER_S + least_s + _BEFORE_S:
            inside = speech[(speech >= before + _AFTER_S) & (speech < after - _BEFORE_S)]
            if len(inside) * frame_s >= least_s:
                gaps.append((float(inside[0]), float(inside[-1]) + frame_s))
    return gaps

"""Gives words their times, which always lie where there is a voice."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.text.words import Letter, Span
from dictation.transcript import SAMPLE_RATE

# A gap shorter than this may lie inside a word.
_PAUSE_S = 0.12


class Timing:
    """`boundaries` are the model's times around each token, from the start of the utterance."""

    def __init__(self, utterance: Utterance, boundaries: Sequence[float] | None) -> None:
        self._offset = utterance.start / SAMPLE_RATE
        self._frame_s = utterance.frame_samples / SAMPLE_RATE
        self._boundaries = boundaries
        frames = utterance.speech_frames()
        frames = frames if len(frames) else np.zeros(1, np.intp)
        self._voiced, self._power = frames * self._frame_s, utterance.frame_power()[frames]

    def place(self, letters: list[Letter], first_share: float, last_share: float) -> Span:
        if self._boundaries is None:
            start, end = self._after(first_share), self._after(last_share)
        else:
            # Punctuation stands for the pause that follows.
            sounded = [letter for letter in letters if letter.character.isalnum()] or letters
            start = self._boundaries[sounded[0].first_token]
            end = self._boundaries[sounded[-1].last_token + 1]
        start, end = self._loudest_stretch(start, end)
        return self._offset + start, self._offset + end

    def _after(self, share: float) -> float:
        """When that share of the voice has passed."""
        passed = share * len(self._voiced)
        frame = min(int(passed), len(self._voiced) - 1)
        return float(self._voiced[frame] + (passed - frame) * self._frame_s)

    def _loudest_stretch(self, start: float, end: float) -> Span:
        voiced = self._voiced
        within = (voiced + self._frame_s > start) & (voiced < end)
        inside, power = voiced[within], self._power[within]
        if not len(inside):
            start, end = np.clip((start, end), voiced[0], voiced[-1] + self._frame_s)
            return float(start), float(end)
        cuts = [0, *(np.flatnonzero(np.diff(inside) > _PAUSE_S) + 1), len(inside)]
        first, last = max(pairwise(cuts), key=lambda run: power[slice(*run)].sum())
        return max(start, float(inside[first])), min(end, float(inside[last - 1]) + self._frame_s)

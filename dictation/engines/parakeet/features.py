"""Parakeet's log-mel front end."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictation.audio.mel import mel_energies
from dictation.engines.parakeet.checkpoint import MEL_BINS
from dictation.transcript import Floats

HOP = 160
_FFT = 512
_WINDOW = np.pad(np.hanning(400), 56).astype(np.float32)
_PRE_EMPHASIS = np.float32(0.97)
_FLOOR = np.float32(2**-24)
# The last steps reach past the end of the sound, so they change when more comes.
_OPEN_STEPS = 2


class Features:
    """Of one utterance as it grows. Only the new sound is transformed."""

    def __init__(self) -> None:
        self._levels = np.zeros((0, MEL_BINS), np.float32)

    def of(self, audio: Floats) -> Floats:
        """[steps, bins], with each bin normalised over the whole sound."""
        audio = np.pad(audio, (0, max(0, 2 * HOP - len(audio))))  # a deviation takes two steps
        steps = len(audio) // HOP
        known = max(0, min(len(self._levels), steps) - _OPEN_STEPS)
        emphasised = np.append(audio[:1], audio[1:] - _PRE_EMPHASIS * audio[:-1])
        frames = sliding_window_view(np.pad(emphasised, _FFT // 2), _FFT)[::HOP][known:steps]
        new = np.log(mel_energies(frames * _WINDOW, MEL_BINS) + _FLOOR)
        levels = self._levels = np.concatenate([self._levels[:known], new])
        centred = levels - levels.mean(axis=0)
        deviation = np.sqrt(np.einsum("sb,sb->b", centred, centred) / (steps - 1))
        return np.asarray(centred / (deviation + 1e-5), np.float32)

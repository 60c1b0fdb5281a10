"""Whisper's log-mel front end, and the thinning of its 30-second window."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from dictation.audio.mel import mel_energies
from dictation.transcript import SAMPLE_RATE, Floats

_FFT = 400
_HOP = 160
FRAMES_PER_POSITION = 2
SAMPLES_PER_POSITION = _HOP * FRAMES_PER_POSITION  # 20 ms
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)

_WHOLE_PADDING = SAMPLE_RATE // SAMPLES_PER_POSITION  # 1 s


@dataclass(frozen=True)
class Window:
    """The encoder positions that are computed."""

    positions: NDArray[np.int64]
    log_weights: Floats
    """Added to attention scores, so that a position stands for those left out around it."""


def full_window(size: int) -> Window:
    return Window(np.arange(size), np.zeros(size, np.float32))


def thinned_window(samples: int, size: int, stride: int) -> Window:
    """The speech and a second of padding, then every `stride`th position up to the last.

    Whisper loops if its padding is cut off, but a weighted sample of it serves as well.
    """
    whole = min(size, samples // SAMPLES_PER_POSITION + _WHOLE_PADDING)
    sampled = np.arange(size - 1, whole, -stride)[::-1]
    positions = np.concatenate([np.arange(whole), sampled])
    log_weights = np.zeros(len(positions), np.float32)
    log_weights[whole:-1] = math.log(stride)
    return Window(positions, log_weights)


def scaled(levels: Floats, loudest: float) -> Floats:
    return np.ascontiguousarray((np.maximum(levels, loudest - 8).T + 4) / 4, np.float32)


def log_energies(audio: Floats, bins: int, frames: int) -> Floats:
    """[frames, bins]. Only frames with sound are transformed."""
    heard = min(frames, (len(audio) + _FFT // 2) // _HOP + 1)
    padded = np.pad(audio[: frames * _HOP], (0, max(0, min(2 * _FFT, frames * _HOP - len(audio)))))
    windows = sliding_window_view(np.pad(padded, _FFT // 2, "reflect"), _FFT)[::_HOP][:heard]
    energy = np.zeros((frames, bins), np.float32)
    energy[:heard] = mel_energies(windows * _HANN, bins)
    return np.log10(np.maximum(energy, 1e-10))

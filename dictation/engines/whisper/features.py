"""Whisper's log-mel front end, and the thinning of its 30-second window."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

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
    spectrum = np.fft.rfft(windows * _HANN)
    power = spectrum.real**2 + spectrum.imag**2
    # Summed sparsely: a matrix product would wake BLAS threads that spin against the model's.
    fft_bins, weights, starts = _mel_filters(bins)
    energy = np.zeros((frames, bins), np.float32)
    energy[:heard] = np.add.reduceat(power[:, fft_bins] * weights, starts, axis=1)
    return np.log10(np.maximum(energy, 1e-10))


@cache
def _mel_filters(bins: int) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
    """Slaney's triangles of equal area: their FFT bins, weights, and where each one starts."""
    # The scale is linear up to 1 kHz, which is mel 15, and rises by 6.4 times every 27 mels after.
    growth = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(SAMPLE_RATE / 2 / 1000) / growth, bins + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * growth))
    hertz = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE)
    triangles = np.array(
        [
            np.interp(hertz, (low, middle, high), (0, 2 / (high - low), 0))
            for low, middle, high in sliding_window_view(corners, 3)
        ],
        np.float32,
    )
    filters, fft_bins = np.nonzero(triangles)
    return fft_bins, triangles[filters, fft_bins], np.searchsorted(filters, np.arange(bins))

"""The mel filters that Whisper, Parakeet and the voice encoder share."""

import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from dictation.transcript import SAMPLE_RATE, Floats


def mel_energies(frames: Floats, bins: int) -> Floats:
    """[frames, bins], from [frames, samples] that are windowed already."""
    spectrum = np.fft.rfft(frames)
    power = spectrum.real**2 + spectrum.imag**2
    # Summed sparsely: a matrix product would wake BLAS threads that spin against the model's.
    fft_bins, weights, starts = _filters(bins, frames.shape[1])
    return np.asarray(np.add.reduceat(power[:, fft_bins] * weights, starts, axis=1), np.float32)


@cache
def _filters(bins: int, samples: int) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
    """Slaney's triangles of equal area: their FFT bins, weights, and where each one starts."""
    # The scale is linear up to 1 kHz, which is mel 15, and rises by 6.4 times every 27 mels after.
    growth = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(SAMPLE_RATE / 2 / 1000) / growth, bins + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * growth))
    hertz = np.fft.rfftfreq(samples, 1 / SAMPLE_RATE)
    triangles = np.array(
        [
            np.interp(hertz, (low, middle, high), (0, 2 / (high - low), 0))
            for low, middle, high in sliding_window_view(corners, 3)
        ],
        np.float32,
    )
    filters, fft_bins = np.nonzero(triangles)
    return fft_bins, triangles[filters, fft_bins], np.searchsorted(filters, np.arange(bins))

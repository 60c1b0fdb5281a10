"""Takes low rumble out of what the voice detectors hear, or they would miss whole sentences."""

from collections import deque

import numpy as np

from dictation.transcript import SAMPLE_RATE, Floats

# A voice is known well enough by what lies above this.
_CUTOFF_HZ = 220
_TAPS = 257
# It is rumble if for a second the sound below the cutoff never falls to -46 dB, nor far below
# the rest. In speech it does so between the vowels.
_LOUD_POWER, _LOUD_SHARE = 0.005**2, 0.3
_LASTING_FRAMES, _FEWEST_FRAMES = 32, 8
_REMEMBERED_SPECTRA = 96
# The 30th percentile of the power of steady noise is 0.36 of its mean. Twice the mean is removed.
_NOISE_PERCENTILE, _NOISE_FACTOR = 30, 2 / 0.36
_LEAST_GAIN = 0.1


class RumbleFilter:
    """For one stream of frames. They pass unchanged unless there is rumble."""

    def __init__(self, frame_samples: int) -> None:
        self.has_filtered = False
        offsets = np.arange(_TAPS) - _TAPS // 2
        low = np.sinc(2 * _CUTOFF_HZ / SAMPLE_RATE * offsets) * np.hamming(_TAPS)
        self._low_pass = (low / low.sum()).astype(np.float32)
        self._unfiltered = np.zeros(_TAPS - 1, np.float32)
        self._powers: deque[tuple[float, float]] = deque(maxlen=_LASTING_FRAMES)
        self._window = np.sqrt(np.hanning(frame_samples + 1)[:-1])
        self._spectra: deque[Floats] = deque(maxlen=_REMEMBERED_SPECTRA)
        self._last_half: Floats = np.zeros(frame_samples // 2, np.float32)
        self._overlap = np.zeros(frame_samples // 2)

    def __call__(self, frame: Floats) -> Floats:
        samples = np.concatenate([self._unfiltered, frame])
        self._unfiltered = samples[len(frame) :]
        low = np.convolve(samples, self._low_pass, "valid")
        high = samples[_TAPS // 2 :][: len(frame)] - low
        self._powers.append((float(low.var()), float(high.var())))
        lows, highs = zip(*self._powers, strict=True)
        least = max(_LOUD_POWER, _LOUD_SHARE * sum(highs) / len(highs))
        if len(lows) < _FEWEST_FRAMES or min(lows) < least:
            self._spectra.clear()
            return frame
        self.has_filtered = True
        return np.concatenate([self._without_steady_noise(half) for half in np.split(high, 2)])

    def _without_steady_noise(self, half: Floats) -> Floats:
        """Spectral subtraction, for the part of loud rumble that reaches up among the vowels."""
        spectrum = np.fft.rfft(np.concatenate([self._last_half, half]) * self._window)
        self._spectra.append(np.abs(spectrum).astype(np.float32) ** 2)
        powers = np.array(self._spectra)
        rank = len(powers) * _NOISE_PERCENTILE // 100
        noise = _NOISE_FACTOR * np.partition(powers, rank, axis=0)[rank]
        gain = np.maximum(_LEAST_GAIN, 1 - noise / (powers[-3:].mean(axis=0) + 1e-12))
        first, second = np.split(np.fft.irfft(spectrum * gain) * self._window, 2)
        cleaned, self._overlap, self._last_half = self._overlap + first, second, half
        return np.asarray(cleaned, np.float32)

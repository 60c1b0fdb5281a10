"""Measures an utterance for the guards, whichever detector cut it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictation.audio.detectors import Silero
from dictation.decoding.guards import CLEAR_PEAK, Voicing
from dictation.transcript import SAMPLE_RATE, Floats

_SUSTAINED_FRAMES = round(1.0 * SAMPLE_RATE / Silero.frame_samples)
_SYLLABLE_FRAMES = 4
_PITCH_WINDOW = np.hanning(640)
_PITCH_HOP = 160
_PITCH_LAGS = slice(SAMPLE_RATE // 450, SAMPLE_RATE // 60)


def measure_voicing(audio: Floats) -> Voicing:
    size = Silero.frame_samples
    audio = np.pad(audio, (0, -len(audio) % size + _SYLLABLE_FRAMES * size))
    detector = Silero()
    recent = [0.0] * _SYLLABLE_FRAMES
    voiced = 0
    peak = 0.0
    heard = 0
    for frame in audio.reshape(-1, size):
        recent = [*recent[1:], detector(frame)]
        voiced += recent[-1] >= 0.5
        peak = max(peak, sum(recent) / _SYLLABLE_FRAMES)
        heard += size
        if voiced >= _SUSTAINED_FRAMES and peak >= CLEAR_PEAK:
            break
    has_rumble = detector.rumble_filter.has_filtered
    return Voicing(voiced >= _SUSTAINED_FRAMES, peak, _periodicity(audio[:heard]), has_rumble)


def _periodicity(audio: Floats) -> float:
    """The share of the energy that repeats at the pitch of a voice."""
    frames = sliding_window_view(audio, len(_PITCH_WINDOW))[::_PITCH_HOP]
    frames = (frames - frames.mean(axis=1, keepdims=True)) * _PITCH_WINDOW
    # Dividing by the window's own autocorrelation undoes its fading at long lags.
    window = _autocorrelation(_PITCH_WINDOW.astype(np.float32))
    correlation = _autocorrelation(frames.astype(np.float32))
    repeating = (correlation[:, _PITCH_LAGS] * (window[0] / window[_PITCH_LAGS])).max(axis=1)
    return float(repeating.sum() / (correlation[:, 0].sum() + 1e-12))


def _autocorrelation(frames: Floats) -> Floats:
    return np.asarray(np.fft.irfft(np.abs(np.fft.rfft(frames, 1024)) ** 2), np.float32)

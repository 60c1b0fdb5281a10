"""Turns up the quiet stretches of a recording, in which the voice detector would miss speech."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from dictation.transcript import SAMPLE_RATE, Floats

_FRAME = SAMPLE_RATE // 10
# In frames, to each side. It outlasts the pause that ends an utterance, which so keeps one gain.
_REACH = 15
# Levels are the RMS of a frame, where full scale is 1.
_SPEECH_LEVEL = 0.05
_MOST_BACKGROUND_LEVEL = 0.003
_MOST_GAIN = 300.0


def levelled(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """The same samples in other blocks. Speech at a usual level passes unchanged."""
    levels: deque[float] = deque(maxlen=2 * _REACH + 1)
    waiting: deque[Floats] = deque()
    last_gain = None

    def release() -> Floats:
        nonlocal last_gain
        frame, gain = waiting.popleft(), _gain(min(levels), max(levels))
        ramp = np.linspace(last_gain or gain, gain, len(frame), dtype=np.float32)
        last_gain = gain
        return frame * ramp

    for frame in _frames(blocks):
        levels.append(float(frame.std()))
        waiting.append(frame)
        if len(waiting) > _REACH:
            yield release()
    while waiting:
        yield release()


def _gain(background: float, loudest: float) -> float:
    if loudest > 1:  # floats on the scale of integers
        return 1 / (4 * loudest)
    for_speech = _SPEECH_LEVEL / max(loudest, _SPEECH_LEVEL / _MOST_GAIN)
    # Steady noise stays quiet, or a detector would take it for a voice.
    for_background = _MOST_BACKGROUND_LEVEL / max(background, 1e-9)
    return max(1.0, min(for_speech, for_background))


def _frames(blocks: Iterable[Floats]) -> Iterator[Floats]:
    rest = np.zeros(0, np.float32)
    for block in blocks:
        samples = np.concatenate([rest, block])
        whole = len(samples) - len(samples) % _FRAME
        yield from samples[:whole].reshape(-1, _FRAME)
        rest = samples[whole:]
    if len(rest):
        yield rest

"""Changes the speed of speech and keeps its pitch, by overlapping similar waveforms (WSOLA)."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from dictation.transcript import SAMPLE_RATE, Floats

_HOP = SAMPLE_RATE * 20 // 1000
_LEEWAY = SAMPLE_RATE * 8 // 1000  # both ways together cover a period of the lowest voice
_FADE_IN = (np.sin(np.linspace(0, np.pi / 2, _HOP)) ** 2).astype(np.float32)


def stretched(
    read: Callable[[int, int], Floats], start: int, speed: float
) -> Iterator[tuple[int, Floats]]:
    """Short blocks from sample `start` on, each with the place that it comes from.

    `read` gives the samples between two places, and fewer at the end of the sound.
    """
    sequel = np.zeros(_HOP, np.float32)  # what follows the last block in the recording
    leeway = 0 if speed == 1 else _LEEWAY
    for step in count():
        place = start + round(step * _HOP * speed)
        first = max(0, place - leeway)
        near = read(first, place + leeway + 2 * _HOP)
        if first + len(near) <= place:
            return
        near = np.pad(near, (0, 2 * (leeway + _HOP) - len(near)))
        best = int(np.correlate(near[:-_HOP], sequel).argmax())
        yield place, sequel + _FADE_IN * (near[best : best + _HOP] - sequel)
        sequel = near[best + _HOP : best + 2 * _HOP]

"""Tells by loudness alone when a voice has died away, which a detector takes longer to admit."""

import numpy as np

from dictation.transcript import Floats

# As shares of the speech's power: 20 and 35 dB down.
_FADED = 0.01
_INAUDIBLE = 0.0003
# A soft sound that is this much stronger than the lull before it is a new one, like a final "t".
_RISE = 4.0
_LULL_FRAMES = 3


def is_sounding(power: Floats) -> bool:
    """Whether the last frame may add to the words. `power` has every frame of the utterance."""
    room, speech = np.sort(power)[[len(power) // 10, len(power) * 9 // 10]]
    lull = power[-1 - _LULL_FRAMES :].min()
    rises = power[-1] > max(_INAUDIBLE * speech, _RISE * room, _RISE * lull)
    return bool(power[-1] > _FADED * speech or rises)

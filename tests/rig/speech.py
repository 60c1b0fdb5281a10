"""Speech for tests that go around the microphone."""

import numpy as np

from dictation.audio.utterance import Utterance


def utterance(audio):
    return Utterance(0, audio, np.ones(len(audio) // 512, np.float32), 512)


def probabilities(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Samples:
    """A live source that gives its sound at once, and may then fail."""

    can_wait = True
    may_be_silent = False

    def __init__(self, audio, then=None):
        self._audio = audio
        self._then = then

    def blocks(self, stop):
        yield from np.array_split(self._audio, len(self._audio) // 512)
        if self._then:
            raise self._then

"""Speech for tests that go around the microphone."""

import threading
import time

import numpy as np

from dictation.audio.utterance import Utterance


def utterance(audio):
    return Utterance(0, audio, np.ones(len(audio) // 512, np.float32), 512)


def probabilities(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Samples:
    """A live source that gives its sound, and may then fail or stay open until it is stopped.

    With a `speed` it is like a microphone, and cannot be held up. Without, it is like a pipe.
    """

    may_be_silent = False

    def __init__(self, audio, then=None, *, speed=None, lingers=False):
        self.can_wait = speed is None
        self.is_spent = threading.Event()
        self._audio, self._then, self._speed, self._lingers = audio, then, speed, lingers

    def blocks(self, stop):
        began, given = time.monotonic(), 0
        while given < len(self._audio) and not (self._speed and stop.is_set()):
            due = given + 512
            if self._speed:
                time.sleep(0.02)
                due = round((time.monotonic() - began) * self._speed * 16_000)
            yield self._audio[given:due]
            given = due
        self.is_spent.set()
        if self._then:
            raise self._then
        if self._lingers:
            stop.wait()

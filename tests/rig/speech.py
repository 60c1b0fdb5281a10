"""Utterances for tests that go around the segmenter."""

import numpy as np

from dictation.audio.utterance import Utterance


def utterance(audio):
    return Utterance(0, audio, np.ones(len(audio) // 512, np.float32), 512)


def probabilities(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)

"""The order of the model's work, and what interrupts what."""

import numpy as np
import pytest

from dictation.audio.utterance import Utterance
from dictation.pipeline.jobs import JobQueue, Kind

FRAME = 512


def utterance(voiced, quiet):
    voice = np.array([1] * voiced + [0] * quiet, np.float32)
    return Utterance(0, np.zeros(len(voice) * FRAME, np.float32), voice, FRAME)


@pytest.mark.parametrize(
    ("running", "new", "voiced", "is_interrupted"),
    [
        (Kind.PREPARE, Kind.FINAL, 20, False),
        (Kind.PREPARE, Kind.FINAL, 25, True),
        (Kind.PREPARE, Kind.PREPARE, 25, True),
        (Kind.PREPARE, Kind.PARTIAL, 25, False),
        (Kind.PARTIAL, Kind.PARTIAL, 25, False),
        (Kind.PARTIAL, Kind.PREPARE, 25, True),
        (Kind.PARTIAL, Kind.FINAL, 25, True),
        (Kind.FINAL, Kind.FINAL, 25, False),
    ],
)
def test_work_is_interrupted_only_when_it_is_of_no_more_use(running, new, voiced, is_interrupted):
    jobs = JobQueue()
    jobs.add(running, utterance(20, 2), None)
    interruptions = []
    jobs.take().interrupt.trigger = lambda: interruptions.append(new)
    jobs.add(new, utterance(voiced, 8), None)
    assert bool(interruptions) == is_interrupted

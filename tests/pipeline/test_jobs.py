"""The order of the model's work, and what interrupts what."""

import numpy as np
import pytest

from dictation.audio.utterance import Utterance
from dictation.pipeline import jobs as jobs_module
from dictation.pipeline.jobs import JobQueue, Kind

FRAME = 512


def utterance(voiced, quiet):
    voice = np.array([1] * voiced + [0] * quiet, np.float32)
    return Utterance(
        0, np.zeros(len(voice) * FRAME, np.float32), voice, FRAME, (voiced + 2) * FRAME
    )


@pytest.mark.parametrize(
    ("running", "new", "voiced", "is_interrupted"),
    [
        (Kind.PREPARE, Kind.FINAL, 20, False),
        (Kind.PARTIAL, Kind.FINAL, 20, False),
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


def test_rests_do_not_keep_a_slow_model_from_showing_any_words(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(jobs_module.time, "monotonic", lambda: now[0])
    jobs, interrupted = JobQueue(), []
    jobs.add(Kind.PREPARE, utterance(10, 2), None)
    for voiced in (20, 30, 40):
        running = jobs.take()
        now[0] += 0.3
        jobs.add(Kind.PREPARE, utterance(voiced, 2), None)
        interrupted.append(running.interrupt.is_triggered)
    assert interrupted == [True, False, True]

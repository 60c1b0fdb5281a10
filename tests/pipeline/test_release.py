"""How long a microphone is listened to after the key has come up."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.pipeline import listener
from dictation.pipeline.jobs import JobQueue
from dictation.pipeline.stream import _EventQueue

BLOCK = 512


def heard_after_release(monkeypatch, before, after, wait_s=0.0):
    """How many samples of `after` are taken, and the final. Each block takes `wait_s` to come."""
    stop, clock, taken = threading.Event(), [0.0], []
    fake_time = SimpleNamespace(monotonic=lambda: clock[0], time=float)
    monkeypatch.setattr(listener, "time", fake_time)

    def blocks(stop):
        yield before
        stop.set()
        for start in range(0, len(after), BLOCK):
            clock[0] += wait_s
            taken.append(after[start : start + BLOCK])
            yield taken[-1]

    source = SimpleNamespace(blocks=blocks, can_wait=False, may_be_silent=True)
    segmenter, jobs = Segmenter(make_detector("silero"), pause_s=9, longest_s=20), JobQueue()
    listener.Listener(source, jobs, _EventQueue(None, segmenter), stays_live=False).run(stop)
    jobs.close()
    (final,) = iter(jobs.take, None)
    return sum(map(len, taken)), final.utterance


@pytest.fixture
def words(two_cities):
    return two_cities[: 60 * BLOCK]  # it ends inside "best"


def test_after_the_voice_one_more_block_is_enough(monkeypatch, words):
    quiet = np.zeros(3 * BLOCK, np.float32)
    assert heard_after_release(monkeypatch, np.append(words, quiet), quiet)[0] == BLOCK


def test_a_voice_that_is_still_sounding_is_heard_out(monkeypatch, words):
    taken, final = heard_after_release(monkeypatch, words[: -3 * BLOCK], words[-3 * BLOCK :])
    assert (taken, final.end) == (3 * BLOCK, len(words))


def test_a_sound_that_begins_in_the_last_samples_is_heard_out(monkeypatch, words):
    before = np.append(words, np.zeros(3 * BLOCK + 100, np.float32))
    after = np.append(np.zeros(BLOCK - 100, np.float32), words[-2 * BLOCK :])
    assert heard_after_release(monkeypatch, before, after)[0] == len(after)


def test_a_block_that_was_held_up_is_not_the_last(monkeypatch, words):
    quiet = np.zeros(3 * BLOCK, np.float32)
    assert heard_after_release(monkeypatch, np.append(words, quiet), quiet, 0.3)[0] == len(quiet)

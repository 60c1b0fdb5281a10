"""One piece of work has the model at a time, and dictation goes first."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dictation.errors import CancelledError
from dictation.pipeline.scheduler import Priority, Scheduler
from dictation.runtime import Interrupt
from tests.rig.desktop import wait_for


@pytest.fixture
def model(load_engine):
    return Scheduler(load_engine("moonshine-tiny"))


def test_a_file_gives_way_to_dictation_then_captions_and_is_then_finished(model, two_cities):
    steps, all_are_waiting = [], threading.Event()

    def work(name, priority):
        def read(engine):
            steps.append(f"{name} begins")
            assert all_are_waiting.wait(60)
            engine.encode(two_cities[:16_000])
            steps.append(f"{name} ends")

        return pool.submit(model.run, read, priority)

    with ThreadPoolExecutor() as pool:
        jobs = [work("file", Priority.FILES)]
        wait_for(lambda: steps)
        jobs += [work("captions", Priority.CAPTIONS), work("dictation", Priority.DICTATION)]
        wait_for(lambda: len(model._waiting) == 2)
        all_are_waiting.set()
        for job in jobs:
            job.result(60)
    order = ("dictation", "captions", "file")
    assert steps[1:] == [f"{name} {step}" for name in order for step in ("begins", "ends")]


def test_work_that_its_caller_interrupts_is_not_begun_again(model, two_cities):
    (interrupt := Interrupt()).trigger()
    with pytest.raises(CancelledError), interrupt.watching():
        model.run(lambda engine: engine.encode(two_cities[:16_000]), Priority.FILES)
    assert model.run(lambda engine: engine.encode(two_cities[:16_000]), Priority.FILES)


def test_work_beside_a_file_runs_with_it_and_gives_way_with_it(model, two_cities):
    steps, dictation_waits = [], threading.Event()

    def read(engine):
        steps.append("file begins")
        assert dictation_waits.wait(60)
        engine.encode(two_cities[:16_000])

    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(model.run, read, Priority.FILES, is_beside=b) for b in (False, True)]
        wait_for(lambda: len(steps) == 2)
        jobs.append(pool.submit(model.run, lambda _: steps.append("dictation"), Priority.DICTATION))
        wait_for(lambda: model._waiting)
        dictation_waits.set()
        for job in jobs:
            job.result(60)
    assert steps[2:] == ["dictation", "file begins", "file begins"]

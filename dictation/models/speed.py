"""How quick each model is on this machine, and which is the best that keeps up."""

import json
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
import psutil

from dictation.engines.accelerators import CPU
from dictation.engines.protocols import Engine
from dictation.models.catalogue import catalogue, recommendable
from dictation.runtime import default_threads
from dictation.size_limits import MALFORMED, read_json
from dictation.transcript import SAMPLE_RATE, Floats

KEEPS_UP = 8.0
"""Times real speed. A sentence is read again and again as it grows, so 1 is far from enough."""

_SENTENCE_S = 6
_SENTENCE_TOKENS = range(1000, 1022)
_ENOUGH_S = 1.5
_MOST_RUNS = 4
_SURE_COST = 1.5
"""A model that costs no more keeps up on an ordinary laptop."""
_SPARE_CORES = 0.25
# All differ, as partials do: an accelerator may plan its work anew for each length.
_GROWING_S = (0.8, 1.7, 2.6, 3.5, 4.4, 5.3, 6.2, 7.1)
_CPU_ENCODES_S = 3.0
"""On the CPU an encoder keeps its earlier work, and computes about this much for each partial."""


class Measurement(NamedTuple):
    speed: float
    """Times real speed."""
    was_busy: bool = False
    """Other work took the processor meanwhile, so the model may be far quicker."""


def measure(engine: Engine) -> Measurement:
    """For a sentence of ordinary length. What it says makes no difference."""
    audio, runs = _noise(_SENTENCE_S), list[float]()
    began, others_before = time.perf_counter(), _others_cpu_s()
    own_share = 0.0
    while len(runs) < _MOST_RUNS and sum(runs) < _ENOUGH_S:
        started, started_here = time.perf_counter(), time.thread_time()
        stepper = engine.encode(audio).start(engine.capabilities.languages[0], False)
        for token in _SENTENCE_TOKENS:
            stepper.advance([0], [token])
        runs.append(time.perf_counter() - started)
        own_share = max(own_share, (time.thread_time() - started_here) / runs[-1])
    others = (_others_cpu_s() - others_before) / (time.perf_counter() - began)
    unused_cores = (psutil.cpu_count(logical=False) or 1) - default_threads()
    # The second sign also shows our own other threads, and a virtual machine's neighbours.
    was_held_up = engine.accelerator == CPU and own_share < 1 - _SPARE_CORES
    was_busy = others > max(0, unused_cores) + _SPARE_CORES or was_held_up
    return Measurement(_SENTENCE_S / min(runs), was_busy)


def on_the_quicker(accelerator: str, load_on: Callable[[str], Engine], graphs: str) -> Engine:
    """Loads a model on the accelerator or on the CPU. The first time, both are timed."""
    verdicts, key = _Cache("accelerators.json"), f"{graphs} on {accelerator}"
    if key in verdicts.numbers:
        return load_on(accelerator if verdicts.numbers[key] > 1 else CPU)
    accelerated = load_on(accelerator)
    if accelerated.accelerator == CPU:
        return accelerated
    accelerated_s = _encoding_s(accelerated, _GROWING_S)
    if accelerated.accelerator == CPU:  # it failed, and has said so
        return accelerated
    on_cpu = load_on(CPU)
    gain = _encoding_s(on_cpu, [min(each, _CPU_ENCODES_S) for each in _GROWING_S]) / accelerated_s
    verdicts.save(key, gain)
    return accelerated if gain > 1 else on_cpu


def _encoding_s(engine: Engine, lengths_s: Sequence[float]) -> float:
    """The median, which neither the first run nor a moment of load moves."""
    runs = []
    for length_s in lengths_s:
        audio, started = _noise(length_s), time.perf_counter()
        engine.encode(audio)
        runs.append(time.perf_counter() - started)
    return statistics.median(runs)


def _noise(length_s: float) -> Floats:
    samples = np.random.default_rng(0).normal(0, 0.05, round(length_s * SAMPLE_RATE))
    return samples.astype(np.float32)


def _others_cpu_s() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.system) - time.process_time()


class _Cache:
    """Measurements by name. Losing them costs only another check."""

    def __init__(self, file: str) -> None:
        self._path: Path = platformdirs.user_cache_path("dictation", False) / file
        self.numbers: dict[str, float] = {}
        with suppress(OSError, *MALFORMED):
            cached = read_json(self._path, 2**20).items()
            self.numbers = {name: float(number) for name, number in cached if 0 < number < 1e6}

    def save(self, name: str, number: float) -> None:
        self.numbers[name] = number
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._path.write_text(json.dumps(self.numbers), encoding="ascii")


class Speeds:
    """Load can only slow a measurement, so each model's best one is kept."""

    def __init__(self) -> None:
        self._best, self._undisturbed = _Cache("speeds.json"), _Cache("idle-speeds.json")
        self.measured = self._best.numbers

    def note(self, model: str, speed: float, was_busy: bool = False) -> None:
        self._best.save(model, max(speed, self.measured.get(model, 0)))
        if not was_busy:
            self._undisturbed.save(model, self.measured[model])

    def is_sure(self, model: str) -> bool:
        """Whether it was measured while the machine was otherwise idle."""
        return model in self._undisturbed.numbers

    def expected(self, model: str) -> float | None:
        """As measured, or else scaled from the measured model that is most like it in cost."""
        return _scaled(model, self.measured)

    def keeps_up(self, model: str) -> bool:
        """A busy machine can show that a model is quick enough, but never that it is not."""
        if (self.expected(model) or 0) >= KEEPS_UP:
            return True
        if idle_speed := _scaled(model, self._undisturbed.numbers):
            return idle_speed >= KEEPS_UP
        return model in catalogue() and catalogue()[model].cost <= _SURE_COST

    def recommend(self, language: str, *, translates: bool = False) -> str:
        """The most accurate that keeps up, or if none does the quickest."""
        entries = recommendable(language, translates=translates)
        quickest = min(entries, key=lambda entry: entry.cost)
        return next((each for each in entries if self.keeps_up(each.name)), quickest).name


def _scaled(model: str, speeds: Mapping[str, float]) -> float | None:
    if model in speeds or model not in catalogue():
        return speeds.get(model)
    cost = catalogue()[model].cost
    known = [catalogue()[name] for name in speeds if name in catalogue()]
    like = min(known, key=lambda entry: abs(np.log(entry.cost / cost)), default=None)
    return speeds[like.name] * like.cost / cost if like else None

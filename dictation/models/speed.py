"""How quick each model is on this machine, and which is the best that keeps up."""

import json
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from dictation.engines.protocols import Engine
from dictation.models.catalogue import catalogue, recommendable
from dictation.size_limits import MALFORMED, read_json
from dictation.transcript import SAMPLE_RATE

KEEPS_UP = 8.0
"""Times real speed. A sentence is read again and again as it grows, so 1 is far from enough."""

_SENTENCE_S = 6
_SENTENCE_TOKENS = range(1000, 1022)
_ENOUGH_S = 1.5
_MOST_RUNS = 4


def measure(engine: Engine) -> float:
    """Times real speed, for a sentence of ordinary length. What it says makes no difference."""
    audio = np.random.default_rng(0).normal(0, 0.05, _SENTENCE_S * SAMPLE_RATE).astype(np.float32)
    runs: list[float] = []
    while len(runs) < _MOST_RUNS and sum(runs) < _ENOUGH_S:
        started = time.perf_counter()
        stepper = engine.encode(audio).start(engine.capabilities.languages[0], False)
        for token in _SENTENCE_TOKENS:
            stepper.advance([0], [token])
        runs.append(time.perf_counter() - started)
    return _SENTENCE_S / min(runs)


class Speeds:
    """The measurements are cached. Losing them costs only another check."""

    def __init__(self) -> None:
        self._path: Path = platformdirs.user_cache_path("dictation", False) / "speeds.json"
        self.measured: dict[str, float] = {}
        with suppress(OSError, *MALFORMED):
            cached = read_json(self._path, 2**20).items()
            self.measured = {model: float(speed) for model, speed in cached if 0 < speed < 1e6}

    def note(self, model: str, speed: float) -> None:
        self.measured[model] = speed
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._path.write_text(json.dumps(self.measured), encoding="ascii")

    def expected(self, model: str) -> float | None:
        """As measured, or else scaled from the measured model that is most like it in cost."""
        if model in self.measured or model not in catalogue():
            return self.measured.get(model)
        cost = catalogue()[model].cost
        known = [catalogue()[name] for name in self.measured if name in catalogue()]
        like = min(known, key=lambda entry: abs(np.log(entry.cost / cost)), default=None)
        return self.measured[like.name] * like.cost / cost if like else None

    def recommend(self, language: str, *, translates: bool = False) -> str | None:
        """If none keeps up, the quickest. None until one from the catalogue has been measured."""
        entries = recommendable(language, translates=translates)
        speeds = {e.name: s for e in entries if (s := self.expected(e.name))}
        quick_enough = (name for name, speed in speeds.items() if speed >= KEEPS_UP)
        return next(quick_enough, max(speeds, key=speeds.__getitem__, default=None))

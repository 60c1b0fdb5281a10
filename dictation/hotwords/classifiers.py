"""The small models that give log odds from named features. scripts/fit_hotwords.py fits them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np

from dictation.hotwords.sounds.dictionaries import ASSETS

WEIGHTS = ASSETS / "hotword-weights.json"

Features = dict[str, float]


class Network:
    """A weighted sum plus one hidden layer. Features are clipped to the range that was fitted."""

    def __init__(self, fitted: Mapping[str, Any]) -> None:
        features = fitted["features"]
        self._values = itemgetter(*features)
        self._least, self._most = np.array([each["range"] for each in features.values()]).T
        self._weights = np.array([each["weights"] for each in features.values()])
        self._direct = np.array([each["direct"] for each in features.values()])
        self._biases, self._output = np.array(fitted["biases"]), np.array(fitted["output"])
        self._offset: float = fitted["offset"]
        self.bars: Mapping[str, float] = fitted["bars"]
        """The log odds that are needed for each purpose."""

    def log_odds(self, cases: Sequence[Features]) -> list[float]:
        if not cases:
            return []
        values = np.clip(np.array(list(map(self._values, cases)), float), self._least, self._most)
        # Not a matrix product, which would wake BLAS threads that spin against the model's.
        hidden = np.tanh(np.einsum("cf,fh->ch", values, self._weights) + self._biases)
        sums = (values * self._direct).sum(axis=1) + (hidden * self._output).sum(axis=1)
        log_odds: list[float] = (sums + self._offset).tolist()
        return log_odds


class Trees:
    """Boosted decision trees. They write fewer wrong terms than a network, but are slower."""

    def __init__(self, fitted: Mapping[str, Any]) -> None:
        self._values = itemgetter(*fitted["features"])
        # A node is a leaf's log odds, or [feature's number, threshold, node below, node above].
        self._trees: list[Any] = fitted["trees"]
        self.bars: Mapping[str, float] = fitted["bars"]

    def log_odds(self, cases: Sequence[Features]) -> list[float]:
        return [self._sum(self._values(case)) for case in cases]

    def _sum(self, values: Sequence[float]) -> float:
        total = 0.0
        for node in self._trees:
            while isinstance(node, list):
                node = node[3] if values[node[0]] > node[1] else node[2]
            total += node
        return total


@cache
def classifiers() -> dict[str, Network | Trees]:
    """Three, each with more features and dearer ones: "stretch", "proposal" and "decision"."""
    fitted = json.loads(WEIGHTS.read_bytes()).items()
    return {name: Trees(each) if "trees" in each else Network(each) for name, each in fitted}

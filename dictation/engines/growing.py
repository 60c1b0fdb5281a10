"""Encodes an utterance again and again as it grows, at a cost that hardly does."""

from collections.abc import Mapping

import numpy as np

from dictation.engines.decoder import Cache, empty_cache
from dictation.runtime import Graph, Tensor
from dictation.transcript import SAMPLE_RATE

# A position that was encoded with this much sound after it is kept as it is. Later sound would
# still change it a little, since attention looks both ways.
_RIGHT_CONTEXT = 2 * SAMPLE_RATE


class EncodedSoFar:
    """The first run is exact, as is every run of a graph that has no cache."""

    def __init__(self) -> None:
        self._samples = 0
        self._own: Cache = {}
        self._cross: Cache = {}

    def kept_samples(self, samples: int) -> int:
        """How much of the start of an utterance of this length need not be encoded again."""
        return max(0, min(self._samples, samples) - _RIGHT_CONTEXT) if self._own else 0

    def extend(self, graph: Graph, feed: Mapping[str, Tensor], kept: int, samples: int) -> Cache:
        """Run `graph` on what follows `kept` positions, and give the whole cross cache."""
        past = {n: t[:, :, :kept] for n, t in self._own.items()} if kept else empty_cache(graph)
        cross = dict(zip(graph.outputs, graph.run({**feed, **past}), strict=True))
        # Nothing is stored before this, so an interrupted run leaves the last one whole.
        self._own = {name: cross.pop(f"next_{name}") for name in past}
        if kept:
            cross = {
                name: np.concatenate([self._cross[name][:, :, :kept], tensor], axis=2)
                for name, tensor in cross.items()
            }
        self._cross, self._samples = cross, samples
        return cross

"""Feeds Parakeet's encoder the part of an utterance that it has not finished with."""

import math
from functools import partial

import numpy as np

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.parakeet.checkpoint import (
    CONVOLUTION_REACH,
    MEL_BINS,
    MOST_FRAMES,
    Checkpoint,
)
from dictation.engines.parakeet.features import HOP, Features
from dictation.runtime import Graph, Tensor
from dictation.transcript import SAMPLE_RATE, Floats

STEPS_PER_FRAME = 8
FRAME_S = STEPS_PER_FRAME * HOP / SAMPLE_RATE

# A frame that was encoded with this many after it, 2 s, is kept as it is. With 1 s, word errors
# are three times as many.
OPEN_FRAMES = 25
# Nothing is kept from a run shorter than this, 3.5 s: it lets the last word be followed by a guess.
_WHOLE_FRAMES = 44
# Kept frames cost words too, so a sentence is encoded afresh for each 0.9 s, until it has 10 s.
_REFRESH_EVERY_FRAMES, _REFRESH_UNTIL_FRAMES = 11, 125
# The subsampling convolutions look this far back.
_LEFT_CONTEXT_FRAMES = 1
_NO_PRIMER = np.zeros((0, MEL_BINS), np.float32)


class GrowingEncoder:
    def __init__(
        self, graph: PlacedGraph, checkpoint: Checkpoint, primer: Floats = _NO_PRIMER
    ) -> None:
        """`primer` is the features of a sound that it hears first, and gives no frames for."""
        self._graph = graph
        self._primer_frames = len(primer) // STEPS_PER_FRAME
        self._primer = primer[: self._primer_frames * STEPS_PER_FRAME]
        self._features = Features()
        self._frames = np.zeros((0, checkpoint.predictor_width), np.float32)
        self._cache = _Cache(checkpoint)
        self._samples = -1
        self._exact_frames = 0
        self.kept = 0
        """How many of the last result's frames came from earlier runs."""

    def hear(self, audio: Floats, *, may_refresh: bool = False) -> Floats:
        """[frames, width]. The first run is exact, as is every run of a graph with no cache.

        So is one now and then that `may_refresh`, which takes longer.
        """
        if len(audio) != self._samples:
            features = np.concatenate([self._primer, self._features.of(audio)])
            self._graph.use(partial(self._run, features, may_refresh))
            self._samples = len(audio)
        return self._frames[self._primer_frames :]

    def _run(self, features: Floats, may_refresh: bool, graph: Graph) -> None:
        total = math.ceil(len(features) / STEPS_PER_FRAME)
        heard = min(len(self._frames), total)
        is_long = heard - self._primer_frames >= _WHOLE_FRAMES
        is_due = self._exact_frames + _REFRESH_EVERY_FRAMES <= total
        refreshes = may_refresh and is_due and total - self._primer_frames <= _REFRESH_UNTIL_FRAMES
        kept = 0 if refreshes else self._cache.keep(heard - OPEN_FRAMES if is_long else 0)
        start = max(0, kept - _LEFT_CONTEXT_FRAMES) * STEPS_PER_FRAME
        feed: dict[str, Tensor] = {
            "features": features[None, None, start:],
            "past": np.array([kept], np.int64),
            "new": np.array([total - kept], np.int64),
        }
        if len(graph.outputs) > 1:
            feed |= self._cache.inputs(kept)
        outputs = dict(zip(graph.outputs, graph.run(feed), strict=True))
        # Nothing of this run is stored before here, so an interrupted one leaves the last whole.
        self._frames = np.concatenate([self._frames[:kept], outputs.pop("encoded")[0]])
        if not kept:
            self._cache.keep(0)
            self._exact_frames = total
        self._cache.offer(outputs)
        self.kept = max(0, kept - self._primer_frames)


class _Cache:
    """What each layer needs of the frames that are kept: keys, values and convolution inputs."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._layers = range(checkpoint.layers)
        # Only the part that is written takes memory.
        shape = (MOST_FRAMES, checkpoint.heads, checkpoint.width // checkpoint.heads)
        names = [f"{kind}.{layer}" for kind in ("keys", "values") for layer in self._layers]
        self._attended = {name: np.empty(shape, np.float32) for name in names}
        silence = np.zeros((CONVOLUTION_REACH, checkpoint.width), np.float32)
        self._no_gated: dict[str, Tensor] = {f"gated.{layer}": silence for layer in self._layers}
        self._gated = dict(self._no_gated)
        self._kept = 0
        self._offered: dict[str, Tensor] = {}

    def offer(self, outputs: dict[str, Tensor]) -> None:
        """A run's results for the frames after the kept ones. They are copied only if wanted."""
        self._offered = {name.removeprefix("new_"): tensor for name, tensor in outputs.items()}

    def keep(self, frames: int) -> int:
        """Hold the first `frames`, as far as that can be done, and say how many are held."""
        more = frames - self._kept
        if more < 0 and (frames == 0 or more < -OPEN_FRAMES // 2):
            self._gated, self._kept, self._offered = dict(self._no_gated), 0, {}
        elif more > 0 and self._offered:
            for name, rows in self._attended.items():
                rows[self._kept : frames] = self._offered[name][:more]
            for name, rows in self._gated.items():
                joined = np.concatenate([rows, self._offered[name][:more][-CONVOLUTION_REACH:]])
                self._gated[name] = joined[-CONVOLUTION_REACH:]
            self._kept = frames
            self._offered = {name: rows[more:] for name, rows in self._offered.items()}
        return self._kept

    def inputs(self, frames: int) -> dict[str, Tensor]:
        """For all the frames that are held, or for none."""
        attended = {name: rows[:frames] for name, rows in self._attended.items()}
        return attended | (self._gated if frames else self._no_gated)

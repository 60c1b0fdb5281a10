"""Feeds Whisper's encoder the part of an utterance that it has not finished with."""

import math
from functools import partial

import numpy as np

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.decoder import EncoderOutput
from dictation.engines.growing import EncodedSoFar
from dictation.engines.whisper import features
from dictation.engines.whisper.checkpoint import Checkpoint
from dictation.engines.whisper.features import FRAMES_PER_POSITION, SAMPLES_PER_POSITION
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

# The transform and the convolutions look this many positions back.
_LEFT_CONTEXT_POSITIONS = 2
# The most layers, and how far their padding is thinned. Deeper encoders notice it more: thinned
# like base, small errs more in other languages, and turbo takes them for English.
_STRIDES = ((6, 24), (12, 6))


class GrowingEncoder:
    def __init__(self, graph: PlacedGraph, checkpoint: Checkpoint, full_window: bool) -> None:
        self._graph = graph
        self._checkpoint = checkpoint
        layers = checkpoint.encoder_layers
        self._stride = next((stride for most, stride in _STRIDES if layers <= most), 1)
        self._full_window = full_window or self._stride == 1
        self._loudest = -math.inf
        self._so_far = EncodedSoFar()

    def hear(self, audio: Floats) -> EncoderOutput:
        return self._graph.use(partial(self._run, audio))

    def _run(self, audio: Floats, graph: Graph) -> EncoderOutput:
        size = self._checkpoint.window_positions
        if self._full_window:
            window, kept = features.full_window(size), 0
        else:
            window = features.thinned_window(len(audio), size, self._stride)
            kept = self._so_far.kept_samples(len(audio)) // SAMPLES_PER_POSITION
        new = len(window.positions) - kept
        lead = min(kept, _LEFT_CONTEXT_POSITIONS)
        levels = features.log_energies(
            audio[(kept - lead) * SAMPLES_PER_POSITION :],
            self._checkpoint.mel_bins,
            (lead + new) * FRAMES_PER_POSITION,
        )
        loudest = max(float(levels.max()), self._loudest if kept else -math.inf)
        feed: dict[str, Tensor] = {
            "mel": features.scaled(levels, loudest)[None],
            "kept": np.arange(lead, lead + new),
            "positions": window.positions[kept:],
            "log_weights": np.tile(window.log_weights, (1, 1, new, 1)),
        }
        cross = self._so_far.extend(graph, feed, kept, len(audio))
        self._loudest = loudest
        return EncoderOutput(cross, window.log_weights)

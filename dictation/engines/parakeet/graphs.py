"""Parakeet's encoder, predictor and joint network, from a checkpoint."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from dictation.engines.building.builder import GraphBuilder, Plan
from dictation.engines.conversion import ENCODER
from dictation.engines.parakeet.checkpoint import (
    BLANK,
    CONVOLUTION_REACH,
    DURATIONS,
    MEL_BINS,
    MOST_FRAMES,
    WEIGHTS,
    Checkpoint,
    read_checkpoint,
)
from dictation.engines.parakeet.transducer import JOINT, PREDICTOR
from dictation.runtime import Precision
from dictation.transcript import Floats

_END = 2**30
_BATCH_NORM_EPSILON = 1e-5
_HEADS_FIRST = (1, 0, 2)
_TIME_LAST = (1, 2, 0)


def plan(folder: Path) -> Plan:
    checkpoint = read_checkpoint(folder)

    def weight(name: str) -> Floats:
        # Opened each time: a file that stayed mapped would come to count as 2.5 GB of memory.
        with safe_open(folder / WEIGHTS, framework="numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    graphs: dict[str, Callable[[GraphBuilder], None]] = {
        ENCODER: lambda graph: _Encoder(graph, checkpoint).build(),
        PREDICTOR: partial(_predictor, checkpoint=checkpoint),
        JOINT: partial(_joint, checkpoint=checkpoint),
    }
    return Plan(weight, graphs, weights_beside=True)


class _Encoder:
    """From features to one vector for every 80 ms, in the joint network's terms.

    Only a quantised graph can go on from an earlier run; the others are always exact.
    """

    def __init__(self, graph: GraphBuilder, checkpoint: Checkpoint) -> None:
        self._graph = graph
        self._checkpoint = checkpoint
        self._head_size = checkpoint.width // checkpoint.heads
        self._has_cache = graph.precision is Precision.INT8
        self._past, self._new = graph.indices("past", [1]), graph.indices("new", [1])
        self._all = graph.node("Add", self._past, self._new)

    def build(self) -> None:
        graph = self._graph
        x = self._subsampled(graph.input("features", [1, 1, "steps", MEL_BINS]))
        for index in range(self._checkpoint.layers):
            layer = f"encoder.layers.{index}"
            x = graph.node("Add", x, self._feed_forward(x, layer, 1))
            x = graph.node("Add", x, self._attention(x, layer, index))
            x = graph.node("Add", x, self._convolution(x, layer, index))
            x = graph.node("Add", x, self._feed_forward(x, layer, 2))
            x = graph.norm(x, f"{layer}.norm_out")
        x = graph.node("MatMul", x, graph.constant(graph.weight("encoder_projector.weight").T))
        graph.output("encoded", graph.node("Add", x, graph.parameter("encoder_projector.bias")))

    def _subsampled(self, x: str) -> str:
        graph = self._graph
        # A full convolution, then twice one for each channel alone and one across channels.
        for index, stride, rectified in ((0, 2, 1), (2, 2, 0), (3, 1, 1), (5, 2, 0), (6, 1, 1)):
            layer = f"encoder.subsampling.layers.{index}"
            kernel = graph.weight(f"{layer}.weight")
            x = graph.node(
                "Conv",
                x,
                graph.constant(kernel),
                graph.parameter(f"{layer}.bias"),
                strides=[stride] * 2,
                pads=[stride - 1] * 4,
                group=1 if rectified else len(kernel),
            )
            x = graph.node("Relu", x) if rectified else x
        x = graph.reshape(graph.node("Transpose", x, perm=[0, 2, 1, 3]), 0, 0, -1)
        # Earlier frames only gave the convolutions their context.
        x = self._slice(x, graph.node("Neg", self._new), graph.integers(_END), axis=1)
        return graph.linear(x, "encoder.subsampling.linear", spiky=True)

    def _feed_forward(self, x: str, layer: str, number: int) -> str:
        graph, own = self._graph, f"{layer}.feed_forward{number}"
        x = graph.norm(x, f"{layer}.norm_feed_forward{number}")
        x = self._swish(graph.linear(x, f"{own}.linear1", biased=False))
        return graph.product(x, 0.5 * graph.weight(f"{own}.linear2.weight"), spiky=True)

    def _attention(self, x: str, layer: str, index: int) -> str:
        """Queries, keys and values are [time, heads, size], so that a cache grows at its end."""
        graph, own, scale = self._graph, f"{layer}.self_attn", self._head_size**-0.5
        shape = (self._checkpoint.heads, self._head_size)
        matrices = [graph.weight(f"{own}.{kind}_proj.weight") for kind in "qkv"]
        matrix = np.concatenate([scale * matrices[0], *matrices[1:]])
        projected = graph.product(graph.norm(x, f"{layer}.norm_self_att"), matrix)
        projected = graph.reshape(projected, -1, 3 * shape[0], shape[1])
        queries, keys, values = graph.nodes(3, "Split", projected, axis=1)
        for_keys, for_distances = (
            graph.node("Add", queries, graph.constant(scale * graph.weight(f"{own}.{bias}")))
            for bias in ("bias_u", "bias_v")
        )
        scores = self._scores(for_keys, keys)
        if self._has_cache:
            past_keys = graph.input(f"keys.{index}", ["past", *shape])
            scores = graph.node("Concat", self._scores(for_keys, past_keys), scores, axis=2)
        scores = graph.node("Add", scores, self._scores_by_distance(for_distances, own))
        shares = graph.node("Softmax", scores, axis=2)
        if self._has_cache:
            # Two products, because joining the values first would copy the whole cache.
            lengths = graph.node("Concat", self._past, self._new, axis=0)
            of_past, of_new = graph.nodes(2, "Split", shares, lengths, axis=2)
            past_values = graph.input(f"values.{index}", ["past", *shape])
            mixed = graph.node("Add", self._mix(of_past, past_values), self._mix(of_new, values))
            graph.output(f"new_keys.{index}", keys)
            graph.output(f"new_values.{index}", values)
        else:
            mixed = self._mix(shares, values)
        mixed = graph.node("Transpose", mixed, perm=_HEADS_FIRST)
        mixed = graph.reshape(mixed, 1, -1, self._checkpoint.width)
        return graph.linear(mixed, f"{own}.o_proj", biased=False)

    def _scores(self, queries: str, keys: str) -> str:
        queries = self._graph.node("Transpose", queries, perm=_HEADS_FIRST)
        keys = self._graph.node("Transpose", keys, perm=_TIME_LAST)
        return self._graph.node("MatMul", queries, keys)

    def _mix(self, shares: str, values: str) -> str:
        values = self._graph.node("Transpose", values, perm=_HEADS_FIRST)
        return self._graph.node("MatMul", shares, values)

    def _scores_by_distance(self, queries: str, attention: str) -> str:
        graph, heads = self._graph, self._checkpoint.heads
        # The keys for distances depend on no input, so they are worked out here, once.
        table = _sinusoids(self._checkpoint.width)
        table = table @ graph.weight(f"{attention}.relative_k_proj.weight").T
        first = graph.node("Sub", graph.integers(MOST_FRAMES), self._all)
        last = graph.node("Add", graph.integers(MOST_FRAMES), self._new)
        keys = self._slice(graph.constant(table.reshape(len(table), heads, -1)), first, last, 0)
        scores = graph.reshape(self._scores(queries, keys), heads, -1)
        # Each query's first key lies one column further left. Shorter rows line those up.
        start = graph.node("Sub", self._new, graph.integers(1))
        scores = self._slice(scores, start, graph.integers(-1), axis=1)
        shape = graph.node("Concat", graph.integers(heads), self._new, graph.integers(-1), axis=0)
        return self._slice(graph.node("Reshape", scores, shape), graph.integers(0), self._all, 2)

    def _convolution(self, x: str, layer: str, index: int) -> str:
        graph, own, width = self._graph, f"{layer}.conv", self._checkpoint.width
        x = graph.norm(x, f"{layer}.norm_conv")
        x = graph.product(x, graph.weight(f"{own}.pointwise_conv1.weight")[..., 0])
        x, gate = graph.nodes(2, "Split", x, axis=2)
        x = graph.reshape(graph.node("Mul", x, graph.node("Sigmoid", gate)), -1, width)
        if self._has_cache:
            graph.output(f"new_gated.{index}", x)
            before = graph.input(f"gated.{index}", [CONVOLUTION_REACH, width])
            x = graph.node("Concat", before, x, axis=0)
        # The batch norm is folded into the kernel.
        variance = graph.weight(f"{own}.norm.running_var") + _BATCH_NORM_EPSILON
        gain = graph.weight(f"{own}.norm.weight") / np.sqrt(variance)
        kernel = graph.weight(f"{own}.depthwise_conv.weight") * gain[:, None, None]
        shift = graph.weight(f"{own}.norm.bias") - gain * graph.weight(f"{own}.norm.running_mean")
        # As an image one row high, for which the runtime has a far quicker kernel.
        x = graph.node("Transpose", graph.reshape(x, 1, 1, -1, width), perm=[0, 3, 1, 2])
        pads = [0, 0 if self._has_cache else CONVOLUTION_REACH, 0, CONVOLUTION_REACH]
        weights = graph.constant(kernel[:, None]), graph.constant(shift)
        x = graph.node("Conv", x, *weights, pads=pads, group=width)
        x = graph.reshape(graph.node("Transpose", x, perm=[0, 2, 3, 1]), 1, -1, width)
        matrix = graph.weight(f"{own}.pointwise_conv2.weight")[..., 0]
        return graph.product(self._swish(x), matrix, spiky=True)

    def _swish(self, x: str) -> str:
        return self._graph.node("Mul", x, self._graph.node("Sigmoid", x))

    def _slice(self, x: str, start: str, end: str, axis: int) -> str:
        return self._graph.node("Slice", x, start, end, self._graph.integers(axis))


def _sinusoids(width: int) -> Floats:
    """A row for each distance from MOST_FRAMES - 1 down to -MOST_FRAMES."""
    distances = np.arange(MOST_FRAMES - 1, -MOST_FRAMES - 1, -1)
    angles = np.outer(distances, 10_000.0 ** (-np.arange(0, width, 2) / width))
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, width).astype(np.float32)


def _predictor(graph: GraphBuilder, checkpoint: Checkpoint) -> None:
    """One step of an LSTM over the text. Its state is each layer's output and cell, in turn."""
    parts = 2 * checkpoint.predictor_layers
    table = graph.parameter("decoder.embedding.weight")
    x = graph.node("Gather", table, graph.indices("tokens", [1, "rows"]))
    state = graph.input("state", [1, "rows", parts * checkpoint.predictor_width])
    before = graph.nodes(parts, "Split", state, axis=2)
    after = []
    for index in range(checkpoint.predictor_layers):
        output, cell = before[2 * index : 2 * index + 2]
        matrices, biases = (
            [graph.weight(f"decoder.lstm.{kind}_{side}_l{index}") for side in ("ih", "hh")]
            for kind in ("weight", "bias")
        )
        x = graph.node("Concat", x, output, axis=2)
        gates = graph.product(x, np.hstack(matrices), biases[0] + biases[1], spiky=True)
        admit, keep, candidate, show = graph.nodes(4, "Split", gates, axis=2)
        admitted = graph.node("Mul", graph.node("Sigmoid", admit), graph.node("Tanh", candidate))
        cell = graph.node("Add", graph.node("Mul", graph.node("Sigmoid", keep), cell), admitted)
        x = graph.node("Mul", graph.node("Sigmoid", show), graph.node("Tanh", cell))
        after += [x, cell]
    graph.output("predicted", graph.linear(x, "decoder.decoder_projector", spiky=True))
    graph.output("next_state", graph.node("Concat", *after, axis=2))


def _joint(graph: GraphBuilder, checkpoint: Checkpoint) -> None:
    """From a frame plus a prediction, to the probabilities of each token and each duration."""
    x = graph.node("Relu", graph.input("sums", [1, "pairs", checkpoint.predictor_width]))
    logits = graph.linear(x, "joint.head", spiky=True)
    parts = graph.nodes(2, "Split", logits, graph.integers(BLANK + 1, DURATIONS), axis=2)
    for name, part in zip(("tokens", "durations"), parts, strict=True):
        graph.output(name, graph.node("Softmax", part, axis=2))

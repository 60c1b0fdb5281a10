"""The attention layers that Whisper and Moonshine share."""

from dataclasses import dataclass

import numpy as np

from dictation.engines.building.builder import GraphBuilder, Shape
from dictation.runtime import Precision

_HEADS_FIRST = (0, 2, 1, 3)  # [1, heads, time, size]
_TIME_LAST = (0, 2, 3, 1)  # [1, heads, size, time]


@dataclass(frozen=True)
class Attention:
    """Queries, keys and values are [1, time, width] unless a method says otherwise."""

    graph: GraphBuilder
    heads: int
    size: int

    def in_encoder(self, queries: str, keys: str, values: str, index: int, mask: str = "") -> str:
        """Only a quantised graph can go on from an earlier run; the others are always exact."""
        graph, scale = self.graph, self.size**-0.5
        if graph.precision is Precision.INT8:
            return self.with_cache(queries, keys, values, mask, index)
        # Accelerators lack the fused operator, or have it for only some sizes of head.
        queries = graph.node("Mul", queries, graph.constant(np.array(scale)))
        queries, keys = self._split(queries, _HEADS_FIRST), self._split(keys, _TIME_LAST)
        scores = graph.node("MatMul", queries, keys)
        shares = graph.node("Softmax", graph.node("Add", scores, mask) if mask else scores, axis=-1)
        mixed = graph.node("MatMul", shares, self._split(values, _HEADS_FIRST))
        return graph.reshape(graph.node("Transpose", mixed, perm=_HEADS_FIRST), 0, 0, -1)

    def with_cache(self, queries: str, keys: str, values: str, mask: str, index: int) -> str:
        """Adds layer `index` of a cache to the graph's inputs and outputs."""
        graph = self.graph
        names = (f"keys.{index}", f"values.{index}")
        past = [graph.input(name, [1, self.heads, "past", self.size]) for name in names]
        attended, *present = graph.nodes(
            3,
            "MultiHeadAttention",
            queries,
            keys,
            values,
            "",
            "",
            mask,
            *past,
            num_heads=self.heads,
        )
        for name, tensor in zip(names, present, strict=True):
            graph.output(f"next_{name}", tensor)
        return attended

    def offer(self, keys: str, values: str, index: int) -> None:
        """In the encoder: what the decoder's layer `index` will attend to."""
        self.graph.output(f"cross_keys.{index}", self._split(keys, _HEADS_FIRST))
        self.graph.output(f"cross_values.{index}", self._split(values, _HEADS_FIRST))

    def to_sound(self, queries: str, index: int, log_weights: str = "") -> str:
        shape: Shape = [1, self.heads, "heard", self.size]
        heard = [self.graph.input(f"cross_{kind}.{index}", shape) for kind in ("keys", "values")]
        return self.graph.node(
            "MultiHeadAttention", queries, *heard, "", "", log_weights, num_heads=self.heads
        )

    def _split(self, x: str, order: tuple[int, ...]) -> str:
        return self.graph.node("Transpose", self.graph.reshape(x, 0, 0, self.heads, -1), perm=order)

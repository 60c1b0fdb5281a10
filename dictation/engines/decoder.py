"""Runs a decoder graph of our own making, whichever model it is from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dictation.engines.conversion import DECODER, EMBEDDINGS
from dictation.errors import DictationError
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

Cache = dict[str, Tensor]
"""Keys and values for each layer, as [1, heads, time, size]."""
Head = tuple[int, int]
"""A layer of the decoder, and one of its heads."""

_HIDDEN = np.float32(-1e9)


@dataclass(frozen=True)
class EncoderOutput:
    """What an encoder hands over."""

    cross: Cache
    log_weights: Floats | None = None
    """For each position, if some stand for others that were left out."""


def empty_cache(graph: Graph) -> Cache:
    return {
        name: np.zeros([0 if size == "past" else int(size) for size in shape], np.float32)
        for name, shape in graph.inputs.items()
        if "past" in shape
    }


class Decoder:
    def __init__(self, graphs: Path, text_tokens: int | None = None) -> None:
        self._graph = Graph(graphs / DECODER)
        try:
            self._embeddings = np.load(graphs / EMBEDDINGS, mmap_mode="r").view(np.ndarray)
        except (OSError, ValueError, EOFError) as error:
            raise DictationError(
                f"{graphs / EMBEDDINGS} is damaged.", "Delete its folder; it will be made again."
            ) from error
        self.text_tokens = text_tokens or len(self._embeddings)
        self.empty_cache = empty_cache(self._graph)
        self._outputs = ["logits", *(f"next_{name}" for name in self.empty_cache)]

    def read(self, heard: EncoderOutput, tokens: Sequence[int]) -> Floats:
        """The logits after a whole text."""
        return self._run_whole(heard, tokens, [])[0]

    def attend(
        self, heard: EncoderOutput, tokens: Sequence[int], heads: Sequence[Head]
    ) -> tuple[Floats, Floats]:
        """As `read`, and the scores [heads, tokens, positions] of its attention to the sound."""
        names = {layer: f"cross_queries.{layer}" for layer, _ in heads}
        logits, outputs = self._run_whole(heard, tokens, list(names.values()))
        asked = dict(zip(names, outputs, strict=True))
        scores = []
        for layer, head in heads:
            keys = heard.cross[f"cross_keys.{layer}"][0, head]
            size = keys.shape[1]
            queries = asked[layer][0, :, head * size : (head + 1) * size]
            # Not a matrix product, which would wake BLAS threads that spin against the model's.
            scores.append(np.einsum("td,pd->tp", queries, keys) / np.sqrt(size))
        return logits, np.stack(scores)

    def step(
        self,
        heard: EncoderOutput,
        cache: Cache,
        tokens: Sequence[int],
        visible: NDArray[np.bool_],
        wanted: int,
    ) -> tuple[Floats, Cache]:
        """The logits after the last `wanted` of `tokens`, and the cache with all of them added.

        `visible` [new, cached + new] marks each token's own text, up to and including itself.
        """
        feed = self._feed(heard, tokens, visible, wanted)
        logits, *present = self._graph.run(feed | cache, self._outputs)
        return logits[0], dict(zip(cache, present, strict=True))

    def _run_whole(
        self, heard: EncoderOutput, tokens: Sequence[int], outputs: list[str]
    ) -> tuple[Floats, list[Tensor]]:
        feed = self._feed(heard, tokens, np.tri(len(tokens), dtype=np.bool_), wanted=1)
        logits, *others = self._graph.run(feed | self.empty_cache, ["logits", *outputs])
        return logits[0, 0], others

    def _feed(
        self, heard: EncoderOutput, tokens: Sequence[int], visible: NDArray[np.bool_], wanted: int
    ) -> dict[str, Tensor]:
        new = len(tokens)
        feed: dict[str, Tensor] = {
            "embedded": self._embeddings[list(tokens)][None].astype(np.float32),
            "places": visible.sum(axis=1, dtype=np.int64)[None] - 1,
            "mask": (~visible * _HIDDEN)[None, None],
            "wanted": np.arange(new - wanted, new),
        }
        if heard.log_weights is not None:
            feed["log_weights"] = heard.log_weights[None, None, None].repeat(new, axis=2)
        return feed | heard.cross

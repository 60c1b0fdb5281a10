"""Builds Whisper's encoder and decoder from a checkpoint. Runs as a program; see `conversion`."""

import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from dictation.engines.whisper.checkpoint import WEIGHTS, Checkpoint, read_checkpoint
from dictation.engines.whisper.conversion import DECODER, EMBEDDINGS, ENCODER
from dictation.engines.whisper.layers import GraphBuilder, Precision
from dictation.transcript import Floats

_HEADS_FIRST = (0, 2, 1, 3)  # [rows, heads, time, size]
_TIME_LAST = (0, 2, 3, 1)  # [rows, heads, size, time]


def build(checkpoint: Checkpoint, target: Path, quantise: bool) -> None:
    with safe_open(checkpoint.folder / WEIGHTS, framework="numpy") as weights:

        def weight(name: str) -> Floats:
            return np.asarray(weights.get_tensor(f"model.{name}"), np.float32)

        def encoder_precision(layer: str) -> Precision:
            # The input of fc2 has the outliers behind nearly all the error of a 7-bit encoder.
            seven_bit = quantise and not layer.endswith("fc2")
            return Precision.SEVEN_BIT if seven_bit else Precision.FLOAT

        def decoder_precision(layer: str) -> Precision:
            return Precision.BLOCKWISE if quantise else Precision.FLOAT

        _encoder(GraphBuilder(weight, encoder_precision), checkpoint, target / ENCODER)
        _decoder(GraphBuilder(weight, decoder_precision), checkpoint, target / DECODER)
        # Outside the graph the table can be mapped, and only the rows in use take memory.
        embeddings = weight("decoder.embed_tokens.weight")
        np.save(target / EMBEDDINGS, embeddings.astype(np.float16) if quantise else embeddings)


def _encoder(graph: GraphBuilder, checkpoint: Checkpoint, path: Path) -> None:
    """From features to each decoder layer's keys and values for cross-attention."""
    x = graph.input("mel", [1, checkpoint.mel_bins, "frames"])
    positions = graph.input("positions", ["heard"], TensorProto.INT64)
    log_weights = graph.input("log_weights", [1, 1, "heard", "heard"])
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        kernel, bias = graph.parameter(f"{name}.weight"), graph.parameter(f"{name}.bias")
        x = graph.node("Gelu", graph.node("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    places = graph.node("Gather", graph.parameter("encoder.embed_positions.weight"), positions)
    x = graph.node("Add", graph.node("Transpose", x, perm=[0, 2, 1]), places)
    for index in range(checkpoint.encoder_layers):
        layer = f"encoder.layers.{index}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        attended = graph.node(
            "MultiHeadAttention",
            graph.linear(normed, f"{layer}.self_attn.q_proj"),
            graph.linear(normed, f"{layer}.self_attn.k_proj", biased=False),
            graph.linear(normed, f"{layer}.self_attn.v_proj"),
            "",
            "",
            log_weights,
            num_heads=checkpoint.encoder_heads,
        )
        x = graph.node("Add", x, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        x = graph.feed_forward(x, layer)
    x = graph.norm(x, "encoder.layer_norm")
    outputs: dict[str, str] = {}
    for index in range(checkpoint.decoder_layers):
        keys, values = _keys_and_values(
            graph, checkpoint, x, f"decoder.layers.{index}.encoder_attn"
        )
        outputs |= {f"cross_keys.{index}": keys, f"cross_values.{index}": values}
    graph.save(path, outputs)


def _decoder(graph: GraphBuilder, checkpoint: Checkpoint, path: Path) -> None:
    """From embedded tokens and the cache to the logits at `wanted` places, and the new cache."""
    heads = checkpoint.decoder_heads
    size = checkpoint.width // heads
    x = graph.input("embedded", ["rows", "new", checkpoint.width])
    places = graph.input("places", ["new"], TensorProto.INT64)
    wanted = graph.input("wanted", ["wanted"], TensorProto.INT64)
    causal = graph.input("causal", ["new", "total"])
    log_weights = graph.input("log_weights", ["heard"])
    shape = graph.node("Shape", x)
    table = graph.parameter("decoder.embed_positions.weight")
    x = graph.node("Add", x, graph.node("Gather", table, places))

    def attend(normed: str, keys: str, values: str, mask: str, layer: str) -> str:
        queries = graph.linear(normed, f"{layer}.q_proj", scale=size**-0.5)
        queries = _split_heads(graph, queries, heads, _HEADS_FIRST)
        scores = graph.node("Add", graph.node("MatMul", queries, keys), mask)
        mixed = graph.node("MatMul", graph.node("Softmax", scores, axis=-1), values)
        merged = graph.node("Reshape", graph.node("Transpose", mixed, perm=_HEADS_FIRST), shape)
        return graph.linear(merged, f"{layer}.out_proj")

    cache = {}
    for index in range(checkpoint.decoder_layers):
        layer = f"decoder.layers.{index}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        keys, values = _keys_and_values(graph, checkpoint, normed, f"{layer}.self_attn")
        past_keys = graph.input(f"keys.{index}", ["rows", heads, size, "past"])
        past_values = graph.input(f"values.{index}", ["rows", heads, "past", size])
        keys = cache[f"next_keys.{index}"] = graph.node("Concat", past_keys, keys, axis=3)
        values = cache[f"next_values.{index}"] = graph.node("Concat", past_values, values, axis=2)
        x = graph.node("Add", x, attend(normed, keys, values, causal, f"{layer}.self_attn"))

        # All hypotheses become one row of queries, so that they share one cross cache.
        normed = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        normed = graph.reshape(normed, 1, -1, checkpoint.width)
        keys = graph.input(f"cross_keys.{index}", [1, heads, size, "heard"])
        values = graph.input(f"cross_values.{index}", [1, heads, "heard", size])
        x = graph.node("Add", x, attend(normed, keys, values, log_weights, f"{layer}.encoder_attn"))
        x = graph.feed_forward(x, layer)
    x = graph.norm(graph.node("Gather", x, wanted, axis=1), "decoder.layer_norm")
    graph.save(path, {"logits": graph.linear(x, "decoder.embed_tokens", biased=False), **cache})


def _keys_and_values(
    graph: GraphBuilder, checkpoint: Checkpoint, x: str, layer: str
) -> tuple[str, str]:
    keys = graph.linear(x, f"{layer}.k_proj", biased=False)
    values = graph.linear(x, f"{layer}.v_proj")
    return (
        _split_heads(graph, keys, checkpoint.decoder_heads, _TIME_LAST),
        _split_heads(graph, values, checkpoint.decoder_heads, _HEADS_FIRST),
    )


def _split_heads(graph: GraphBuilder, x: str, heads: int, order: tuple[int, ...]) -> str:
    return graph.node("Transpose", graph.reshape(x, 0, 0, heads, -1), perm=order)


if __name__ == "__main__":
    source, target, precision = sys.argv[1:]
    build(read_checkpoint(Path(source)), Path(target), quantise=precision != "float")

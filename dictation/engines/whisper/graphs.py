"""Whisper's encoder and decoder, from a checkpoint."""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from dictation.engines.building.attention import Attention
from dictation.engines.building.builder import GraphBuilder, Plan
from dictation.engines.conversion import DECODER, ENCODER
from dictation.engines.whisper.checkpoint import Checkpoint, read_checkpoint
from dictation.transcript import Floats


def plan(folder: Path) -> Plan:
    checkpoint = read_checkpoint(folder)
    shards: list[Any] = [safe_open(path, framework="numpy") for path in checkpoint.weights]
    homes = {name.removeprefix("model."): (file, name) for file in shards for name in file.keys()}  # noqa: SIM118

    def weight(name: str) -> Floats:
        # The output layer is usually the embeddings, and is then not stored.
        tied = name == "proj_out.weight" and name not in homes
        file, stored = homes["decoder.embed_tokens.weight" if tied else name]
        return np.asarray(file.get_tensor(stored), np.float32)

    graphs = {
        ENCODER: lambda graph: encoder(graph, checkpoint),
        DECODER: lambda graph: decoder(graph, checkpoint),
    }
    return Plan(weight, graphs, embeddings="decoder.embed_tokens.weight")


def encoder(graph: GraphBuilder, checkpoint: Checkpoint) -> None:
    """From features to what each layer of the decoder attends to."""
    heads, width = checkpoint.encoder_heads, checkpoint.width
    attention = Attention(graph, heads, width // heads)
    x = graph.input("mel", [1, checkpoint.mel_bins, "frames"])
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        x = graph.node("Gelu", graph.convolution(x, name, stride, padding=1))
    x = graph.node("Transpose", x, perm=[0, 2, 1])
    # Features that are not kept only gave the convolutions their context.
    x = graph.node("Gather", x, graph.indices("kept", ["new"]), axis=1)
    table = graph.parameter("encoder.embed_positions.weight")
    x = graph.node("Add", x, graph.node("Gather", table, graph.indices("positions", ["new"])))
    log_weights = graph.input("log_weights", [1, 1, "new", "heard"])
    for index in range(checkpoint.encoder_layers):
        layer = f"encoder.layers.{index}"
        queries, keys, values = _projections(graph, x, layer)
        attended = attention.in_encoder(queries, keys, values, index, log_weights)
        x = graph.node("Add", x, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        x = _feed_forward(graph, x, layer)
    x = graph.norm(x, "encoder.layer_norm")
    cross = Attention(graph, checkpoint.decoder_heads, width // checkpoint.decoder_heads)
    for index in range(checkpoint.decoder_layers):
        layer = f"decoder.layers.{index}.encoder_attn"
        keys = graph.linear(x, f"{layer}.k_proj", biased=False)
        cross.offer(keys, graph.linear(x, f"{layer}.v_proj"), index)


def decoder(graph: GraphBuilder, checkpoint: Checkpoint) -> None:
    """See `engines.decoder` for its inputs and outputs."""
    heads, width = checkpoint.decoder_heads, checkpoint.width
    attention = Attention(graph, heads, width // heads)
    x = graph.input("embedded", [1, "new", width])
    table = graph.parameter("decoder.embed_positions.weight")
    x = graph.node("Add", x, graph.node("Gather", table, graph.indices("places", [1, "new"])))
    mask = graph.input("mask", [1, 1, "new", "total"])
    log_weights = graph.input("log_weights", [1, 1, "new", "heard"])
    for index in range(checkpoint.decoder_layers):
        layer = f"decoder.layers.{index}"
        queries, keys, values = _projections(graph, x, layer)
        attended = attention.with_cache(queries, keys, values, mask, index)
        x = graph.node("Add", x, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        cross = f"{layer}.encoder_attn"
        queries = graph.linear(graph.norm(x, f"{cross}_layer_norm"), f"{cross}.q_proj")
        graph.output(f"cross_queries.{index}", queries)  # for word times
        attended = attention.to_sound(queries, index, log_weights)
        x = graph.node("Add", x, graph.linear(attended, f"{cross}.out_proj"))
        x = _feed_forward(graph, x, layer)
    x = graph.node("Gather", x, graph.indices("wanted", ["wanted"]), axis=1)
    x = graph.norm(x, "decoder.layer_norm")
    graph.output("logits", graph.linear(x, "proj_out", biased=False, spiky=True))


def _projections(graph: GraphBuilder, x: str, layer: str) -> list[str]:
    """Queries, keys and values, in one product."""
    own = f"{layer}.self_attn"
    matrix = np.concatenate([graph.weight(f"{own}.{kind}_proj.weight") for kind in "qkv"])
    query_bias, value_bias = (graph.weight(f"{own}.{kind}_proj.bias") for kind in "qv")
    bias = np.concatenate([query_bias, np.zeros_like(query_bias), value_bias])
    projected = graph.product(graph.norm(x, f"{own}_layer_norm"), matrix, bias)
    return graph.nodes(3, "Split", projected, axis=2)


def _feed_forward(graph: GraphBuilder, x: str, layer: str) -> str:
    hidden = graph.linear(graph.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
    return graph.node(
        "Add", x, graph.linear(graph.node("Gelu", hidden), f"{layer}.fc2", spiky=True)
    )

"""Moonshine's encoder and decoder, from the weights inside the catalogue's float export."""

import re
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from dictation.engines.building.attention import Attention
from dictation.engines.building.builder import GraphBuilder, Plan
from dictation.engines.conversion import DECODER, ENCODER
from dictation.engines.moonshine.files import find_files
from dictation.transcript import Floats

# These hold for tiny and base alike.
_HEADS = 8
_ROTATED_CHANNELS = 32
_ROTATION_BASE = 10_000.0
_MOST_PLACES = 1024  # 24 s of sound

_OTHER_NAMES = {".dense.": ".o_proj.", ".up_proj.": ".fc1.", ".down_proj.": ".fc2."}


def plan(folder: Path) -> Plan:
    files = find_files(folder)
    weights = _weights(files.encoder, "encoder.") | _weights(files.decoder, "")

    def layers(part: str) -> list[str]:
        names = (f"{part}.layers.{index}" for index in range(len(weights)))
        return [name for name in names if f"{name}.input_layernorm.weight" in weights]

    width = len(weights["decoder.norm.weight"])
    graphs = {
        ENCODER: lambda graph: _encoder(graph, width, layers("encoder"), layers("decoder")),
        DECODER: lambda graph: _decoder(graph, width, layers("decoder")),
    }
    return Plan(weights.__getitem__, graphs, embeddings="decoder.embed_tokens.weight")


def _weights(path: Path, prefix: str) -> dict[str, Floats]:
    """The exporter numbered the matrices, but named the nodes that use them."""
    graph = onnx.load(path).graph
    branches = [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
    parts = (graph, *branches)
    stored = {each.name: numpy_helper.to_array(each) for part in parts for each in part.initializer}
    found = {re.sub(r"_merged_\d+$", "", name): value for name, value in stored.items()}
    for node in (node for part in parts for node in part.node):
        if len(node.input) == 2 and node.input[1] in stored:
            layer = ".".join(node.name.split("/")[1:-1])
            if node.op_type == "MatMul":
                found[f"{layer}.weight"] = stored[node.input[1]].T
            elif layer == "groupnorm" and node.op_type in ("Mul", "Add"):
                role = "weight" if node.op_type == "Mul" else "bias"
                found[f"{layer}.{role}"] = stored[node.input[1]]
    return {prefix + _usual_name(name): value for name, value in found.items()}


def _usual_name(name: str) -> str:
    for other, usual in _OTHER_NAMES.items():
        name = name.replace(other, usual)
    return name.removeprefix("model.")


def _encoder(graph: GraphBuilder, width: int, layers: list[str], decoder_layers: list[str]) -> None:
    attention = Attention(graph, _HEADS, width // _HEADS)
    x = graph.reshape(graph.input("audio", [1, "samples"]), 1, 1, -1)
    x = graph.node("Tanh", graph.convolution(x, "encoder.conv1", 64, biased=False))
    one, zero = graph.constant(np.ones(1)), graph.constant(np.zeros(1))
    x = graph.node("InstanceNormalization", graph.reshape(x, 1, 1, -1), one, zero)
    # That was normalised over the whole utterance. The rest skips the positions that are kept.
    kept = graph.indices("kept", [1])
    first = graph.node("Mul", kept, graph.constant(np.array([3 * 2])))
    to_the_end, along_time = graph.constant(np.array([2**31])), graph.constant(np.array([2]))
    x = graph.node("Slice", graph.reshape(x, 1, width, -1), first, to_the_end, along_time)
    x = graph.node("Mul", x, graph.parameter("encoder.groupnorm.weight"))
    x = graph.node("Add", x, graph.parameter("encoder.groupnorm.bias"))
    for name, stride in (("encoder.conv2", 3), ("encoder.conv3", 2)):
        x = graph.node("Gelu", graph.convolution(x, name, stride))
    x = graph.node("Transpose", x, perm=[0, 2, 1])
    angles = _angles(graph)
    for index, layer in enumerate(layers):
        # A single place stands for a count from there.
        queries, keys, values = _projections(graph, x, layer, kept, angles)
        x = _merged(
            graph, x, attention.in_encoder(queries, keys, values, index), f"{layer}.self_attn"
        )
        normed = graph.norm(x, f"{layer}.post_attention_layernorm", biased=False)
        hidden = graph.node("Gelu", graph.linear(normed, f"{layer}.mlp.fc1"))
        x = graph.node("Add", x, graph.linear(hidden, f"{layer}.mlp.fc2", spiky=True))
    x = graph.norm(x, "encoder.layer_norm", biased=False)
    for index, layer in enumerate(decoder_layers):
        keys, values = (
            graph.linear(x, f"{layer}.encoder_attn.{kind}_proj", biased=False) for kind in "kv"
        )
        attention.offer(keys, values, index)


def _decoder(graph: GraphBuilder, width: int, layers: list[str]) -> None:
    """See `engines.decoder` for its inputs and outputs."""
    attention = Attention(graph, _HEADS, width // _HEADS)
    x = graph.input("embedded", [1, "new", width])
    places = graph.indices("places", [1, "new"])
    mask = graph.input("mask", [1, 1, "new", "total"])
    angles = _angles(graph)
    for index, layer in enumerate(layers):
        queries, keys, values = _projections(graph, x, layer, places, angles)
        attended = attention.with_cache(queries, keys, values, mask, index)
        x = _merged(graph, x, attended, f"{layer}.self_attn")
        normed = graph.norm(x, f"{layer}.post_attention_layernorm", biased=False)
        queries = graph.linear(normed, f"{layer}.encoder_attn.q_proj", biased=False)
        graph.output(f"cross_queries.{index}", queries)  # for word times
        x = _merged(graph, x, attention.to_sound(queries, index), f"{layer}.encoder_attn")
        normed = graph.norm(x, f"{layer}.final_layernorm", biased=False)
        hidden, gate = graph.nodes(2, "Split", graph.linear(normed, f"{layer}.mlp.fc1"), axis=2)
        hidden = graph.node("Mul", hidden, graph.node("Mul", gate, graph.node("Sigmoid", gate)))
        x = graph.node("Add", x, graph.linear(hidden, f"{layer}.mlp.fc2", spiky=True))
    x = graph.node("Gather", x, graph.indices("wanted", ["wanted"]), axis=1)
    x = graph.norm(x, "decoder.norm", biased=False)
    graph.output("logits", graph.linear(x, "decoder.embed_tokens", biased=False, spiky=True))


def _angles(graph: GraphBuilder) -> list[str]:
    rates = _ROTATION_BASE ** -(np.arange(0, _ROTATED_CHANNELS, 2) / _ROTATED_CHANNELS)
    angles = np.outer(np.arange(_MOST_PLACES), rates)
    return [graph.constant(np.cos(angles)), graph.constant(np.sin(angles))]


def _projections(
    graph: GraphBuilder, x: str, layer: str, places: str, angles: list[str]
) -> list[str]:
    """Queries and keys, turned by their places, and values."""
    matrix = np.concatenate([graph.weight(f"{layer}.self_attn.{k}_proj.weight") for k in "qkv"])
    projected = graph.product(graph.norm(x, f"{layer}.input_layernorm", biased=False), matrix)
    *turning, values = graph.nodes(3, "Split", projected, axis=2)
    shape = {"num_heads": _HEADS, "rotary_embedding_dim": _ROTATED_CHANNELS, "interleaved": 1}
    return [*(graph.node("RotaryEmbedding", t, places, *angles, **shape) for t in turning), values]


def _merged(graph: GraphBuilder, x: str, attended: str, layer: str) -> str:
    return graph.node("Add", x, graph.linear(attended, f"{layer}.o_proj", biased=False))

"""The judge's two graphs, from the safetensors of a Llama.

The body turns tokens into states, and the head turns states into log-probabilities. They are apart
because most tokens are only context, and need no head.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from dictation.engines.building.builder import GraphBuilder, Plan
from dictation.judge.model import BODY, CONFIG, HEAD, MOST_TOKENS, WEIGHTS
from dictation.transcript import Floats

_EMBEDDINGS = "embed_tokens.weight"


def plan(folder: Path) -> Plan:
    config = json.loads((folder / CONFIG).read_bytes())
    file: Any = safe_open(folder / WEIGHTS, framework="numpy")  # onnx has taught numpy bfloat16

    def weight(name: str) -> Floats:
        return np.asarray(file.get_tensor(f"model.{name}"), np.float32)

    graphs = {BODY: lambda graph: _body(graph, config), HEAD: lambda graph: _head(graph, config)}
    return Plan(weight, graphs, embeddings=_EMBEDDINGS, weights_beside=True)


def _body(graph: GraphBuilder, config: dict[str, Any]) -> None:
    """A token sees those that `mask` shows it, so one run reads a whole tree of texts."""
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    heads, groups = config["num_attention_heads"], config["num_key_value_heads"]
    size = width // heads
    x = graph.input("embedded", [1, "new", width])
    places = graph.indices("places", [1, "new"])
    mask = graph.input("mask", ["new", "total"])
    # For each layer, the keys and then the values.
    past = graph.input("past", [2 * layers, groups, "past", size])
    past_parts = graph.nodes(2 * layers, "Split", past, axis=0)
    rates = config["rope_theta"] ** -(np.arange(0, size, 2) / size)
    angles = np.outer(np.arange(MOST_TOKENS), rates)
    turns = [graph.constant(np.cos(angles)), graph.constant(np.sin(angles))]
    added = []
    for index in range(layers):
        layer = f"layers.{index}"
        query, key, value = (graph.weight(f"{layer}.self_attn.{k}_proj.weight") for k in "qkv")
        # Heads that share their keys are to be one group apart, so that a product can broadcast.
        query = query.reshape(groups, -1, size, width).swapaxes(0, 1).reshape(width, width)
        matrix = np.concatenate([query * size**-0.5, key, value])
        mixed = graph.product_by_rows(_norm(graph, x, f"{layer}.input_layernorm", config), matrix)
        sizes = graph.integers(width + groups * size, groups * size)
        turning, values = graph.nodes(2, "Split", mixed, sizes, axis=2)
        turned = graph.node("RotaryEmbedding", turning, places, *turns, num_heads=heads + groups)
        turned = _by_group(graph, turned, groups, size)
        queries, keys = graph.nodes(2, "Split", turned, graph.integers(heads // groups, 1), axis=0)
        added += [keys, _by_group(graph, values, groups, size)]
        keys, values = (
            graph.node("Concat", old, new, axis=2)
            for old, new in zip(past_parts[2 * index :], added[-2:], strict=False)
        )
        scores = graph.node("MatMul", queries, graph.node("Transpose", keys, perm=[0, 1, 3, 2]))
        shares = graph.node("Softmax", graph.node("Add", scores, mask), axis=-1)
        attended = graph.node("Transpose", graph.node("MatMul", shares, values), perm=[2, 1, 0, 3])
        attended = graph.reshape(attended, 1, -1, width)
        matrix = graph.weight(f"{layer}.self_attn.o_proj.weight")
        x = graph.node("Add", x, graph.product_by_rows(attended, matrix))
        normed = _norm(graph, x, f"{layer}.post_attention_layernorm", config)
        x = graph.node("Add", x, _feed_forward(graph, normed, f"{layer}.mlp"))
    graph.output("states", _norm(graph, x, "norm", config))
    graph.output("added", graph.node("Concat", *added, axis=0))


def _head(graph: GraphBuilder, config: dict[str, Any]) -> None:
    states = graph.input("states", [1, "rows", config["hidden_size"]])
    logits = graph.product_by_rows(states, graph.weight(_EMBEDDINGS))
    graph.output("log_probs", graph.node("LogSoftmax", logits, axis=-1))


def _feed_forward(graph: GraphBuilder, x: str, layer: str) -> str:
    matrix = np.concatenate([graph.weight(f"{layer}.{k}_proj.weight") for k in ("gate", "up")])
    gate, up = graph.nodes(2, "Split", graph.product_by_rows(x, matrix), axis=2)
    hidden = graph.node("Mul", up, graph.node("Mul", gate, graph.node("Sigmoid", gate)))
    return graph.product_by_rows(hidden, graph.weight(f"{layer}.down_proj.weight"))


def _norm(graph: GraphBuilder, x: str, layer: str, config: dict[str, Any]) -> str:
    scale = graph.parameter(f"{layer}.weight")
    return graph.node("SimplifiedLayerNormalization", x, scale, epsilon=config["rms_norm_eps"])


def _by_group(graph: GraphBuilder, x: str, groups: int, size: int) -> str:
    """From [1, time, n * groups * size] to [n, groups, time, size]."""
    x = graph.reshape(x, 0, 0, -1, groups, size)
    return graph.node(
        "Squeeze", graph.node("Transpose", x, perm=[0, 2, 3, 1, 4]), graph.integers(0)
    )

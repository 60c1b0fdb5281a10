"""Converts Resemblyzer's voice encoder to the graph in dictation/assets/voices.

Usage: python -m scripts.voice_encoder WHEEL, after `pip download --no-deps resemblyzer==0.1.4`.
Its embeddings all lie near their mean. Taking that off gives a fifth fewer errors, so the graph
does, with the mean of some recordings in DICTATION_SPEECH.
"""

import io
import sys
from zipfile import ZipFile

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from benchmarks.speakers.talks import FITTED_ON, readers
from dictation.speakers.encoder import BANDS, RESEMBLYZER_PATH, Resemblyzer
from dictation.transcript import SAMPLE_RATE

_LAYERS, _WIDTH = 3, 256
_GATES = (0, 3, 1, 2)  # ONNX's order, from torch's
_CONTRIB = "com.microsoft"


def graph_of(weights: dict[str, np.ndarray], mean: np.ndarray) -> onnx.ModelProto:
    nodes, constants = [], []

    def constant(value: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(value, f"c{len(constants)}"))
        return constants[-1].name

    def node(operator: str, *inputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"t{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def quantised(matrix: np.ndarray) -> list[str]:
        steps = np.abs(matrix).max(axis=1) / 63  # eight bits saturate on AVX2 without VNNI
        parts = np.round(matrix.T / steps).astype(np.int8), steps, np.zeros_like(steps, np.int8)
        return [constant(part[None]) for part in parts]

    x = "mel"
    for layer in range(_LAYERS):
        w, r, *biases = (
            np.concatenate([np.split(weights[f"lstm.{name}_l{layer}"], 4)[n] for n in _GATES])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        common = constant(np.concatenate(biases)[None]), "lengths"
        if layer == 0:  # its input is power, not its logarithm: too wide a range for integers
            y = node("LSTM", x, constant(w[None]), constant(r[None]), *common, hidden_size=_WIDTH)
        else:
            (w, *w_scale), (r, *r_scale) = quantised(w), quantised(r)
            inputs = x, w, r, *common, "", "", "", *w_scale, *r_scale
            y = node("DynamicQuantizeLSTM", *inputs, hidden_size=_WIDTH, domain=_CONTRIB)
        if layer < _LAYERS - 1:
            x = node("Squeeze", y, constant(np.int64([1])))
    nodes[-1].output.append("last")
    x = node("Squeeze", "last", constant(np.int64([0])))
    linear = constant(weights["linear.weight"]), constant(weights["linear.bias"])
    x = node("LpNormalization", node("Relu", node("Gemm", x, *linear, transB=1)))
    x = node("LpNormalization", node("Sub", x, constant(mean)))
    inputs = [
        helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["time", "batch", BANDS]),
        helper.make_tensor_value_info("lengths", TensorProto.INT32, ["batch"]),
    ]
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", _WIDTH])
    graph = helper.make_graph(nodes, "resemblyzer", inputs, [output], constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=9)


def mean_embedding() -> np.ndarray:
    """Each speaker counts alike."""
    voices = []
    for folder in (FITTED_ON, "modern", "multilingual"):
        for audio in map(np.concatenate, readers(folder).values()):
            seconds = np.array_split(audio, max(1, len(audio) // SAMPLE_RATE))
            voices.append(Resemblyzer()(seconds).mean(axis=0))
    return np.mean(voices, axis=0)


def main() -> None:
    with ZipFile(sys.argv[1]) as wheel:
        checkpoint = io.BytesIO(wheel.read("resemblyzer/pretrained.pt"))
        licence = wheel.read("Resemblyzer-0.1.4.dist-info/LICENSE")
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)["model_state"]
    weights = {name: value.numpy() for name, value in state.items()}
    onnx.save(graph_of(weights, np.zeros(_WIDTH, np.float32)), RESEMBLYZER_PATH)
    onnx.save(graph_of(weights, mean_embedding()), RESEMBLYZER_PATH)
    RESEMBLYZER_PATH.with_suffix(".LICENSE").write_bytes(licence.replace(b"\r\n", b"\n"))


if __name__ == "__main__":
    main()

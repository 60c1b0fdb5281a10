"""Transformer layers as ONNX nodes, with float or quantised weights."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from dictation.transcript import Floats

Shape = Sequence[int | str]

_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MatMulNBits", "MultiHeadAttention"}
_BLOCK = 128


class Precision(Enum):
    FLOAT = auto()
    SEVEN_BIT = auto()
    """Quickest on long inputs, but one outlier in the input coarsens all the rest."""
    BLOCKWISE = auto()
    """Eight bits, with weights and input scaled block by block: as accurate as float."""


class GraphBuilder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(
        self, weight: Callable[[str], Floats], precision: Callable[[str], Precision]
    ) -> None:
        self._weight = weight
        self._precision = precision
        self._names = (f"t{number}" for number in count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: Shape, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def parameter(self, name: str) -> str:
        return self.constant(self._weight(name))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = next(self._names)
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.constant(np.array(shape, np.int64)))

    def norm(self, x: str, layer: str) -> str:
        scale, shift = self.parameter(f"{layer}.weight"), self.parameter(f"{layer}.bias")
        return self.node("LayerNormalization", x, scale, shift, axis=-1)

    def linear(self, x: str, layer: str, *, biased: bool = True, scale: float = 1.0) -> str:
        matrix = self._weight(f"{layer}.weight") * np.float32(scale)
        bias = [self.constant(self._weight(f"{layer}.bias") * np.float32(scale))] if biased else []
        match self._precision(layer):
            case Precision.SEVEN_BIT:
                return self._seven_bit_product(x, matrix, bias)
            case Precision.BLOCKWISE:
                return self._blockwise_product(x, matrix, bias)
            case Precision.FLOAT:
                product = self.node("MatMul", x, self.constant(matrix.T))
                return self.node("Add", product, *bias) if bias else product

    def _seven_bit_product(self, x: str, matrix: Floats, bias: list[str]) -> str:
        # With all eight bits, the sums saturate on AVX2 without VNNI.
        steps = np.maximum(np.abs(matrix).max(axis=1) / 63, 1e-12)
        levels = np.round(matrix.T / steps).astype(np.int8)
        operands = [x, self.constant(levels), self.constant(steps), "", *bias]
        return self.node("DynamicQuantizeMatMul", *operands)

    def _blockwise_product(self, x: str, matrix: Floats, bias: list[str]) -> str:
        outputs, inputs = matrix.shape
        block = math.gcd(inputs, _BLOCK)
        blocks = matrix.reshape(outputs, -1, block)
        steps = np.maximum(np.abs(blocks).max(axis=2) / 127, 1e-12)
        levels = (np.round(blocks / steps[..., None]) + 128).astype(np.uint8)
        operands = [x, self.constant(levels), self.constant(steps), "", "", *bias]
        # Accuracy level 4 quantises the input too, which is what makes it quick.
        return self.node(
            "MatMulNBits",
            *operands,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=block,
            accuracy_level=4,
        )

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.node("Add", x, self.linear(self.node("Gelu", hidden), f"{layer}.fc2"))

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        """Write the graph, with each of `outputs`' values under the name that is its key."""
        for name, value in outputs.items():
            self._nodes.append(helper.make_node("Identity", [value], [name]))
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), path)

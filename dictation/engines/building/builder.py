"""An ONNX graph in the making, with float or quantised weights."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import StringStringEntryProto, TensorProto, helper, numpy_helper

from dictation.engines.conversion import EMBEDDINGS, ENCODER
from dictation.runtime import Precision
from dictation.transcript import Floats

Shape = Sequence[int | str]

_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention", "RotaryEmbedding"}
_CONTRIB_OPERATORS |= {"MatMulIntegerToFloat"}
_MIXED_CHANNELS = 32
# One ONNX file holds at most 2 GB. Further weights go beside it.
MOST_INLINE_BYTES = 2**30
_ALIGNMENT = 64


class GraphBuilder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, plan: "Plan", precision: Precision, path: Path) -> None:
        self._path = path
        self._room = 0 if plan.weights_beside else MOST_INLINE_BYTES
        self.weight = plan.weight
        self.precision = precision
        self._half = precision is Precision.HALF
        self._names = (f"t{number}" for number in count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: Shape) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return self.node("Cast", name, to=TensorProto.FLOAT16) if self._half else name

    def indices(self, name: str, shape: Shape) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, shape))
        return name

    def output(self, name: str, x: str) -> None:
        x = self.node("Cast", x, to=TensorProto.FLOAT) if self._half else x
        self._nodes.append(helper.make_node("Identity", [x], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def constant(self, value: NDArray[Any]) -> str:
        if value.dtype.kind == "f":
            value = value.astype(np.float16 if self._half else np.float32)
        name = next(self._names)
        self._room -= value.nbytes
        store = self._write_beside if self._room < 0 and value.ndim > 1 else numpy_helper.from_array
        self._constants.append(store(value, name))
        return name

    def _write_beside(self, value: NDArray[Any], name: str) -> TensorProto:
        path = self._path.with_suffix(".weights")
        with path.open("ab") as file:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            place = {"location": path.name, "offset": file.tell(), "length": value.nbytes}
            file.write(value.tobytes())
        return TensorProto(
            name=name,
            dims=value.shape,
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            data_location=TensorProto.EXTERNAL,
            external_data=[StringStringEntryProto(key=k, value=str(v)) for k, v in place.items()],
        )

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def parameter(self, name: str) -> str:
        return self.constant(self.weight(name))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, results: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [next(self._names) for _ in range(results)]
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.integers(*shape))

    def norm(self, x: str, layer: str, *, biased: bool = True) -> str:
        shift = [self.parameter(f"{layer}.bias")] if biased else []
        return self.node("LayerNormalization", x, self.parameter(f"{layer}.weight"), *shift)

    def convolution(
        self, x: str, layer: str, stride: int, *, padding: int = 0, biased: bool = True
    ) -> str:
        bias = [self.parameter(f"{layer}.bias")] if biased else []
        kernel = self.parameter(f"{layer}.weight")
        return self.node("Conv", x, kernel, *bias, pads=[padding, padding], strides=[stride])

    def linear(self, x: str, layer: str, *, biased: bool = True, spiky: bool = False) -> str:
        bias = self.weight(f"{layer}.bias") if biased else None
        return self.product(x, self.weight(f"{layer}.weight"), bias, spiky=spiky)

    def product(
        self, x: str, matrix: Floats, bias: Floats | None = None, *, spiky: bool = False
    ) -> str:
        """[1, time, in] by [out, in]. A `spiky` input has outliers that would coarsen the rest."""
        if self.precision is not Precision.INT8:
            result = self.node("MatMul", x, self.constant(matrix.T))
        elif spiky:
            result = self._evened_product(x, matrix)
        else:
            return self._quantised_product(x, matrix, bias)
        return result if bias is None else self.node("Add", result, self.constant(bias))

    def product_by_rows(self, x: str, matrix: Floats) -> str:
        """As a spiky `product`, but the result for a row never depends on the other rows."""
        if self.precision is not Precision.INT8:
            return self.product(x, matrix)
        mixed, unmixing = self._mixed(x, matrix)
        peaks = self.node("ReduceMax", self.node("Abs", mixed), axes=[2])
        step, zero = self.constant(np.array(1 / 127)), self.constant(np.array(128, np.uint8))
        rounded = self.node("QuantizeLinear", self.node("Div", mixed, peaks), step, zero)
        levels, steps = self._levels_and_steps(unmixing)
        product = self.node("MatMulIntegerToFloat", rounded, levels, step, steps, zero)
        return self.node("Mul", product, peaks)

    def _quantised_product(self, x: str, matrix: Floats, bias: Floats | None = None) -> str:
        shift = [] if bias is None else ["", self.constant(bias)]
        return self.node("DynamicQuantizeMatMul", x, *self._levels_and_steps(matrix), *shift)

    def _levels_and_steps(self, matrix: Floats) -> tuple[str, str]:
        # Seven bits: with all eight, the sums saturate on AVX2 without VNNI.
        steps = np.maximum(np.abs(matrix).max(axis=1) / 63, 1e-12)
        return self.constant(np.round(matrix.T / steps).astype(np.int8)), self.constant(steps)

    def _mixed(self, x: str, matrix: Floats) -> tuple[str, Floats]:
        """The input with its outliers spread over many channels, and the matrix to suit."""
        outputs, inputs = matrix.shape
        size = math.gcd(inputs, _MIXED_CHANNELS)
        mixer = _hadamard(size)
        mixed = self.node("MatMul", self.reshape(x, -1, size), self.constant(mixer))
        unmixing = (matrix.reshape(-1, size) @ mixer).reshape(outputs, inputs)
        return self.reshape(mixed, 1, -1, inputs), unmixing

    def _evened_product(self, x: str, matrix: Floats) -> str:
        """The whole input shares one scale, so first even it out across channels and time."""
        mixed, unmixing = self._mixed(x, matrix)
        # After mixing, the highest value is about as far from zero as the lowest.
        peaks = self.node("ReduceMax", mixed, axes=[2])
        peaks = self.node("Max", peaks, self.constant(np.array(1e-3)))
        product = self._quantised_product(self.node("Div", mixed, peaks), unmixing)
        return self.node("Mul", product, peaks)

    def save(self) -> None:
        graph = helper.make_graph(
            self._nodes, self._path.stem, self._inputs, self._outputs, self._constants
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), self._path)


@dataclass(frozen=True)
class Plan:
    """How to build one model."""

    weight: Callable[[str], Floats]
    """By its name in the transformers library, without the leading "model."."""
    graphs: Mapping[str, Callable[[GraphBuilder], None]]
    """By the name of their file."""
    embeddings: str = ""
    """A weight to keep outside the graphs, where only the rows in use take memory."""
    weights_beside: bool = False
    """Write each weight out at once, so that a large model is never in memory as a whole."""


def build(plan: Plan, target: Path, precision: Precision, encoder_only: bool) -> None:
    for name in [ENCODER] if encoder_only else plan.graphs:
        graph = GraphBuilder(plan, precision, target / name)
        plan.graphs[name](graph)
        graph.save()
    if plan.embeddings and not encoder_only:
        kind = np.float32 if precision is Precision.FLOAT else np.float16
        np.save(target / EMBEDDINGS, plan.weight(plan.embeddings).astype(kind))


def _hadamard(size: int) -> Floats:
    """A rotation that spreads each channel equally over all."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(math.sqrt(size))

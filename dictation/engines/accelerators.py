"""Puts an encoder on an accelerator, and back on the CPU if that is missing or fails.

The decoder stays on the CPU: its many small runs would each wait for a transfer.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from dictation.errors import DictationError
from dictation.runtime import Graph, Precision, Provider, Tensor, installed_providers

T = TypeVar("T")
Notify = Callable[[DictationError], None]

AUTO, CPU = "auto", "cpu"


class _Accelerator(NamedTuple):
    title: str
    provider: Provider
    remedy: str
    automatic: bool = False
    """Its provider is there only if the user installed it for this, so "auto" tries it."""


_ACCELERATORS = {
    "cuda": _Accelerator(
        "CUDA",
        # By default cuDNN would time its kernels again for every new length of sound.
        Provider("CUDAExecutionProvider", Precision.HALF, {"cudnn_conv_algo_search": "HEURISTIC"}),
        "It needs an NVIDIA driver, and onnxruntime-gpu[cuda,cudnn] in place of onnxruntime.",
        automatic=True,
    ),
    "coreml": _Accelerator(
        "Core ML",
        Provider("CoreMLExecutionProvider", Precision.FLOAT, {"ModelFormat": "MLProgram"}),
        "It needs macOS 12 or later.",
    ),
    "openvino": _Accelerator(
        "OpenVINO",
        Provider("OpenVINOExecutionProvider", Precision.FLOAT),
        "It needs an Intel processor, and the package onnxruntime-ep-openvino.",
    ),
    "directml": _Accelerator(
        "DirectML",
        Provider("DmlExecutionProvider", Precision.HALF),
        "It needs Windows, and onnxruntime-windowsml in place of onnxruntime.",
        automatic=True,
    ),
}
TITLES = {AUTO: "Automatic", CPU: "CPU"} | {name: a.title for name, a in _ACCELERATORS.items()}


def choose(asked: str) -> str:
    """The accelerator to try."""
    if asked not in TITLES:
        raise DictationError(
            f"There is no accelerator called “{asked}”.", f"Use one of {', '.join(TITLES)}."
        )
    if asked != AUTO:
        return asked
    installed = installed_providers()
    usable = (n for n, a in _ACCELERATORS.items() if a.automatic and a.provider.name in installed)
    return next(usable, CPU)


class AcceleratedGraph(Graph):
    def run(self, feed: Mapping[str, Tensor], outputs: Sequence[str] | None = None) -> list[Tensor]:
        results = super().run(feed, outputs)
        # Sixteen bits overflow at 65,504. The runtime says nothing, and the text would be empty.
        if not all(np.isfinite(result).all() for result in results):
            raise DictationError("Its results were not numbers.", "Use the CPU.")
        return results


class PlacedGraph:
    """`load` gives the graph for a provider, or with None for the CPU."""

    def __init__(
        self, accelerator: str, load: Callable[[Provider | None], Graph], notify: Notify
    ) -> None:
        self.accelerator = accelerator
        self._load = load
        self._notify = notify
        self._lock = threading.Lock()  # DirectML fails if two threads run a graph at once
        if accelerator == CPU:
            self._graph = load(None)
        elif (provider := _ACCELERATORS[accelerator].provider).name not in installed_providers():
            self._fall_back("It is not installed.")
        else:
            try:
                self._graph = load(provider)
            except DictationError as error:
                self._fall_back(error.cause)

    def use(self, work: Callable[[Graph], T]) -> T:
        with self._lock:
            try:
                return work(self._graph)
            except DictationError as error:
                if self.accelerator == CPU:
                    raise
                self._fall_back(error.cause)
                return work(self._graph)

    def _fall_back(self, cause: str) -> None:
        failed = _ACCELERATORS[self.accelerator]
        self._graph = self._load(None)
        self.accelerator = CPU
        self._notify(DictationError(f"Using the CPU, not {failed.title}. {cause}", failed.remedy))

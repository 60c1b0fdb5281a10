"""The one import of onnxruntime."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from dictation.errors import CancelledError, DictationError, reason

# onnxruntime reports home unless this is set before its import. Child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Tensor = NDArray[Any]

# Decoding is bound by memory, so further threads mostly take cores from the user's other work.
_MOST_THREADS = 4
_FATAL_ONLY = 4

_run_options: ContextVar[Any] = ContextVar("run_options", default=None)


def default_threads() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_THREADS)
    return min(os.cpu_count() or 1, _MOST_THREADS)


class Interrupt:
    """Lets one thread stop the graphs that another runs inside `watching()`."""

    def __init__(self) -> None:
        self._options = onnxruntime.RunOptions()

    def trigger(self) -> None:
        self._options.terminate = True

    @contextmanager
    def watching(self) -> Iterator[None]:
        previous = _run_options.set(self._options)
        try:
            yield
        finally:
            _run_options.reset(previous)


class Graph:
    """A loaded `.onnx` or `.ort` file."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or default_threads()
        options.log_severity_level = _FATAL_ONLY
        # Every utterance has a new shape, and this would keep a plan for each.
        options.enable_mem_pattern = False
        # Otherwise idle workers burn a core after each run.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._name = path.name
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise DictationError(
                f"{path} is damaged or is not an ONNX model.",
                "Remove the model and install it again, or replace that file.",
            ) from error
        self.inputs: dict[str, list[int | str]] = {
            node.name: node.shape for node in self._session.get_inputs()
        }
        self.outputs: dict[str, list[int | str]] = {
            node.name: node.shape for node in self._session.get_outputs()
        }

    def run(self, feed: Mapping[str, Tensor], outputs: Sequence[str] | None = None) -> list[Tensor]:
        options = _run_options.get()
        try:
            results: list[Tensor] = self._session.run(outputs, feed, options)
        except Exception as error:
            if options is not None and options.terminate:
                raise CancelledError from None
            raise DictationError(
                f"{self._name} could not run: {reason(error)}.",
                "Check that the model's files belong together, or choose another model.",
            ) from error
        return results

"""The one import of onnxruntime."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from enum import StrEnum
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime  # the package's __init__ has turned its telemetry off
from numpy.typing import NDArray

from dictation.errors import CancelledError, DictationError, reason

Tensor = NDArray[Any]

# Decoding is bound by memory, so further threads mostly take cores from the user's other work.
_MOST_THREADS = 4
_FATAL_ONLY = 4

# Packages that add a provider to onnxruntime, and so do not tie it to an old version.
_PLUGINS = {"OpenVINOExecutionProvider": "onnxruntime_ep_openvino"}

# The builds with DirectML are older than the variable that our __init__ sets.
onnxruntime.disable_telemetry_events()

_interrupt: ContextVar["Interrupt | None"] = ContextVar("interrupt", default=None)


class Precision(StrEnum):
    INT8 = "int8"
    FLOAT = "float"
    HALF = "half"


class Provider(NamedTuple):
    name: str
    precision: Precision
    options: Mapping[str, str] = {}


def installed_providers() -> list[str]:
    added = (name for name, package in _PLUGINS.items() if find_spec(package))
    return [*onnxruntime.get_available_providers(), *added]


def default_threads() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_THREADS)
    return min(os.cpu_count() or 1, _MOST_THREADS)


class Interrupt:
    """Lets one thread stop the graphs that another runs inside `watching()`."""

    def __init__(self) -> None:
        self.run_options = onnxruntime.RunOptions()
        self.is_triggered = self._is_paused = False

    @staticmethod
    def current() -> "Interrupt | None":
        return _interrupt.get()

    @property
    def is_paused(self) -> bool:
        return self._is_paused and not self.is_triggered

    def trigger(self) -> None:
        """For good."""
        self.is_triggered = self.run_options.terminate = True

    def pause(self) -> None:
        self._is_paused = self.run_options.terminate = True

    def resume(self) -> None:
        self._is_paused = self.run_options.terminate = False
        if self.is_triggered:
            self.trigger()

    @contextmanager
    def watching(self) -> Iterator[None]:
        previous = _interrupt.set(self)
        try:
            yield
        finally:
            _interrupt.reset(previous)


class Graph:
    """A loaded `.onnx` or `.ort` file."""

    def __init__(
        self, path: Path, threads: int | None = None, provider: Provider | None = None
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or default_threads()
        options.log_severity_level = _FATAL_ONLY
        # Every utterance has a new shape, and this would keep a plan for each.
        options.enable_mem_pattern = False
        # Otherwise idle workers burn a core after each run.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._name = path.name
        try:
            self._session = _session(path, options, provider)
        except Exception as error:  # onnxruntime's errors share no narrower base
            if provider:
                raise DictationError("It could not start.", "Check its driver.") from error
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
        options = interrupt.run_options if (interrupt := _interrupt.get()) else None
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


def _session(path: Path, options: Any, provider: Provider | None) -> Any:
    if provider is None:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    if provider.name == "CUDAExecutionProvider":
        # Finds the libraries that pip installed. Its complaints would land among our results.
        with redirect_stdout(sys.stderr):
            onnxruntime.preload_dlls()
    providers = None
    if provider.name in _PLUGINS and find_spec(_PLUGINS[provider.name]):
        options.add_provider_for_devices([_plugin_device(provider.name)], dict(provider.options))
    else:
        providers = [(provider.name, dict(provider.options))]
    session = onnxruntime.InferenceSession(path, options, providers, enable_fallback=False)
    # Even without its fallback, onnxruntime leaves out a provider whose libraries do not load.
    if provider.name not in session.get_providers():
        raise RuntimeError("Its libraries could not be loaded")
    return session


@cache  # a plugin can be registered only once
def _plugin_devices(provider: str) -> list[Any]:
    library = import_module(_PLUGINS[provider]).get_library_path()
    onnxruntime.register_execution_provider_library(provider, library)
    return [device for device in onnxruntime.get_ep_devices() if device.ep_name == provider]


def _plugin_device(provider: str) -> Any:
    """Its CPU, which is also what the provider takes where it is built in."""
    cpu = onnxruntime.OrtHardwareDeviceType.CPU
    return next(each for each in _plugin_devices(provider) if each.device.type == cpu)

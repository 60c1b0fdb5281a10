"""Offline speech to text with hotwords. These names are the API; every module is internal."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# onnxruntime reports home unless this is set before its import. Child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from dictation.api import Transcriber
    from dictation.errors import DictationError
    from dictation.hotwords.term import Hotword
    from dictation.pipeline.events import Event
    from dictation.transcript import Segment, Transcript, Word

__all__ = ["DictationError", "Event", "Hotword", "Segment", "Transcriber", "Transcript", "Word"]

# Loaded on first use, so that “dictation start” on a key does not wait for numpy and the models.
_HOMES = {"Transcriber": "api", "DictationError": "errors", "Hotword": "hotwords.term"}
_HOMES |= {"Event": "pipeline.events"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'transcript')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]

"""What a report of a fault needs: the versions, the settings and the log, with nobody's words."""

import logging
import os
import platform
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from dictation.app.state import State
from dictation.errors import DictationError
from dictation.storage.files import local_folder
from dictation.storage.log import log_tail
from dictation.storage.settings import Settings

_LOG_LINES = 200
_PACKAGES = ("dictation", "onnxruntime", "PySide6-Essentials")
# These may name a person, a file or a program.
_PERSONAL_SETTINGS = ("model", "microphone", "caption_file", "profiles")

_log = logging.getLogger(__name__)


def log_folder() -> Path:
    return local_folder() / "log"


def log_state(before: State, state: State) -> None:
    if (summary := _summary(state)) != _summary(before):
        _log.info("%s", summary)


def log_problem(error: DictationError) -> None:
    """Log where the error was raised, and not its message, which may quote the user."""
    cause = error.__cause__
    why = f", from {type(cause).__name__} {getattr(cause, 'errno', None) or ''}" if cause else ""
    _log.warning("%s at %s%s", type(error).__name__, error.place, why)


def diagnostics(state: State) -> str:
    defaults = asdict(Settings())
    changed = [
        f"{name} = {'(set)' if name in _PERSONAL_SETTINGS else value}"
        for name, value in asdict(state.settings).items()
        if value != defaults[name]
    ]
    desktop = filter(None, map(os.environ.get, ("XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE")))
    lines = [
        ", ".join(f"{name} {_version(name)}" for name in _PACKAGES),
        f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} cores",
        f"Desktop: {' '.join(desktop) or platform.system()}; hotkey: {state.hotkey or 'none'}",
        f"State: {_summary(state)}",
        f"Changed settings: {', '.join(changed) or 'none'}",
        "",
        log_tail(log_folder(), _LOG_LINES),
    ]
    return "\n".join(lines).replace(f"{Path.home()}{os.sep}", f"~{os.sep}")


def _summary(state: State) -> str:
    parts = [
        state.status,
        f"{Path(state.model).name} on {state.accelerator or 'nothing yet'}",
        state.trouble.name if state.trouble else "",
        "text is held" if state.held else "",
        "speech is waiting" if state.pending_s else "",
    ]
    return ", ".join(filter(None, parts))


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # ONNX Runtime has other names with an accelerator
        return "unknown"

"""Checks that a model fits on the disk and in memory, before any time is spent on it."""

import shutil
from pathlib import Path

import psutil

from dictation.errors import DictationError
from dictation.models.catalogue import size_text

GRAPHS_SHARE = 0.3
"""About how large quantised graphs are, as a share of the float weights that they come from."""


def check_disk(model: str, folder: Path, needed: float) -> None:
    existing = next(filter(Path.exists, (folder, *folder.absolute().parents)))
    if needed > (free := shutil.disk_usage(existing).free):
        raise DictationError(
            f"{model} needs {size_text(needed)} of disk space in {folder}, "
            f"and {size_text(free)} are free.",
            "Free some space, set DICTATION_MODELS to a folder on another disk, "
            "or choose a smaller model.",
        )


def check_memory(model: str, needed: float) -> None:
    if needed <= (free := psutil.virtual_memory().available):
        return
    try:
        free += psutil.swap_memory().free  # the system makes room by moving idle programs there
    except RuntimeError:  # Windows, with its performance counters turned off
        return
    if needed > free:
        raise DictationError(
            f"{model} needs {size_text(needed)} of memory, and {size_text(free)} are free.",
            "Close some programs, or choose a smaller model.",
        )

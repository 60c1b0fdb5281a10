"""Converts a checkpoint once, in a child process so that the memory it takes comes back."""

import subprocess
import sys
import threading
from pathlib import Path

from dictation.engines.whisper.checkpoint import Checkpoint
from dictation.errors import CancelledError, DictationError

# Raise this when the graphs change: they are then rebuilt from the checkpoint, which is kept.
GRAPH_VERSION = 1

ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"
EMBEDDINGS = "embeddings.npy"


def convert(
    checkpoint: Checkpoint, target: Path, *, quantise: bool, cancel: threading.Event
) -> None:
    """Write the graphs into the folder `target`."""
    # -P keeps the working directory, which may hold anything, off the import path.
    program = [sys.executable, "-P", "-m", "dictation.engines.whisper.graphs"]
    arguments = [str(checkpoint.folder), str(target), "int8" if quantise else "float"]
    with subprocess.Popen(
        program + arguments,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as child:
        try:
            complaint = _wait(child, cancel)
        finally:
            child.kill()
    if child.returncode:
        last_line = (complaint.splitlines() or ["it was stopped"])[-1]
        raise DictationError(
            f"The Whisper model in {checkpoint.folder} could not be prepared ({last_line}).",
            "Check that its files are whole and that there is free disk space and memory.",
        )


def _wait(child: subprocess.Popen[bytes], cancel: threading.Event) -> str:
    while not cancel.is_set():
        try:
            return child.communicate(timeout=0.1)[1].decode(errors="replace").strip()
        except subprocess.TimeoutExpired:
            continue
    raise CancelledError

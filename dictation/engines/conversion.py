"""Converts a model once, in a child process so that the memory it takes comes back."""

import shutil
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from dictation.engines.family import Convertible
from dictation.errors import CancelledError, DictationError
from dictation.program import module_command
from dictation.runtime import Precision

ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"
EMBEDDINGS = "embeddings.npy"


@dataclass(frozen=True)
class Conversion:
    family: Convertible
    source: Path
    precision: Precision
    encoder_only: bool = False

    @property
    def name(self) -> str:
        return self.name_at(self.family.graph_version)

    def name_at(self, version: int) -> str:
        return f"graphs-{version}-{self.precision}{'-encoder' if self.encoder_only else ''}"


def version_of(graphs: Path) -> int:
    """The `graph_version` that a folder of graphs was built at."""
    return int(graphs.name.rpartition("graphs-")[2].partition("-")[0])


def keep_files(old: Path, target: Path) -> None:
    """The last call of an upgrade: gives `target` each file of `old` that it has not written."""
    for path in old.iterdir():
        if not (kept := target / path.name).exists():
            try:
                kept.hardlink_to(path)
            except OSError:
                shutil.copyfile(path, kept)


def convert(conversion: Conversion, target: Path, cancel: threading.Event) -> None:
    """Write the graphs into the folder `target`."""
    program = module_command(conversion.family.converter)
    parts = "encoder" if conversion.encoder_only else "all"
    arguments = [str(conversion.source), str(target), conversion.precision, parts]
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
            f"The model in {conversion.source} could not be prepared ({last_line}).",
            "Check that its files are whole and that there is free disk space and memory.",
        )


def _wait(child: subprocess.Popen[bytes], cancel: threading.Event) -> str:
    while not cancel.is_set():
        try:
            return child.communicate(timeout=0.1)[1].decode(errors="replace").strip()
        except subprocess.TimeoutExpired:
            continue
    raise CancelledError

"""Any format, with the FFmpeg that is installed on the system."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dictation.audio.files.sound import damaged, soundless
from dictation.audio.resampler import Resampler
from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

_BLOCK_BYTES = 4 * 4096
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# A Mac's apps do not get the shell's PATH.
_MORE_PLACES = ("/opt/homebrew/bin", "/usr/local/bin")
_INSTALLING = {"win32": "winget install ffmpeg", "darwin": "brew install ffmpeg"}


def duration_s(path: Path) -> float:
    try:
        command = _command(path, "-hide_banner")
    except DictationError:
        return 0.0
    told = subprocess.run(command, capture_output=True, creationflags=_NO_CONSOLE).stderr
    found = re.search(rb"^ *Duration: (\d+):(\d+):([\d.]+),", told, re.MULTILINE)
    return 3600 * int(found[1]) + 60 * int(found[2]) + float(found[3]) if found else 0.0


def read(path: Path) -> Iterator[Floats]:
    path.stat()  # a missing file is not FFmpeg's fault
    output = f"-map 0:a:0 -ac 1 -ar {SAMPLE_RATE} -f f32le -".split()
    cleaner = Resampler(SAMPLE_RATE)
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            [*_command(path, "-loglevel", "error"), *output],
            stdout=subprocess.PIPE,
            stderr=complaints,
            creationflags=_NO_CONSOLE,
        ) as child,
    ):
        try:
            while child.stdout and (data := child.stdout.read(_BLOCK_BYTES)):
                yield cleaner.push(np.frombuffer(data, "<f4", len(data) // 4))
            if child.wait():
                complaints.seek(0)
                raise _explained(path, complaints.read(4096).decode(errors="replace").strip())
        finally:
            child.kill()


def _explained(path: Path, complaint: str) -> DictationError:
    if "matches no streams" in complaint:
        return soundless(path)
    return damaged(path, complaint.rpartition("\n")[2].rpartition(": ")[2][:200] or "FFmpeg failed")


def _command(path: Path, *options: str) -> list[str]:
    places = os.pathsep.join([os.environ.get("PATH", os.defpath), *_MORE_PLACES])
    if (program := shutil.which("ffmpeg", path=places)) is None:
        installing = _INSTALLING.get(sys.platform, "sudo apt install ffmpeg")
        raise DictationError(
            f"{path} is not WAV, AIFF, FLAC, MP3 or Ogg, and other formats need FFmpeg.",
            f"Install it, for example with “{installing}”, or convert the file.",
        )
    # FFmpeg would take a name for a URL, and a playlist may hold more: allow neither.
    return [program, "-nostdin", *options, "-protocol_whitelist", "file", "-i", f"file:{path}"]

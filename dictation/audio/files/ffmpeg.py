"""Any other format, with the FFmpeg program.

pip installs one. It holds GPL encoders, so the installers leave it out and use the system's.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dictation.audio.files.matroska import timed_blocks
from dictation.audio.files.messages import CUT_OFF, damaged, no_such_track, partly_read
from dictation.audio.files.parts import find_parts
from dictation.audio.resampler import Resampler
from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# A Mac's apps do not get the shell's PATH.
_MORE_PLACES = ("/opt/homebrew/bin", "/usr/local/bin")
_INSTALLING = {"win32": "winget install ffmpeg", "darwin": "brew install ffmpeg"}

_DURATION = re.compile(r"^  Duration: (\d+):(\d+):([\d.]+),", re.MULTILINE)
_TRACK = re.compile(r"^ +Stream #0:\d+(?:\[\w+\])?(?:\((.+?)\))?: Audio: (.*)", re.MULTILINE)
_OUTPUT = f"-ar {SAMPLE_RATE} -c:a pcm_f32le -map_metadata -1 -f matroska -cluster_time_limit 200 -"
# A shorter gap is the rounding of times, and a longer one is a broken clock.
_SHORTEST_GAP_S, _LONGEST_GAP_S = 0.1, 3 * 3600


class Track(NamedTuple):
    name: str
    """Its number, and its language if the file gives one."""
    is_default: bool


def tracks(path: Path) -> list[Track]:
    return _tracks_in(_description(path))


def default_track(tracks: Iterable[Track]) -> int:
    return next((number for number, each in enumerate(tracks, 1) if each.is_default), 1)


def duration_s(path: Path) -> float:
    found = _DURATION.search(_description(path))
    return 3600 * int(found[1]) + 60 * int(found[2]) + float(found[3]) if found else 0.0


def read(path: Path, track: int | None, on_notice: Callable[[str], object]) -> Iterator[Floats]:
    fault = ""
    if path.is_file():  # a pipe can be read only once
        description = _description(path)
        track = _choose_track(path, description, track, on_notice)
        fault = _untold_fault(path, description)
    sound = f"-map 0:a:{(track or 1) - 1}"
    # In a broadcast stream FFmpeg starts the clock with the first stream in use, so use the video.
    output = f"-loglevel error {sound} {_OUTPUT} {sound} -map 0:v? -c copy -t 0 -f null -".split()
    with (
        path.open("rb") as file,
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [*_command(path), *output],
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=log,
            creationflags=_NO_CONSOLE,
        ) as child,
    ):
        assert child.stdout is not None
        has_sound = False
        try:
            for block in _with_gaps_filled(timed_blocks(child.stdout)):
                has_sound = True
                yield block
            failed = child.wait() != 0
        finally:
            child.kill()
        log.seek(0)
        complaint = log.read(4096).decode(errors="replace")
    if failed or complaint:
        if not has_sound:
            raise damaged(path, _gist(complaint))
        fault = _gist(complaint)
    if fault:
        on_notice(partly_read(path, fault))


def _untold_fault(path: Path, description: str) -> str:
    """FFmpeg stops at these with no error."""
    if "duplicated MOOV" in description:
        return "another recording is joined to its end"
    return CUT_OFF if any(part.lacks_sound for part in find_parts(path)) else ""


def _with_gaps_filled(blocks: Iterable[tuple[float, Floats]]) -> Iterator[Floats]:
    """Nothing is dropped where times overlap: that could be speech."""
    mixer = Resampler(SAMPLE_RATE)
    clock_s = 0.0
    for start_s, block in blocks:
        if (gap_s := start_s - clock_s) > _SHORTEST_GAP_S:
            missing = round(gap_s * SAMPLE_RATE) if gap_s < _LONGEST_GAP_S else 0
            for done in range(0, missing, SAMPLE_RATE):
                yield np.zeros(min(SAMPLE_RATE, missing - done), np.float32)
            clock_s = start_s
        yield mixer.push(block)
        clock_s += len(block) / SAMPLE_RATE


def _choose_track(
    path: Path, description: str, asked: int | None, on_notice: Callable[[str], object]
) -> int:
    if not description.startswith("Input #0") and "\nInput #0" not in description:
        raise damaged(path, _gist(description.strip().rpartition("\n")[2]))
    tracks = _tracks_in(description)
    if (asked or 1) > len(tracks):
        raise no_such_track(path, len(tracks))
    if asked:
        return asked
    chosen = default_track(tracks)
    if len(tracks) > 1:
        names = [each.name for each in tracks]
        used = names.pop(chosen - 1)
        on_notice(
            f"{path} has {len(tracks)} sound tracks, and track {used} is used. "
            f"For track {' or '.join(names)}, use “dictation transcribe --track N”."
        )
    return chosen


def _tracks_in(description: str) -> list[Track]:
    return [
        Track(str(number) if code in ("", "und") else f"{number} ({code})", "(default)" in rest)
        for number, (code, rest) in enumerate(_TRACK.findall(description), 1)
    ]


def _description(path: Path) -> str:
    """What FFmpeg says of a file when it is given nothing to do."""
    told = subprocess.run(_command(path), capture_output=True, creationflags=_NO_CONSOLE).stderr
    return told.decode(errors="replace")


def _gist(complaint: str) -> str:
    """The first line, without the names of the decoder and the file."""
    line = re.sub(r"\[.*? @ \w+\] ", "", complaint.strip().partition("\n")[0])
    return line.rpartition(": ")[2].strip(" .\r")[:200] or "FFmpeg failed"


def _command(path: Path) -> list[str]:
    if (program := _bundled_program() or _system_program()) is None:
        installing = _INSTALLING.get(sys.platform, "sudo apt install ffmpeg")
        raise DictationError(
            f"{path} is not WAV, AIFF, FLAC, MP3 or Ogg, and other formats need FFmpeg.",
            f"Install it, for example with “{installing}”, or convert the file.",
        )
    # FFmpeg would take a name for a URL, and a playlist may hold more: allow neither.
    protocol, source = ("file", path.resolve()) if path.is_file() else ("pipe", 0)
    options = ["-nostdin", "-hide_banner", "-protocol_whitelist", protocol]
    return [program, *options, "-i", f"{protocol}:{source}"]


def _bundled_program() -> str | None:
    with suppress(ImportError, RuntimeError):
        from imageio_ffmpeg import get_ffmpeg_exe

        return str(get_ffmpeg_exe())
    return None


def _system_program() -> str | None:
    places = os.pathsep.join([os.environ.get("PATH", os.defpath), *_MORE_PLACES])
    return shutil.which("ffmpeg", path=places)

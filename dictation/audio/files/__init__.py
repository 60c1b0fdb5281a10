"""Audio and video files, read as a stream.

PyAV reads them all, but its wheel holds GPL encoders, so the installers leave it out. They read
the common audio formats with libsndfile, and the rest with the system's FFmpeg.
"""

from collections.abc import Generator
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from dictation.audio.files.sound import Reader
from dictation.errors import DictationError, reason
from dictation.transcript import Floats


def check_readable(path: Path) -> None:
    """Fail now, before a model is fetched or loaded for nothing."""
    with suppress(OSError):
        if path.is_fifo():
            return  # a pipe can be read only once
    with closing(read_file(path)) as blocks:
        next(blocks, None)


def duration_s(path: Path) -> float:
    """As its header says; 0 if it does not."""
    with suppress(OSError):
        if path.is_file():  # a pipe can be read only once
            return _reader(path).duration_s(path)
    return 0.0


def read_file(path: Path) -> Generator[Floats, None, None]:
    """Blocks of 16 kHz mono."""
    try:
        yield from _reader(path).read(path)
    except OSError as error:
        raise DictationError(
            f"Cannot read {path} ({reason(error)}).",
            "Check its name, and that it is a file with sound in it that you may read.",
        ) from error


def _reader(path: Path) -> Reader:
    # Late: they are large, and live dictation needs none of them.
    if find_spec("av"):
        from dictation.audio.files import pyav

        return pyav
    from dictation.audio.files import ffmpeg, sndfile

    return sndfile if sndfile.can_read(path) else ffmpeg

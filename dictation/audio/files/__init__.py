"""Audio and video files, read as a stream.

libsndfile reads WAV, AIFF, FLAC, MP3 and Ogg in every installation, and FFmpeg reads the rest.
"""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from dictation.audio.files import ffmpeg
from dictation.audio.files.messages import FORMATS_REMEDY, no_such_track
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

SUFFIXES = frozenset(
    {".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".ape", ".au", ".caf", ".ds2", ".dss"}
    | {".flac", ".m4a", ".m4b", ".mka", ".mp2", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".wma"}
    | {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".ogv", ".ts", ".webm", ".wmv", ".bwf", ".rf64", ".w64"}
)
"""Those by which a recording is told from other things. Reading goes by the contents alone."""


def check_readable(path: Path, track: int | None = None) -> None:
    """Fail now, before a model is fetched or loaded for nothing."""
    with suppress(OSError):
        if path.is_fifo():
            return  # a pipe can be read only once
    with closing(read_file(path, track)) as blocks:
        next(blocks, None)


def duration_s(path: Path) -> float:
    """As its headers say; 0 if they do not."""
    from dictation.audio.files import sndfile  # late: live dictation has no use for it

    with suppress(OSError, DictationError):
        if path.is_file():  # a pipe can be read only once
            parts = sndfile.readable_parts(path)
            return sndfile.duration_s(path, parts) if parts else ffmpeg.duration_s(path)
    return 0.0


def tracks_to_choose(path: Path) -> list[ffmpeg.Track]:
    """Empty unless it has several sound tracks."""
    from dictation.audio.files import sndfile  # late: live dictation has no use for it

    with suppress(OSError, DictationError):
        if path.is_file() and not sndfile.readable_parts(path):
            tracks = ffmpeg.tracks(path)
            return tracks if len(tracks) > 1 else []
    return []


def read_file(
    path: Path, track: int | None = None, on_notice: Callable[[str], object] = lambda _: None
) -> Generator[Floats, None, None]:
    """Blocks of 16 kHz mono, with silence where the file's clock runs on without sound.

    `track` counts the sound tracks from 1; None is the file's default one.
    `on_notice` is told of other tracks, and of sound that could not be read.
    """
    from dictation.audio.files import sndfile  # late: live dictation has no use for it

    try:
        if path.stat().st_size == 0 and path.is_file():
            raise DictationError(f"{path} is empty.", FORMATS_REMEDY)
        if track is not None and track < 1:
            raise DictationError(f"There is no track {track}.", "Tracks are counted from 1.")
        if path.is_file() and (parts := sndfile.readable_parts(path)):
            if track not in (None, 1):
                raise no_such_track(path, 1)
            yield from sndfile.read(path, parts, on_notice)
        else:
            yield from ffmpeg.read(path, track, on_notice)
    except OSError as error:
        raise DictationError(
            f"Cannot read {path} ({reason(error)}).",
            "Check its name, and that it is a file with sound in it that you may read.",
        ) from error

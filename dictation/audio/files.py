"""Audio and video files, read as a stream."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from dictation.audio.resampler import Resampler
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

_FORMATS_REMEDY = "Use an audio or video file that plays, such as WAV, FLAC, MP3, M4A or MP4."


def check_readable(path: Path) -> None:
    """Fail now, before a model is fetched or loaded for nothing."""
    with suppress(OSError):
        if path.is_fifo():
            return  # a pipe can be read only once
    next(read_file(path), None)


def duration_s(path: Path) -> float:
    """As its header says; 0 if it does not."""
    import av

    with suppress(OSError, av.FFmpegError):
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file, _opened(file) as container:
                return max(0, container.duration or 0) / av.time_base
    return 0.0


def _opened(file: BinaryIO) -> "InputContainer":
    import av

    # FFmpeg would take a name for a URL, and a playlist may hold more: allow neither.
    options = {"protocol_whitelist": "file"}
    return av.open(file, "r", container_options=options, metadata_errors="ignore")


def read_file(path: Path) -> Iterator[Floats]:
    """Blocks of 16 kHz mono."""
    import av  # late: it is large, and live dictation does not need it

    try:
        with path.open("rb") as file, _opened(file) as container:
            if not container.streams.audio:
                raise DictationError(f"{path} has no sound track.", _FORMATS_REMEDY)
            yield from _resampled(_frames(container))
    except av.FFmpegError as error:
        raise DictationError(
            f"{path} is damaged or is not audio ({reason(error)}).", _FORMATS_REMEDY
        ) from error
    except OSError as error:
        raise DictationError(
            f"Cannot read {path} ({reason(error)}).",
            "Check its name, and that it is a file with sound in it that you may read.",
        ) from error


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    import av

    damage = None
    decoded_any = False
    for packet in container.demux(container.streams.audio[0]):
        try:
            frames = packet.decode()
        except av.InvalidDataError as error:
            damage = error  # one bad packet should not cost the rest of the recording
            continue
        decoded_any = decoded_any or bool(frames)
        yield from frames
    if damage and not decoded_any:
        raise damage


def _resampled(frames: Iterator["AudioFrame"]) -> Iterator[Floats]:
    import av

    shape = None
    resampler = None
    for frame in frames:
        # Joined recordings can change their rate or channels part-way.
        if resampler is None or shape != (frame.rate, frame.layout.name, frame.format.name):
            if resampler:
                yield resampler.flush()
            shape = (frame.rate, frame.layout.name, frame.format.name)
            resampler = Resampler(frame.rate)
            to_floats = av.AudioResampler(format="flt")
        for floats in to_floats.resample(frame):
            yield resampler.push(
                np.asarray(floats.to_ndarray(), np.float32).reshape(floats.samples, -1)
            )
    if resampler:
        yield resampler.flush()

"""Any format, with the FFmpeg inside PyAV."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from dictation.audio.files.sound import damaged, soundless
from dictation.audio.resampler import Resampler
from dictation.errors import reason
from dictation.transcript import Floats


def duration_s(path: Path) -> float:
    try:
        with path.open("rb") as file, _opened(file) as container:
            return max(0, container.duration or 0) / av.time_base
    except av.FFmpegError:
        return 0.0


def read(path: Path) -> Iterator[Floats]:
    try:
        with path.open("rb") as file, _opened(file) as container:
            if not container.streams.audio:
                raise soundless(path)
            yield from _resampled(_frames(container))
    except av.FFmpegError as error:
        raise damaged(path, reason(error)) from error


def _opened(file: BinaryIO) -> InputContainer:
    # FFmpeg would take a name for a URL, and a playlist may hold more: allow neither.
    options = {"protocol_whitelist": "file"}
    return av.open(file, "r", container_options=options, metadata_errors="ignore")


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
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


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[Floats]:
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

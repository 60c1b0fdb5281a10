"""Sound that arrives through a pipe: in any format, or as bare samples."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from dictation.audio.files import OnNotice, read_file, read_stream
from dictation.transcript import Floats

_OPENING_BYTES = 8192
_SIGNATURE = re.compile(
    rb"(RIF[FX]|RF64)....(WAVE|AVI )|riff\x2e\x91|FORM....AIF|caff\0|\.snd|OggS|fLaC|ID3[\2-\4]\0"
    rb"|\x1a\x45\xdf\xa3|....ftyp|\x30\x26\xb2\x75|FLV\x01|#!AMR|\0\0\x01\xba|wvpk|MAC |nut/|TTA1",
    re.DOTALL,
)
# Broadcast formats have no header, and bare samples can begin like one of their frames.
_WITHOUT_SIGNATURE = ("mp3", "aac", "loas", "ac3", "eac3", "dts", "mpegts")


def read_pipe(read: Callable[[int], bytes], name: str, on_notice: OnNotice) -> Iterator[Floats]:
    """`read` gives what has arrived. What is in no format is 16 kHz mono, 16-bit little-endian."""
    from dictation.audio.files import decoding  # while the first sound is on its way

    opening = b""
    while len(opening) < _OPENING_BYTES and (more := read(_OPENING_BYTES - len(opening))):
        opening += more
    pipe = _Pipe(opening, read, name)
    if opening[4:8] == b"ftyp" and b"moov" not in opening:  # an MP4 with its index at the end
        yield from read_file(io.BufferedReader(pipe), on_notice=on_notice)
    elif _SIGNATURE.match(opening) or decoding.format_of_opening(opening) in _WITHOUT_SIGNATURE:
        yield from read_stream(pipe, name, on_notice)
    else:
        yield from _bare_samples(pipe)


def _bare_samples(pipe: io.RawIOBase) -> Iterator[Floats]:
    data = b""
    while chunk := pipe.read(32_768):
        data += chunk
        samples = np.frombuffer(data, "<i2", count=len(data) // 2)
        data = data[samples.nbytes :]
        yield (samples / 32768).astype(np.float32)


class _Pipe(io.RawIOBase):
    """The whole pipe again, after its opening has been looked at."""

    def __init__(self, opening: bytes, read: Callable[[int], bytes], name: str) -> None:
        self.name = name
        self._opening = io.BytesIO(opening)
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._opening.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

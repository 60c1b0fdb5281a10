"""WAV, AIFF, FLAC, MP3, Vorbis and Opus, with libsndfile."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import soundfile

from dictation.audio.files.messages import CUT_OFF, damaged, partly_read
from dictation.audio.files.parts import Part, find_parts, flac_without_length
from dictation.audio.resampler import Resampler
from dictation.transcript import Floats

_BLOCK = 4096
# libsndfile gives the largest number it has for a length that it does not know.
_UNKNOWN_FRAMES = 2**62
# MP3 encoders and decoders disagree by a frame or two.
_SLACK_S = 0.2


def readable_parts(path: Path) -> list[Part]:
    """Empty unless libsndfile knows the format of every part."""
    parts = [_past_a_stale_length(path, part) for part in find_parts(path)]
    try:
        duration_s(path, parts)
    except soundfile.LibsndfileError:
        return []
    return parts


def duration_s(path: Path, parts: Sequence[Part]) -> float:
    total = 0.0
    for part in parts:
        with _opened(path, part) as sound:
            total += sound.frames / sound.samplerate if sound.frames < _UNKNOWN_FRAMES else 0
    return total


def read(path: Path, parts: Sequence[Part], on_notice: Callable[[str], object]) -> Iterator[Floats]:
    faults = [CUT_OFF for part in parts if part.lacks_sound]
    has_sound = False
    for part in parts:
        for block in _read_part(path, part, faults.append):
            has_sound = has_sound or len(block) > 0
            yield block
    if faults and not has_sound:
        raise damaged(path, faults[0])
    if faults:
        on_notice(partly_read(path, faults[0]))


def _past_a_stale_length(path: Path, part: Part) -> Part:
    """FLAC gives its length in samples, so only its decoder can tell whether more follow."""
    if unbounded := flac_without_length(path, part):
        with suppress(soundfile.LibsndfileError), _opened(path, part) as stated:
            if stated.frames < _UNKNOWN_FRAMES:
                with _opened(path, unbounded) as sound:
                    sound.seek(stated.frames)
                    return unbounded if len(sound.read(1)) else part
    return part


def _read_part(path: Path, part: Part, on_fault: Callable[[str], object]) -> Iterator[Floats]:
    with _opened(path, part) as sound:
        rate, frames, channels = sound.samplerate, sound.frames, sound.channels
    resampler = Resampler(rate)
    done, skip = 0, 0
    while done + skip < frames:
        try:
            # A decoder that has failed does not go on, so each try opens the part afresh.
            with _opened(path, part) as sound:
                if skip:
                    sound.seek(done + skip)
                while len(block := sound.read(_BLOCK, "float32", always_2d=True)):
                    for start in range(0, skip, _BLOCK):  # keeps the times after the damage true
                        silence = np.zeros((min(_BLOCK, skip - start), channels), np.float32)
                        yield resampler.push(silence)
                    done, skip = done + skip + len(block), 0
                    yield resampler.push(block)
            break
        except soundfile.LibsndfileError:
            on_fault(f"{CUT_OFF} at {done / rate:.1f} s")
            skip = 2 * skip or _BLOCK
    if done + _SLACK_S * rate < frames < _UNKNOWN_FRAMES:
        on_fault(f"{done / rate:.1f} s of its {frames / rate:.1f} s")
    yield resampler.flush()


@contextmanager
def _opened(path: Path, part: Part) -> Iterator[soundfile.SoundFile]:
    # Python opens it, since it knows best how the name is encoded.
    with path.open("rb") as file:
        is_whole = part == Part(0, path.stat().st_size)
        with _Stream(file.fileno() if is_whole else _PartFile(file, part), closefd=False) as sound:
            yield sound


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile would seek after every block, which spoils the next frame of an MP3."""
        return False


class _PartFile(io.RawIOBase):
    """A part, as a file of its own."""

    def __init__(self, file: BinaryIO, part: Part) -> None:
        self._file = file
        self._part = part
        self._size = len(part.header) + part.end - part.start
        self._place = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._place, io.SEEK_END: self._size}
        self._place = max(0, origins[whence] + offset)
        return self._place

    def readinto(self, buffer: Any) -> int:
        header = self._part.header
        wanted = max(0, min(len(buffer), self._size - self._place))
        data = header[self._place : self._place + wanted]
        self._file.seek(self._part.start + max(0, self._place - len(header)))
        data += self._file.read(wanted - len(data))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

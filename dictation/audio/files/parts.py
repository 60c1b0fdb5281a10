"""Finds all the sound in a file whose first header does not cover it.

libsndfile believes that header. But files get joined end to end, a recorder that dies leaves an
old length behind, and an MP3 need not state one. Each part found here has a header that is true.
"""

import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

# How each recording in a joined file begins: Ogg's first page, and FLAC's STREAMINFO block.
_OPENINGS = (b"OggS\0\2\0\0\0\0\0\0\0\0", b"fLaC\0\0\0\x22")
_CHUNK_NAME = re.compile(rb"[ -~]{4}")
_TAG = re.compile(rb"ID3[\2-\4]\0|TAG|APETAGEX|LYRICSBEGIN")
# Within a header's 32 bits, and a whole number of samples of any usual width in up to 10 channels.
_MOST_CHUNK_BYTES = 2**32 // 60_480 * 60_480
# A program that writes to a pipe cannot know the size, and puts a huge one.
_LEAST_PLACEHOLDER = 0x7F000000
_ByteOrder = Literal["little", "big"]

_MP3_HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef].", re.DOTALL)
_MPEG_1 = 3
_MP3_RATES = {_MPEG_1: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}
_MPEG_1_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
# Two headers in a row turn up by chance in other data.
_FEWEST_FRAMES = 4


@dataclass(frozen=True)
class Part:
    """`header`, followed by the file's bytes from `start` to `end`, makes a file of its own."""

    start: int
    end: int
    header: bytes = b""
    lacks_sound: bool = False
    """Whether some of it, or of what came just before it, is damaged or missing."""


def find_parts(path: Path) -> list[Part]:
    with (
        path.open("rb") as file,
        suppress(ValueError, OSError),  # an empty file cannot be mapped, nor one on some drives
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if parts := list(_parts(data)):
            return parts
    return [Part(0, path.stat().st_size)]


def _parts(data: mmap.mmap) -> Iterator[Part]:
    if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
        yield from _chunked_parts(data, b"data", "little")
    elif data[:4] == b"FORM" and data[8:11] == b"AIF":
        yield from _chunked_parts(data, b"SSND", "big")
    elif data[:3] == b"ID3" or _MP3_HEADER.match(data):
        yield from _mp3_parts(data)
    for opening in _OPENINGS:
        if data[: len(opening)] == opening:
            starts = [found.start() for found in re.finditer(re.escape(opening), data)]
            yield from (Part(*span) for span in pairwise([*starts, len(data)]))


def _chunked_parts(data: mmap.mmap, name: bytes, order: _ByteOrder) -> Iterator[Part]:
    """WAV and AIFF. The sound, in the chunk `name`, goes on until something else begins."""
    start, place, is_cut_off = 0, 12, False
    while place + 8 <= len(data) and _CHUNK_NAME.match(data, place):
        size = int.from_bytes(data[place + 4 : place + 8], order)
        end = min(place + 8 + size, len(data))
        if data[place : place + 4] == name:
            is_cut_off = end - place - 8 < size < _LEAST_PLACEHOLDER
        if data[place : place + 4] == data[:4]:  # another file was joined on
            yield Part(start, place)
            start, place = place, place + 12
        elif data[place : place + 4] != name or any(
            _sound_ends_at(data, end + padding, order) for padding in (0, 1)
        ):
            place = end + size % 2
        else:
            yield from _resized(data, start, place + 8, order)
            return
    yield Part(start, len(data), lacks_sound=is_cut_off)


def _resized(data: mmap.mmap, start: int, sound: int, order: _ByteOrder) -> Iterator[Part]:
    """All from `sound` on, under the header at `start` with its two sizes put right."""
    for place in range(sound, len(data), _MOST_CHUNK_BYTES):
        size = min(len(data) - place, _MOST_CHUNK_BYTES)
        header = data[:4] + min(sound - start - 8 + size, 2**32 - 1).to_bytes(4, order)
        header += data[start + 8 : sound - 4] + size.to_bytes(4, order)
        yield Part(place, place + size, header)


def _sound_ends_at(data: mmap.mmap, place: int, order: _ByteOrder) -> bool:
    if place + 8 > len(data) or _TAG.match(data, place):
        return True
    size = int.from_bytes(data[place + 4 : place + 8], order)
    return bool(_CHUNK_NAME.match(data, place)) and place + 8 + size <= len(data)


def _mp3_parts(data: mmap.mmap) -> Iterator[Part]:
    """A part is an unbroken run of frames with one rate and one number of channels."""
    place, last_end = 0, None
    while found := _MP3_HEADER.search(data, _after_id3(data, place)):
        start = found.start()
        frames, end = _run_of_frames(data, start)
        if frames < _FEWEST_FRAMES:
            place = start + 1
            continue
        follows_damage = last_end not in (None, start) and not _TAG.match(data, last_end or 0)
        stated = _stated_frames(data, start)
        is_right = stated in (frames - 1, frames)  # encoders differ on counting the Xing frame
        header = b"" if is_right else _xing_frame(found[0], frames)
        yield Part(start, end, header, follows_damage or (stated or 0) > frames + 1)
        place = last_end = end


def _after_id3(data: mmap.mmap, place: int) -> int:
    while data[place : place + 3] == b"ID3" and len(size := data[place + 6 : place + 10]) == 4:
        place += 10 + (size[0] << 21 | size[1] << 14 | size[2] << 7 | size[3])
    return place


def _run_of_frames(data: mmap.mmap, start: int) -> tuple[int, int]:
    """How many whole frames follow each other, and where they end."""
    frames, place = 0, start
    while (found := _MP3_HEADER.match(data, place)) and (size := _frame_bytes(found[0])):
        is_new = _sound_format(found[0]) != _sound_format(data[start : start + 4])
        if is_new or place + size > len(data):
            break
        if frames and _stated_frames(data, place) is not None:
            break
        frames, place = frames + 1, place + size
    return frames, place


def _sound_format(header: bytes) -> tuple[int, int, bool]:
    """The MPEG version, the index of the rate, and whether it is mono."""
    return header[1] >> 3 & 3, header[2] >> 2 & 3, header[3] >> 6 == 3


def _frame_bytes(header: bytes) -> int:
    version, rate_index, _ = _sound_format(header)
    if rate_index == 3:
        return 0
    samples, kbps = (1152, _MPEG_1_KBPS) if version == _MPEG_1 else (576, _MPEG_2_KBPS)
    padding = header[2] >> 1 & 1
    return samples * kbps[header[2] >> 4] * 125 // _MP3_RATES[version][rate_index] + padding


def _xing_offset(header: bytes) -> int:
    version, _, is_mono = _sound_format(header)
    return 4 + ((17 if is_mono else 32) if version == _MPEG_1 else (9 if is_mono else 17))


def _stated_frames(data: mmap.mmap, start: int) -> int | None:
    """The count in the Xing header, if the frame at `start` is one."""
    place = start + _xing_offset(data[start : start + 4])
    xing = data[place : place + 12]
    if xing[:4] not in (b"Xing", b"Info"):
        return None
    return int.from_bytes(xing[8:]) if int.from_bytes(xing[4:8]) & 1 else 0


def _xing_frame(like: bytes, frames: int) -> bytes:
    """A Xing header for `frames` frames in the format of the header `like`."""
    header = bytes([0xFF, like[1] | 1, 0xE0 | like[2] & 0x0C, like[3]])  # the largest, with no CRC
    xing = b"Xing" + (1).to_bytes(4) + frames.to_bytes(4)
    return (header.ljust(_xing_offset(header), b"\0") + xing).ljust(_frame_bytes(header), b"\0")

"""MP3, whose length is in a header that may be missing or wrong, so its frames are counted."""

import re
from collections.abc import Iterator
from mmap import mmap

from dictation.audio.files.parts.part import TAG, Part, after_id3

_HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef].", re.DOTALL)
_MPEG_1 = 3
_RATES = {_MPEG_1: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}
_MPEG_1_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
# Two headers in a row turn up by chance in other data.
_FEWEST_FRAMES = 4


def mp3_parts(data: mmap) -> Iterator[Part]:
    """A part is an unbroken run of frames with one rate and one number of channels."""
    if not (data[:3] == b"ID3" or _HEADER.match(data)):
        return
    place, last_end = 0, None
    while found := _HEADER.search(data, after_id3(data, place)):
        start = found.start()
        frames, end = _run_of_frames(data, start)
        if frames < _FEWEST_FRAMES:
            place = start + 1
            continue
        follows_damage = last_end not in (None, start) and not TAG.match(data, last_end or 0)
        stated = _stated_frames(data, start)
        is_right = stated in (frames - 1, frames)  # encoders differ on counting the Xing frame
        header = b"" if is_right else _xing_frame(found[0], frames)
        yield Part(start, end, header, follows_damage or (stated or 0) > frames + 1)
        place = last_end = end


def _run_of_frames(data: mmap, start: int) -> tuple[int, int]:
    """How many whole frames follow each other, and where they end."""
    frames, place = 0, start
    while (found := _HEADER.match(data, place)) and (size := _frame_bytes(found[0])):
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
    return samples * kbps[header[2] >> 4] * 125 // _RATES[version][rate_index] + padding


def _xing_offset(header: bytes) -> int:
    version, _, is_mono = _sound_format(header)
    return 4 + ((17 if is_mono else 32) if version == _MPEG_1 else (9 if is_mono else 17))


def _stated_frames(data: mmap, start: int) -> int | None:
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

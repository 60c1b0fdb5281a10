"""The formats that give their sound's size in bytes: WAV, RF64, W64, AIFF, CAF and AU."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dictation.audio.files.part import Contents, Part

_TAG = re.compile(rb"ID3[\2-\4]\0|TAG|APETAGEX|LYRICSBEGIN")
_CHUNK_NAME = re.compile(rb"[ -~]{4}")
# Within a header's 32 bits, and a whole number of samples of any usual width in up to 10 channels.
_MOST_32_BIT_BYTES = 2**32 // 60_480 * 60_480
_UNKNOWN = b"\xff" * 4
_DS64_SOUND_SIZE = slice(28, 36)


@dataclass(frozen=True)
class _Layout:
    """Of a file made of chunks, each with a name, a size and a body."""

    order: Literal["little", "big"]
    sound: bytes = b"data"
    first_chunk: int = 12
    name_bytes: int = 4
    size_bytes: int = 4
    alignment: int = 2
    sizes_count_heading: bool = False
    states_whole_size: bool = True

    @property
    def heading_bytes(self) -> int:
        return self.name_bytes + self.size_bytes

    def has_chunk_at(self, data: Contents, place: int) -> bool:
        return place + self.heading_bytes <= len(data) and bool(_CHUNK_NAME.match(data, place))

    def body_size(self, data: Contents, place: int) -> int:
        field = data[place + self.name_bytes : place + self.heading_bytes]
        size = int.from_bytes(field, self.order)
        return max(0, size - self.heading_bytes) if self.sizes_count_heading else size

    def size_field(self, body_size: int) -> bytes:
        size = body_size + (self.heading_bytes if self.sizes_count_heading else 0)
        return min(size, 256**self.size_bytes - 1).to_bytes(self.size_bytes, self.order)

    def next_chunk(self, place: int, body_size: int) -> int:
        return place + self.heading_bytes + body_size + -body_size % self.alignment

    def is_placeholder(self, size: int) -> bool:
        """A program that writes to a pipe cannot know the size, and puts a huge one."""
        return size >= 0x7F << 8 * (self.size_bytes - 1)


_LAYOUTS = {
    rb"(RIFF|RF64)....WAVE": _Layout("little"),
    rb"RIFX....WAVE": _Layout("big"),
    rb"FORM....AIF": _Layout("big", sound=b"SSND"),
    rb"riff.{20}wave": _Layout(
        "little", first_chunk=40, name_bytes=16, size_bytes=8, alignment=8, sizes_count_heading=True
    ),
    rb"caff\0\x01": _Layout(
        "big", first_chunk=8, size_bytes=8, alignment=1, states_whole_size=False
    ),
}


def chunked_parts(data: Contents) -> Iterator[Part]:
    for opening, layout in _LAYOUTS.items():
        if re.match(opening, data, re.DOTALL):
            yield from _parts(data, layout)


def au_parts(data: Contents) -> Iterator[Part]:
    """Nothing may follow its sound, so it is read as if it gave no size."""
    if data[:4] == b".snd" and len(data) > 12:
        end = int.from_bytes(data[4:8]) + int.from_bytes(data[8:12])
        yield Part(12, len(data), data[:8] + _UNKNOWN, end > len(data) and data[8:12] != _UNKNOWN)


def _parts(data: Contents, layout: _Layout) -> Iterator[Part]:
    """The sound goes on until something else begins."""
    start, place = 0, layout.first_chunk
    while layout.has_chunk_at(data, place):
        name, size = data[place : place + 4], layout.body_size(data, place)
        if name == data[:4]:  # another file was joined on
            yield Part(start, place)
            start, place = place, place + layout.first_chunk
            continue
        if name == layout.sound:
            is_stated = not layout.is_placeholder(size)
            if data[start + 12 : start + 16] == b"ds64":
                size = int.from_bytes(data[start : start + 36][_DS64_SOUND_SIZE], "little")
                is_stated = size < 2**62
            sound = place + layout.heading_bytes
            is_cut_off = sound + size > len(data)
            # Not every program pads a chunk.
            ends = (sound + size, layout.next_chunk(place, size))
            if is_cut_off or not any(_has_no_sound_from(data, layout, end) for end in ends):
                yield from _resized(data, layout, start, sound, is_cut_off and is_stated)
                return
        place = layout.next_chunk(place, size)
    yield Part(start, len(data))


def _has_no_sound_from(data: Contents, layout: _Layout, place: int) -> bool:
    """Sound can look like one chunk, but not like chunks that lead exactly to an end."""
    while place + layout.heading_bytes <= len(data):
        if _TAG.match(data, place) or data[place : place + 4] == data[:4]:
            return True
        size = layout.body_size(data, place)
        if not layout.has_chunk_at(data, place) or place + layout.heading_bytes + size > len(data):
            return False
        place = layout.next_chunk(place, size)
    return True


def _resized(
    data: Contents, layout: _Layout, start: int, sound: int, is_cut_off: bool
) -> Iterator[Part]:
    """All from `sound` on, under the header at `start` with its sizes put right."""
    header = bytearray(data[start:sound])
    if header.startswith(b"RF64"):  # a WAV, but for the chunk with its sizes
        header[:4], header[12:16] = b"RIFF", b"JUNK"
    most = _MOST_32_BIT_BYTES if layout.size_bytes == 4 else len(data)
    for place in range(sound, len(data), most):
        size = min(len(data) - place, most)
        header[-layout.size_bytes :] = layout.size_field(size)
        if layout.states_whole_size:
            whole = layout.size_field(len(header) - layout.heading_bytes + size)
            header[layout.name_bytes : layout.heading_bytes] = whole
        yield Part(place, place + size, bytes(header), is_cut_off)

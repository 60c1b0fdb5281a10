"""A stretch of a file that can be read as a file of its own."""

import re
from dataclasses import dataclass
from mmap import mmap

TAG = re.compile(rb"ID3[\2-\4]\0|TAG|APETAGEX|LYRICSBEGIN")
"""How a title or the like begins, where it is not in the format's own wrapping."""


@dataclass(frozen=True)
class Part:
    """`header`, followed by the file's bytes from `start` to `end`, makes a file of its own."""

    start: int
    end: int
    header: bytes = b""
    lacks_sound: bool = False
    """Whether some of it, or of what came just before it, is damaged or missing."""


def after_id3(data: mmap, place: int) -> int:
    while data[place : place + 3] == b"ID3" and len(size := data[place + 6 : place + 10]) == 4:
        place += 10 + (size[0] << 21 | size[1] << 14 | size[2] << 7 | size[3])
    return place

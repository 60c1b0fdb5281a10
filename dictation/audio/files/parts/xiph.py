"""Ogg and FLAC, which end where their pages and frames do."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from mmap import mmap
from pathlib import Path

from dictation.audio.files.parts.part import Part, after_id3

_FIRST_PAGE = re.compile(rb"OggS\0\x02\0{8}")
_PAGE = b"OggS\0"
_PAGE_HEADER_BYTES = 27  # the last gives the number of sizes that follow
_STREAM_INFO = re.compile(rb"fLaC[\0\x80]\0\0\x22")
_LENGTH_END, _LENGTH_BITS = 26, 36


def ogg_parts(data: mmap) -> Iterator[Part]:
    for start, end in _recordings(data, _FIRST_PAGE, 0):
        yield Part(start, end, lacks_sound=_ends_inside_a_page(data, start, end))


def flac_parts(data: mmap) -> Iterator[Part]:
    for start, end in _recordings(data, _STREAM_INFO, after_id3(data, 0)):
        yield Part(start, end)


def flac_without_length(path: Path, part: Part) -> Part | None:
    """The same part with a header that states no length; None if it is not FLAC."""
    with path.open("rb") as file:
        file.seek(part.start)
        header = file.read(_LENGTH_END)
    if part.header or not _STREAM_INFO.match(header):
        return None
    cleared = int.from_bytes(header) >> _LENGTH_BITS << _LENGTH_BITS
    return replace(part, start=part.start + len(header), header=cleared.to_bytes(len(header)))


def _recordings(data: mmap, opening: re.Pattern[bytes], first: int) -> Iterator[tuple[int, int]]:
    if opening.match(data, first):
        starts = [found.start() for found in opening.finditer(data, first)]
        yield from pairwise([*starts, len(data)])


def _ends_inside_a_page(data: mmap, start: int, end: int) -> bool:
    """Live recorders leave out the mark on the last page, so its lack means nothing."""
    page = data.rfind(_PAGE, start, end)
    if (sizes := page + _PAGE_HEADER_BYTES) > end:
        return True
    body = sizes + data[sizes - 1]
    return body + sum(data[sizes:body]) > end

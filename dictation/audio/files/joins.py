"""Finds all the sound in a file whose first header does not cover it.

FFmpeg stops, without an error, where that header says. But files get joined end to end, and a
recorder that dies leaves an old length behind.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from dictation.audio.files.chunked import au_parts, chunked_parts
from dictation.audio.files.part import Contents, Part

_OGG = re.compile(rb"OggS\0\x02\0{8}")
_LATER_OGG_PAGE = re.compile(rb"OggS\0[^\x02]")
_FLAC = re.compile(rb"fLaC[\0\x80]\0\0\x22")
_ASF = re.compile(re.escape(bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")))  # WMA and WMV
_MATROSKA = re.compile(rb"\x1a\x45\xdf\xa3.{1,8}?\x42\x86\x81\x01", re.DOTALL)
_SIGNATURES = (_OGG, _FLAC, _ASF, _MATROSKA)
_SEGMENT = re.compile(rb"\x18\x53\x80\x67\x01(.{7})", re.DOTALL)  # with its size
_ID3 = re.compile(rb"ID3[\2-\4]\0.[\0-\x7f]{4}(?:[A-Z0-9]{3}|\0{4})", re.DOTALL)
_MP3_FRAME = re.compile(rb"\xff[\xe0-\xff]")
_WINDOW, _LONGEST_SIGNATURE = 2**20, 32
_OGG_PAGE_HEADER_BYTES = 27  # the last gives the number of sizes that follow


def find_parts(data: Contents) -> list[Part]:
    # Each gives nothing for a format that is not its own.
    for parts_of in (chunked_parts, au_parts, _mp4_parts, _parts_by_signature):
        if parts := list(parts_of(data)):
            return parts
    return [Part(0, len(data))]


def _parts_by_signature(data: Contents) -> Iterator[Part]:
    """A new recording begins wherever the first one's signature comes again."""
    first = _after_tags(data, 0)
    signature = next((each for each in _SIGNATURES if each.match(data, first)), None)
    if signature is None and not (first or _MP3_FRAME.match(data)):
        return
    starts = [0]
    while True:
        start = _search(signature or _ID3, data, _earliest_join(data, starts[-1]))
        if _after_tags(data, start) >= len(data):
            break
        starts.append(start)
    for start, end in pairwise([*starts, len(data)]):
        is_cut_off = signature is _OGG and _ends_inside_a_page(data, start, end)
        yield Part(start, end, is_cut_off=is_cut_off)


def _earliest_join(data: Contents, start: int) -> int:
    if _OGG.match(data, start):  # it opens with a page for each track
        return _search(_LATER_OGG_PAGE, data, start)
    if _MATROSKA.match(data, start) and (segment := _SEGMENT.search(data, start, start + 100)):
        end = segment.end() + int.from_bytes(segment[1])
        if end <= len(data):  # which spares searching a whole video
            return end
    return _after_tags(data, start) + 1


def _search(pattern: re.Pattern[bytes], data: Contents, start: int) -> int:
    """Where it next matches, or the end. A search holds the GIL, so each covers only a window."""
    for place in range(start, len(data), _WINDOW):
        if found := pattern.search(data, place, place + _WINDOW + _LONGEST_SIGNATURE):
            return found.start()
    return len(data)


def _after_tags(data: Contents, place: int) -> int:
    while data[place : place + 3] == b"ID3" and len(size := data[place + 6 : place + 10]) == 4:
        place += 10 + (size[0] << 21 | size[1] << 14 | size[2] << 7 | size[3])
    return place


def _ends_inside_a_page(data: Contents, start: int, end: int) -> bool:
    """Live recorders leave out the mark on the last page, so its lack means nothing."""
    page = data.rfind(b"OggS\0", start, end)
    if (sizes := page + _OGG_PAGE_HEADER_BYTES) > end:
        return True
    body = sizes + data[sizes - 1]
    return body + sum(data[sizes:body]) > end


def _mp4_parts(data: Contents) -> Iterator[Part]:
    """It follows the sizes of the boxes, since a video may be too large to search."""
    if data[4:8] != b"ftyp":
        return
    start = place = 0
    has_index = False
    while place + 8 <= len(data):
        size, name = int.from_bytes(data[place : place + 4]), data[place + 4 : place + 8]
        if size == 1:
            size = int.from_bytes(data[place + 8 : place + 16])
        if size < 8:
            break
        if name == b"ftyp" and has_index:
            yield Part(start, place)
            start, has_index = place, False
        has_index = has_index or name == b"moov"
        place += size
    yield Part(start, len(data))

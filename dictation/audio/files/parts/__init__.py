"""Finds all the sound in a file whose first header does not cover it.

libsndfile believes that header. But files get joined end to end, a recorder that dies leaves an
old length behind, and an MP3 need not state one. Each part found here has a header that is true.
"""

from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

from dictation.audio.files.parts.chunked import au_parts, chunked_parts
from dictation.audio.files.parts.mp3 import mp3_parts
from dictation.audio.files.parts.part import Part
from dictation.audio.files.parts.xiph import flac_parts, flac_without_length, ogg_parts

__all__ = ["Part", "find_parts", "flac_without_length"]


def find_parts(path: Path) -> list[Part]:
    with (
        path.open("rb") as file,
        suppress(ValueError, OSError),  # an empty file cannot be mapped, nor one on some drives
        mmap(file.fileno(), 0, access=ACCESS_READ) as data,
    ):
        # Each gives nothing for a format that is not its own.
        for parts_of in (chunked_parts, au_parts, ogg_parts, flac_parts, mp3_parts):
            if parts := list(parts_of(data)):
                return parts
    return [Part(0, path.stat().st_size)]

"""Reads the stream in which FFmpeg hands over decoded sound.

Bare samples would lose the file's clock. Matroska (RFC 9559) puts a time on every block.
"""

from collections.abc import Iterator
from typing import IO

import numpy as np

from dictation.transcript import Floats

_SEGMENT, _TRACKS, _TRACK, _AUDIO, _CLUSTER = 0x18538067, 0x1654AE6B, 0xAE, 0xE1, 0x1F43B675
_CHANNELS, _CLUSTER_TIME, _SIMPLE_BLOCK, _BLOCK_GROUP, _BLOCK = 0x9F, 0xE7, 0xA3, 0xA0, 0xA1
_PARENTS = (_SEGMENT, _TRACKS, _TRACK, _AUDIO, _CLUSTER, _BLOCK_GROUP)


def timed_blocks(stream: IO[bytes]) -> Iterator[tuple[float, Floats]]:
    """The start in seconds and the [samples, channels] of each block, from one track of floats."""
    channels, cluster_ms = 1, 0
    for element, body in _elements(stream):
        if element == _CHANNELS:
            channels = int.from_bytes(body)
        elif element == _CLUSTER_TIME:
            cluster_ms = int.from_bytes(body)
        elif element in (_SIMPLE_BLOCK, _BLOCK):  # the track's number, a time, flags, the samples
            start_ms = cluster_ms + int.from_bytes(body[1:3], signed=True)
            yield start_ms / 1000, np.frombuffer(body, "<f4", offset=4).reshape(-1, channels)


def _elements(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    while (element := _number(stream)) and (size := _number(stream)):
        if element not in _PARENTS:  # a parent's children simply follow
            size -= 1 << size.bit_length() - 1  # its highest bit only marks its width
            if len(body := stream.read(size)) == size:
                yield element, body


def _number(stream: IO[bytes]) -> int:
    """It has one more byte for each leading zero bit. 0 at the end of the stream."""
    first = stream.read(1)
    return int.from_bytes(first + stream.read(8 - first[0].bit_length())) if first else 0

"""One of a file's sound tracks."""

from collections.abc import Iterable
from typing import NamedTuple


class Track(NamedTuple):
    name: str
    """Its number, and its language if the file gives one."""
    is_default: bool


def default_track(tracks: Iterable[Track]) -> int:
    """Counted from 1."""
    return next((number for number, each in enumerate(tracks, 1) if each.is_default), 1)

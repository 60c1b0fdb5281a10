"""Reads and checks files that may be far larger than they should be."""

import json
import re
from pathlib import Path
from typing import Any

# A few bytes of JSON can stand for a far larger object, so its values are counted too.
MOST_JSON_VALUES = 3_000_000
_MOST_KEY_PARTS = 20
_PART = rb"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rb"(?:\.%s){%d}" % (_PART, _MOST_KEY_PARTS))

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
"""The errors that a parsed document causes if it lacks the expected shape."""


class TooLargeError(ValueError):
    pass


def read_at_most(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as file:
        return check_size(file.read(most_bytes + 1), most_bytes)


def check_size(data: bytes, most_bytes: int) -> bytes:
    if len(data) > most_bytes:
        size = f"{most_bytes // 10**6} MB" if most_bytes >= 10**6 else f"{most_bytes // 1024} kB"
        raise TooLargeError(f"it is larger than {size}")
    return data


def check_json(data: bytes) -> bytes:
    if sum(map(data.count, b",[{")) > MOST_JSON_VALUES:
        raise TooLargeError(f"it has over {MOST_JSON_VALUES:,} values")
    return data


def check_toml(data: bytes) -> bytes:
    # The parsers' time and memory grow with the square of the parts in a key such as a.b.c.
    if _DEEP_KEY.search(data):
        raise TooLargeError(f"a key in it has over {_MOST_KEY_PARTS} parts")
    return data


def read_json(path: Path, most_bytes: int) -> Any:
    return json.loads(check_json(read_at_most(path, most_bytes)))

"""Keeps changes of model from piling up memory that glibc holds and nobody uses."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_pool() -> None:
    """Otherwise what a model leaves stays in its thread's pool, where the next cannot use it."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

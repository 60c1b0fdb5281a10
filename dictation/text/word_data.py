"""Word lists as arrays. Their sources take seconds to read, which no launch should wait for.

So each is built when it is first needed, kept in the user's cache, and mapped from there.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

_LIST_NAMES = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "nn": "nb", "tl": "fil"}


def mapped(name: str, sources: list[Path], build: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The array is built again if a source has changed its size."""
    sizes = "-".join(str(source.stat().st_size) for source in sources)
    path = platformdirs.user_cache_path("dictation", False) / "words" / f"{name}-{sizes}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    built = build()
    with suppress(OSError):  # without a cache, it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(unfinished := path.with_suffix(f".{os.getpid()}-{id(built)}.npy"), built)
        unfinished.replace(path)
    return built


def frequency_list(language: str, size: str) -> Path | None:
    """The wordfreq library's file, if it has one: "small" goes down to once in a million words."""
    package = find_spec("wordfreq")
    assert package
    name = f"{size}_{_LIST_NAMES.get(language, language)}.msgpack.gz"
    path = Path(str(package.origin)).with_name("data") / name
    return path if path.exists() else None


def frequencies_in(path: Path) -> Iterator[tuple[str, int]]:
    """Each case-folded word with its Zipf frequency in hundredths, the commonest first."""
    import wordfreq  # late: it takes a fifth of a second

    # The nth bucket holds the words that are n hundredths of a power of ten below certainty.
    buckets = enumerate(wordfreq.read_cBpack(str(path)))
    return ((word, 900 - n) for n, words in buckets for word in words)

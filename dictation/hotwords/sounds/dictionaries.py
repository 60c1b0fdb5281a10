"""What is known of words: how common they are, and how the English ones are said."""

import lzma
import zlib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dictation.text.word_data import frequencies_in, frequency_list, mapped

ASSETS = Path(__file__).parents[2] / "assets"
PRONUNCIATIONS = ASSETS / "sounds" / "english.txt.xz"

# For a word that a language's list lacks. The short lists stop at 3 on the Zipf scale.
_NOT_IN_SHORT_LIST, _NO_LIST = 2.0, 3.5


def listed_sounds(word: str) -> list[str]:
    """From the CMU Pronouncing Dictionary. `word` is in lower case."""
    entries, key = pronunciations(), word.encode()
    if len(key) >= entries.itemsize:
        return []
    first, end = entries.searchsorted(np.array([key + b" ", key + b"!"], entries.dtype))
    return [each[len(key) + 2 :].decode() for each in entries[first:end].tolist()]


@lru_cache(maxsize=8192)
def commonness(word: str, language: str = "en") -> float:
    """On the Zipf scale: 3 is once in a million words and 6 once in a thousand. 0 if unknown."""
    entries, unlisted = _frequencies(language)
    key = zlib.crc32(word.casefold().encode(errors="replace"))
    at = entries.searchsorted(np.uint64(key << 16))
    found, hundredths = divmod(int(entries[at]), 1 << 16) if at < len(entries) else (None, 0)
    return hundredths / 100 if found == key else unlisted


@cache
def pronunciations() -> NDArray[np.bytes_]:
    """Each is a word, a space, a digit that keeps the dictionary's order, and the sounds."""

    def build() -> NDArray[np.bytes_]:
        lines = lzma.decompress(PRONUNCIATIONS.read_bytes()).splitlines()
        numbered, previous, rank = [], b"", 0
        for word, sounds in map(bytes.split, lines):
            previous, rank = word, (rank + 1) * (word == previous)
            numbered.append(b"%s %d%s" % (word, rank, sounds))
        return np.sort(np.array(numbered))

    return mapped("pronunciations", [PRONUNCIATIONS], build)


@cache
def _frequencies(language: str) -> tuple[NDArray[np.uint64], float]:
    """Each entry is a word's CRC-32, then 16 bits for its commonness in hundredths."""
    long = frequency_list(language, "large")
    if not (source := long or frequency_list(language, "small")):
        return np.zeros(0, np.uint64), _NO_LIST

    def build() -> NDArray[np.uint64]:
        entries = (zlib.crc32(word.encode()) << 16 | zipf for word, zipf in frequencies_in(source))
        return np.sort(np.fromiter(entries, np.uint64))

    return mapped(f"words-{language}", [source], build), 0.0 if long else _NOT_IN_SHORT_LIST

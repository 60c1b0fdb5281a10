"""What is known of English words: how they are said, and how common they are.

Both are kept as sorted arrays, which take a fifth of the memory of a dict.
"""

import lzma
import re
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

_LONGEST_WORD = 20
_LONG_WORD = 6
_LOOK_ALIKES = 20
_SOFT_C = re.compile(b"c(?=[eiy])")
_ALIKE = bytes.maketrans(b"eiouybdgcqvz", b"aaaaaptkkkfs")
_FAINT = re.compile(rb"([a-z])(?=\1)|a\b")


def load_dictionaries() -> None:
    """It takes most of a second, which should not fall on somebody's first word."""
    _pronunciations()
    _long_words()


def listed_sounds(word: str) -> list[str]:
    """From the CMU Pronouncing Dictionary. `word` is in lower case."""
    words, sounds = _pronunciations()
    return [each.decode() for each in sounds[_entries(words, word)].tolist()]


@lru_cache(maxsize=4096)
def commonness(word: str) -> float:
    """On the Zipf scale: 3 is once in a million words and 6 once in a thousand. 0 if unknown."""
    words, zipfs = _frequencies()
    return float(zipfs[_entries(words, word)].sum())


@lru_cache(maxsize=1024)
def look_alikes(letters: str) -> list[str]:
    """The long words that are spelt most like `letters`, if like sounds count as the same."""
    (wanted,) = _skeletons([letters.encode()])
    words, skeletons = _long_words()
    lengths = np.strings.str_len(skeletons)
    first, last = lengths.searchsorted([len(wanted) - 1, len(wanted) + 2])
    found = process.extract(
        wanted,
        skeletons[first:last].tolist(),
        scorer=Levenshtein.distance,
        limit=_LOOK_ALIKES,
        score_cutoff=len(wanted) // 4,
    )
    return [words[first + index].decode() for _, _, index in found]


def _skeletons(words: list[bytes]) -> list[bytes]:
    """Far rougher than a pronunciation, but quick enough for a whole dictionary."""
    text = _SOFT_C.sub(b"s", b" ".join(words).replace(b"ph", b"f").replace(b"x", b"ks"))
    return _FAINT.sub(b"", text.translate(_ALIKE, b"h'")).split(b" ")


@cache
def _long_words() -> tuple[NDArray[np.bytes_], NDArray[np.bytes_]]:
    """With their skeletons, the shortest of those first."""
    words, _ = _frequencies()
    words = words[(np.strings.str_len(words) >= _LONG_WORD) & np.strings.isalpha(words)]
    skeletons = _array(_skeletons(words.tolist()))
    order = np.strings.str_len(skeletons).argsort(kind="stable")
    return words[order], skeletons[order]


def _entries(words: NDArray[np.bytes_], word: str) -> slice:
    if len(key := word.encode()) > _LONGEST_WORD:
        return slice(0)
    return slice(words.searchsorted(key), words.searchsorted(key, "right"))


@cache
def _pronunciations() -> tuple[NDArray[np.bytes_], NDArray[np.bytes_]]:
    packed = files("dictation").joinpath("assets/sounds/english.txt.xz").read_bytes()
    fields = lzma.decompress(packed).split()
    return _array(fields[::2]), _array(fields[1::2])


@cache
def _frequencies() -> tuple[NDArray[np.bytes_], NDArray[np.float32]]:
    import wordfreq  # late: it takes a fifth of a second

    buckets = wordfreq.read_cBpack(wordfreq.available_languages("large")["en"])
    kept = [[w for w in map(str.encode, each) if len(w) <= _LONGEST_WORD] for each in buckets]
    words = _array([word for bucket in kept for word in bucket])
    # The nth bucket holds the words that are n hundredths of a power of ten below certainty.
    zipfs = np.repeat(9 - np.arange(len(kept)) / 100, list(map(len, kept)))
    order = words.argsort()
    return words[order], zipfs[order].astype(np.float32)


def _array(items: list[bytes]) -> NDArray[np.bytes_]:
    return np.array(items, f"S{_LONGEST_WORD}")

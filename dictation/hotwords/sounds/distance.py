"""How unlike two strings of sounds are. To take one consonant for a quite different one costs 1."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from dictation.transcript import Floats

# Where each is made: from front to back, and from closed to open.
_VOWELS = {
    "I": (0, 0),
    "i": (0.3, 0.6),
    "E": (0, 1),
    "e": (0.2, 1.5),
    "a": (0.6, 2.4),
    "Y": (0.5, 2.2),
    "W": (1.6, 2.3),
    "A": (1.3, 2.4),
    "o": (1.9, 1.9),
    "O": (2, 1.3),
    "u": (1.7, 0.5),
    "U": (2, 0),
    "@": (1, 1.3),
}
_OTHER_VOWEL, _PER_STEP = 0.1, 0.25
# Any vowel may lose its colour when it is not stressed, and spelling does not show the stress.
_TO_SCHWA = 0.25
_ALIKE = {
    0.15: "sz nN SZ TD",
    0.3: "pb td kg fv CJ SC ZJ yI yi wU wu",
    0.45: "mn fT vD tT dD vb vw SJ sS zZ tC dJ",
    0.65: "ptk bdg lr lw mN fp sT zD hk hf rw ln dl dr sC zJ yJ lO lU r@ pv fs mb nd",
}
_CONSONANTS = "pbtdkgfvTDszSZCJhmnNlrwy"
_CHEAP_GAPS = {"@": 0.35, "h": 0.35, "y": 0.35, "w": 0.5, "r": 0.4, "i": 0.5, "t": 0.7, "d": 0.7}
_GAP = {
    sound: _CHEAP_GAPS.get(sound, 0.7 if sound in _VOWELS else 0.9)
    for sound in (*_VOWELS, *_CONSONANTS)
}
_OUTLINE = str.maketrans(
    "".join(_VOWELS) + "bdgvzZCJTDNm", "a" * len(_VOWELS) + "ptkfsSSSttnn", "hy"
)
# A second vowel, and the r that many accents drop.
_FAINT = re.compile("(?<=a)(a|r(?!a))")
_NO_VOWELS = str.maketrans("", "", "".join(_VOWELS))


def _costs() -> tuple[Floats, Floats]:
    """Of each sound's gap and of each substitution, by ASCII code. Code 0 is padding."""
    gaps, swaps = np.zeros(128, np.float32), 1 - np.eye(128, dtype=np.float32)
    gaps[list(map(ord, _GAP))] = list(_GAP.values())
    swaps[:, 0] = np.inf
    costs = {
        (a, b): _TO_SCHWA if "@" in (a, b) else _OTHER_VOWEL + _PER_STEP * math.dist(here, there)
        for (a, here), (b, there) in combinations(_VOWELS.items(), 2)
    }
    for cost, groups in _ALIKE.items():
        costs |= {pair: cost for group in groups.split() for pair in combinations(group, 2)}
    for (a, b), cost in costs.items():
        swaps[ord(a), ord(b)] = swaps[ord(b), ord(a)] = cost
    return gaps, swaps


_GAPS, _SWAPS = _costs()


def outline(sounds: str) -> str:
    """Without the differences that are most often misheard, for a quick first comparison."""
    return _FAINT.sub("", sounds.translate(_OUTLINE))


def consonants(sounds: str) -> str:
    return sounds.translate(_NO_VOWELS)


@lru_cache(maxsize=4096)
def distance(first: str, second: str) -> float:
    """The cheapest way to change one into the other."""
    return float(distances(first, [second])[0])


def distances(sounds: str, others: Sequence[str]) -> Floats:
    """To each of `others`, which are all measured at once."""
    padded = np.array(others, "S").view(np.uint8).reshape(len(others), -1).T  # [places, others]
    gaps = _GAPS[padded]
    # Each cell holds its cost less the gaps up to there, so that insertions are a running minimum.
    row = np.zeros((len(padded) + 1, len(others)), np.float32)
    for sound in sounds.encode():
        diagonal = row[:-1] + _SWAPS[sound][padded] - gaps
        row += _GAPS[sound]
        np.minimum(row[1:], diagonal, out=row[1:])
        np.minimum.accumulate(row, out=row)
    total: Floats = np.round(np.abs(row[-1] + gaps.sum(axis=0)), 3)
    return total

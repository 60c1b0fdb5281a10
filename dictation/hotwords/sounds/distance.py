"""How unlike two strings of sounds are. To take one consonant for a quite different one costs 1."""

import math
import re
from functools import lru_cache
from itertools import combinations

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


def _substitutions() -> dict[str, dict[str, float]]:
    costs = {a: {b: float(a != b) for b in _GAP} for a in _GAP}
    for a, b in combinations(_VOWELS, 2):
        cost = _OTHER_VOWEL + _PER_STEP * math.dist(_VOWELS[a], _VOWELS[b])
        costs[a][b] = costs[b][a] = _TO_SCHWA if "@" in (a, b) else cost
    for cost, groups in _ALIKE.items():
        for a, b in (pair for group in groups.split() for pair in combinations(group, 2)):
            costs[a][b] = costs[b][a] = cost
    return costs


_SUBSTITUTIONS = _substitutions()


def outline(sounds: str) -> str:
    """Without the differences that are most often misheard, for a quick first comparison."""
    return _FAINT.sub("", sounds.translate(_OUTLINE))


@lru_cache(maxsize=4096)
def distance(first: str, second: str) -> float:
    """The cheapest way to change one into the other."""
    gaps = [_GAP[sound] for sound in second]
    row = [0.0]
    for gap in gaps:
        row.append(row[-1] + gap)
    for sound in first:
        costs, own_gap, above = _SUBSTITUTIONS[sound], _GAP[sound], row
        row = [last := above[0] + own_gap]
        for other, gap, diagonal, straight in zip(second, gaps, above, above[1:], strict=False):
            row.append(last := min(diagonal + costs[other], straight + own_gap, last + gap))
    return row[-1]

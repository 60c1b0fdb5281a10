"""Recognises the voices that the user has asked us to remember."""

import re
from collections.abc import Mapping, Sequence

from dictation.speakers.clustering import Voice, distances

Known = Mapping[str, Voice]

LEAST_S = 4.0
"""Less speech than this is neither remembered nor recognised."""
NEAR = 0.25
"""scripts/speaker_thresholds.py shows how many strangers come within this distance."""
EXPECTED = {"near": 0.35, "least_s": 1.5}
"""For voices that are said to be in the recording. About 1% of strangers then get a name."""
_MARGIN = 0.05
_NOISE_S = 0.3


def remembered_names(
    voices: Sequence[Voice], known: Known, near: float = NEAR, least_s: float = LEAST_S
) -> list[str]:
    """Each voice's name, or "" unless the match is clear. No name is given twice."""
    names = [""] * len(voices)
    if voices and known:
        table = distances(voices, list(known.values()), _NOISE_S)
        for column, name in enumerate(known):
            row = int(table[:, column].argmin())
            distance = table[row, column]
            is_clear = (table[row] < distance + _MARGIN).sum() == 1
            if distance < near and is_clear and voices[row].seconds >= least_s:
                names[row] = name
    return names


def numbered(number: int) -> str:
    return f"Speaker {number}"


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(r"Speaker \d+", name))

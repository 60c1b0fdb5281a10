"""Finds the terms that sound like a text."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.decoding.sounds.distance import distance, outline
from dictation.decoding.sounds.pronouncing import as_english, in_every_way
from dictation.hotword import Hotword

FURTHEST = 0.4
"""As a distance for each sound. Further off, a term would be a guess."""
_OUTLINES_COMPARED = 12
# The rules of another language are a guess at where the name comes from.
_OTHER_WAY = 0.15


class Likeness(NamedTuple):
    distance: float
    hotword: Hotword
    sounds: str


class _Entry(NamedTuple):
    hotword: Hotword
    sounds: str
    handicap: float


class SoundIndex:
    def __init__(self, hotwords: Iterable[Hotword]) -> None:
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for hotword in hotwords:
            own = enumerate(in_every_way(hotword.term))
            ways = {sounds: _OTHER_WAY * bool(rank) for rank, sounds in own}
            ways |= dict.fromkeys(filter(None, map(as_english, hotword.sounds_like)), 0.0)
            for sounds, handicap in ways.items():
                self._entries[outline(sounds)].append(_Entry(hotword, sounds, handicap))
        self._outlines: dict[int, list[str]] = defaultdict(list)
        for each in self._entries:
            self._outlines[len(each)].append(each)
        # Each reading of an utterance has most of the words of the one before.
        self.like = lru_cache(maxsize=1024)(self._like)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def near(self, text: str, most: int = 5) -> list[Hotword]:
        """The likest first."""
        return [each.hotword for each in self.like(as_english(text), FURTHEST)[:most]]

    def _like(self, sounds: str, furthest: float) -> list[Likeness]:
        """The likest first, up to a distance of `furthest` for each sound."""
        if not sounds:
            return []
        found: dict[str, Likeness] = {}
        for each in self._outlines_like(outline(sounds), int(furthest * len(sounds) + 0.3)):
            for hotword, own, handicap in self._entries[each]:
                apart = distance(sounds, own) + handicap
                known = found.get(hotword.term)
                if apart <= furthest * max(len(sounds), len(own)) and not (
                    known and known.distance <= apart
                ):
                    found[hotword.term] = Likeness(apart, hotword, own)
        return sorted(found.values(), key=lambda each: each.distance)

    def _outlines_like(self, wanted: str, edits: int) -> list[str]:
        found: list[tuple[str, float, int]] = []
        for length in range(len(wanted) - edits, len(wanted) + edits + 1):
            found += process.extract(
                wanted,
                self._outlines.get(length, ()),
                scorer=Levenshtein.distance,
                limit=_OUTLINES_COMPARED,
                score_cutoff=edits,
            )
        found.sort(key=lambda each: each[1])
        return [each for each, _, _ in found[:_OUTLINES_COMPARED]]

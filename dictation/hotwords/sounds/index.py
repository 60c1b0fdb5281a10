"""Finds the terms that sound like a text."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from heapq import nsmallest
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.hotwords.sounds.distance import distance, outline
from dictation.hotwords.sounds.pronouncing import as_english, in_every_way
from dictation.hotwords.term import Hotword

FURTHEST = 0.4
"""As a distance for each sound. Further off, a term would be a guess."""
_OUTLINES_PER_LENGTH, _ENTRIES_COMPARED = 24, 24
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
        for hotword, own, handicap in self._roughly_like(sounds, furthest):
            apart = distance(sounds, own) + handicap
            known = found.get(hotword.term)
            if apart <= furthest * max(len(sounds), len(own)) and not (
                known and known.distance <= apart
            ):
                found[hotword.term] = Likeness(apart, hotword, own)
        return sorted(found.values(), key=lambda each: each.distance)

    def _roughly_like(self, sounds: str, furthest: float) -> list[_Entry]:
        """The few that are worth measuring. Many outlines tie, so plain edits count too."""
        wanted = outline(sounds)
        # The limit is a share of the longer of the two, so a longer term may differ by more.
        edits, edits_if_longer = (int(furthest * (len(sounds) + more) + 0.3) for more in (0, 1))
        found = (
            (apart + Levenshtein.distance(sounds, entry.sounds), entry)
            for length in range(len(wanted) - edits, len(wanted) + edits_if_longer + 1)
            for each, apart, _ in process.extract(
                wanted,
                self._outlines.get(length, ()),
                scorer=Levenshtein.distance,
                limit=_OUTLINES_PER_LENGTH,
                score_cutoff=edits_if_longer if length > len(wanted) else edits,
            )
            for entry in self._entries[each]
        )
        return [entry for _, entry in nsmallest(_ENTRIES_COMPARED, found, key=itemgetter(0))]

"""Finds the terms, or any other words, that sound like a text."""

from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.hotwords.sounds.distance import distances, outline
from dictation.hotwords.sounds.pronouncing import as_spoken, in_every_way
from dictation.hotwords.term import Hotword

FURTHEST = 0.45
"""As a distance for each sound. Further off, a term would be a guess."""
_NEAR = 0.4
_MEASURED, _KEPT = 64, 8
_REMEMBERED = 1024
# The rules of another language are a guess at where the name comes from.
_OTHER_WAY = 0.15

Item = TypeVar("Item")


class Likeness(NamedTuple, Generic[Item]):
    distance: float
    item: Item
    sounds: str


class Query(NamedTuple):
    sounds: str
    furthest: float = FURTHEST


class SoundIndex(Generic[Item]):
    def __init__(self, entries: Iterable[Likeness[Item]]) -> None:
        """An entry's distance is added to every distance from it. An item may have several."""
        self._entries = list(entries)
        self._sounds = [each.sounds for each in self._entries]
        self._outlines = list(map(outline, self._sounds))
        self._outline_lengths = np.array(list(map(len, self._outlines)))
        self._lengths = np.array(list(map(len, self._sounds)), np.float32)
        self._added = np.array([each.distance for each in self._entries], np.float32)
        # Each reading of an utterance has most of the words of the one before.
        self._found: dict[Query, list[Likeness[Item]]] = {}

    def near(self, text: str, most: int = 5, language: str = "en") -> list[Item]:
        """The likest first."""
        query = Query(as_spoken(text, language), _NEAR)
        return [each.item for each in self.like([query])[0][:most]]

    def like(self, queries: Sequence[Query]) -> list[list[Likeness[Item]]]:
        """For each, the likest first. Many at once cost little more than one."""
        found = self._found = self._found if len(self._found) < _REMEMBERED else {}
        if self._entries and (new := [q for q in set(queries) if q.sounds and q not in found]):
            edits = _edits([outline(query.sounds) for query in new], self._outlines)
            found.update(zip(new, map(self._measured, new, edits), strict=True))
        return [found.get(query, []) for query in queries]

    def _measured(self, query: Query, edits: np.ndarray) -> list[Likeness[Item]]:
        """`edits` to each entry's outline show the few that are worth measuring."""
        sounds, furthest = query
        most, most_if_longer = (int(furthest * (len(sounds) + more) + 0.3) for more in (0, 1))
        rows = np.flatnonzero(edits <= most_if_longer)
        # The limit is a share of the longer of the two, so only a longer entry may differ by more.
        rows = rows[(edits[rows] <= most) | (self._outline_lengths[rows] > len(outline(sounds)))]
        if len(rows) > _MEASURED:
            rows = _least(rows, edits[rows], 8 * _MEASURED)
            # Many outlines tie, so plain edits count too.
            plain = _edits([sounds], [self._sounds[row] for row in rows.tolist()])[0]
            rows = _least(rows, plain.astype(int) + edits[rows], _MEASURED)
        if not len(rows):
            return []
        apart = distances(sounds, [self._sounds[row] for row in rows.tolist()]) + self._added[rows]
        near = np.flatnonzero(apart <= furthest * np.maximum(self._lengths[rows], len(sounds)))
        likest: dict[Item, Likeness[Item]] = {}
        for at in near[np.argsort(apart[near], kind="stable")][: 2 * _KEPT].tolist():
            _, item, own = self._entries[rows[at]]
            likest.setdefault(item, Likeness(float(apart[at]), item, own))
        return list(likest.values())[:_KEPT]


def _edits(texts: list[str], others: list[str]) -> np.ndarray:
    """[texts, others]."""
    return process.cdist(texts, others, scorer=Levenshtein.distance, dtype=np.uint8)


def _least(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return rows[np.argpartition(values, count)[:count]] if len(rows) > count else rows


def ways_to_say(hotword: Hotword, language: str = "en") -> list[Likeness[Hotword]]:
    """Its entries for an index. Empty if its sounds are not known."""
    own = enumerate(in_every_way(hotword.term, language))
    ways = {sounds: _OTHER_WAY * bool(rank) for rank, sounds in own}
    ways |= {sounds: 0.0 for form in hotword.sounds_like if (sounds := as_spoken(form, language))}
    return [Likeness(handicap, hotword, sounds) for sounds, handicap in ways.items()]


def index_of(hotwords: Iterable[Hotword], language: str = "en") -> SoundIndex[Hotword]:
    """To find a misheard word in a text, give that text's words as hotwords."""
    return SoundIndex(way for hotword in hotwords for way in ways_to_say(hotword, language))

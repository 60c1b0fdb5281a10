"""Real words that are not listed. One of them may be what a garbled word really was."""

import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.proposals import TermProposal
from dictation.hotwords.sounds.dictionaries import (
    ASSETS,
    PRONUNCIATIONS,
    commonness,
    pronunciations,
)
from dictation.hotwords.sounds.distance import distance
from dictation.hotwords.sounds.index import Likeness, Query, SoundIndex
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.stretches import Stretch
from dictation.letters import fold
from dictation.text.word_data import mapped

MEDICINES = ASSETS / "terms" / "medicines.txt"
_OTHER_MEDICINES = ASSETS / "terms" / "other-medicines.txt.xz"
# On the Zipf scale. A model garbles no commoner word, and rarer ones are seldom said.
_RAREST, _COMMONEST = 2.0, 3.8
_FEWEST_SOUNDS = 5
# A rival is this near for each sound, and at most this much further off than the term.
_FURTHEST, _SLACK = 0.35, 1.5
# A word that is nearer than this to a term is the same word in another spelling.
_ANOTHER_WORD = 0.65


@cache
def common_medicines() -> frozenset[str]:
    return frozenset(MEDICINES.read_text("utf-8").split())


@cache
def medicines() -> frozenset[str]:
    return common_medicines().union(lzma.decompress(_OTHER_MEDICINES.read_bytes()).decode().split())


@cache
def medicine_index() -> SoundIndex[str]:
    """Their names are much the same in every language."""
    return _index("medicines", [MEDICINES, _OTHER_MEDICINES], medicines)


@cache
def word_index() -> SoundIndex[str]:
    """English ones."""

    def words() -> Iterator[str]:
        listed = {each.split()[0].decode() for each in pronunciations().tolist()} - medicines()
        return (w for w in listed if w.isalpha() and _RAREST <= commonness(w) < _COMMONEST)

    return _index("rare-words", [PRONUNCIATIONS], words)


def _index(name: str, sources: list[Path], words: Callable[[], Iterable[str]]) -> SoundIndex[str]:
    def build() -> NDArray[np.bytes_]:
        said = ((word, as_spoken(word)) for word in sorted(words()))
        return np.array(
            [f"{w} {sounds}" for w, sounds in said if len(sounds) >= _FEWEST_SOUNDS], "S"
        )

    entries = mapped(name, [*sources, ASSETS / "sounds" / "spelling.toml"], build).tolist()
    return SoundIndex(Likeness(0.0, *each.decode().split()) for each in entries)


class Rival(NamedTuple):
    """A word that may have been said at `stretch`."""

    stretch: Stretch
    word: str
    distance: float
    sounds: str


def medicine_rivals(
    proposals: Sequence[TermProposal], stretches: Sequence[Stretch], lexicon: Lexicon, language: str
) -> dict[TermProposal, Rival]:
    """A medicine's may take a word or two more: "methyl noltrixone" is no naltrexone."""
    places = [(each, each.stretch) for each in proposals]
    places += [
        (each, stretch)
        for each in filter(is_medicine, proposals)
        for stretch in stretches
        if stretch.surrounds(each.stretch) and len(stretch.words) <= len(each.stretch.words) + 2
    ]
    return _nearest(medicine_index(), places, lexicon, language)


def word_rivals(
    proposals: Sequence[TermProposal], lexicon: Lexicon, language: str
) -> dict[TermProposal, Rival]:
    places = [(each, each.stretch) for each in proposals]
    return _nearest(word_index(), places, lexicon, language) if language == "en" else {}


def is_medicine(proposal: TermProposal) -> bool:
    return proposal.hotword.term.lower() in medicines()


def swaps_medicines(proposal: TermProposal) -> bool:
    """Whether the model wrote one medicine, and the term is another."""
    is_another = proposal.distance >= _ANOTHER_WORD and is_medicine(proposal)
    return is_another and proposal.stretch.text.lower() in medicines()


def _nearest(
    index: SoundIndex[str],
    places: list[tuple[TermProposal, Stretch]],
    lexicon: Lexicon,
    language: str,
) -> dict[TermProposal, Rival]:
    """A listed word is no rival: it is proposed itself."""
    found = index.like(
        [Query(as_spoken(stretch.text, language), _FURTHEST) for _, stretch in places]
    )
    rivals: dict[TermProposal, Rival] = {}
    for (proposal, stretch), alike in zip(places, found, strict=True):
        for apart, word, sounds in alike if proposal.sounds else ():
            known, node = rivals.get(proposal), lexicon.node(word.encode())
            if (
                apart < proposal.distance + _SLACK
                and not (known and known.distance / len(known.sounds) <= apart / len(sounds))
                and not (node and node.hotword)
                and word != fold(stretch.text)
                and distance(sounds, proposal.sounds) >= _ANOTHER_WORD
            ):
                rivals[proposal] = Rival(stretch, word, apart, sounds)
    return rivals

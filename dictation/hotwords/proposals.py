"""Proposes terms for stretches of a reading: by their sound, and by a biased search."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from dictation.decoding.forcing import log_softmax
from dictation.decoding.search import Stepper
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.sounds.distance import distances
from dictation.hotwords.sounds.index import Likeness, ways_to_say
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.spellings import spellings
from dictation.hotwords.stretches import Stretch
from dictation.hotwords.term import Hotword
from dictation.letters import fold
from dictation.text.language import load_language
from dictation.text.tokens import tokens_of

_BEAM_WIDTH = 4
_TOKENS_TRIED = 48
_MOST_FOUND = 4
# A digit, or a sign of an address or a path. The stops of "A.W.S." are none.
_SIGN = re.compile(r"[\d@/]|(?<=\w\w)\.(?=\w\w)")


class TermProposal(NamedTuple):
    """That a term was said where the model wrote `stretch`."""

    stretch: Stretch
    hotword: Hotword
    spelling: str
    """The one of the term's that the model is asked about. It is folded."""
    sounds: str
    """The term's likest way of being said. Empty in a script whose sounds are not known."""
    distance: float
    log_prob: float | None = None
    """Of the spelling, if the search found it."""


class Found(NamedTuple):
    log_prob: float
    hotword: Hotword
    spelling: str


def by_sound(stretch: Stretch, likeness: Likeness[Hotword]) -> TermProposal:
    spelling = _nearest_spelling(likeness.item, fold(stretch.text))
    return TermProposal(stretch, likeness.item, spelling, likeness.sounds, likeness.distance)


def by_search(found: Found, stretches: Sequence[Stretch], language: str) -> Iterator[TermProposal]:
    """`stretches` start where the term does. It replaces the one or two that are most like it."""
    ways = ways_to_say(found.hotword, language)
    proposals = []
    for stretch in stretches:
        if ways and (heard := as_spoken(stretch.text, language)):
            apart = distances(heard, [way.sounds for way in ways]) + [way.distance for way in ways]
            sounds, distance = ways[apart.argmin()].sounds, float(apart.min())
        else:
            heard = fold(stretch.text)
            surplus = abs(len(heard) - len(found.spelling))
            sounds, distance = "", Levenshtein.distance(heard, found.spelling) + surplus
        proposals.append(
            TermProposal(stretch, found.hotword, found.spelling, sounds, distance, found.log_prob)
        )
    yield from sorted(proposals, key=lambda each: each.distance)[:2]


def loses_a_sign(proposal: TermProposal, language: str) -> bool:
    """Whether a digit or a sign, written or spoken, would go: "anna dot berg" is no "Anna Berg"."""
    heard, spelling = proposal.stretch.text, proposal.spelling
    if not set(_SIGN.findall(heard)) <= set(spelling + proposal.hotword.term):
        return True
    tokens, names = tokens_of(fold(heard)), load_language(language).addresses.spoken
    words, bare = [token.text for token in tokens], spelling.replace(" ", "")
    apart = Levenshtein.distance("".join(words), bare)
    # In "at a van", for Ativan, the term needs the word.
    return any(
        Levenshtein.distance("".join(words[:start] + words[end:]), bare) < apart
        for start in range(len(tokens))
        for end, _ in names.at(tokens, start)
    )


def search_terms(
    stepper: Stepper, table: TokenTable, lexicon: Lexicon, floor: float
) -> list[Found]:
    """The terms that the model finds likeliest as what comes next, down to `floor`.

    It is a beam search whose logits are biased all the way: only a term's tokens can be taken.
    """
    found: dict[str, Found] = {}
    beam = [(0.0, b"")]
    while True:
        grown: dict[bytes, tuple[float, int, int]] = {}
        for row, log_probs in enumerate(log_softmax(stepper.logits)):
            so_far, spelt = beam[row]
            tokens = np.flatnonzero(log_probs > floor - so_far)
            for token in tokens[np.argsort(-log_probs[tokens])[:_TOKENS_TRIED]].tolist():
                longer, total = spelt + table.folded[token], so_far + float(log_probs[token])
                node = lexicon.node(longer.removeprefix(b" ")) if longer != spelt else None
                if not (node and node.strongest > 0) or total <= grown.get(longer, (floor,))[0]:
                    continue
                grown[longer] = (total, row, token)
                if (hotword := node.hotword) and hotword.strength > 0 and not node.ending:
                    own = Found(total, hotword, longer.decode().strip())
                    found[hotword.term] = max(own, found.get(hotword.term, own), key=lambda f: f[0])
        # A term that goes on may be spelt further; one that ends here needs no more runs.
        open_ends = (each for each in grown if lexicon.goes_on(each.removeprefix(b" ")))
        if not (kept := sorted(open_ends, key=lambda each: -grown[each][0])[:_BEAM_WIDTH]):
            return sorted(found.values(), key=lambda each: -each.log_prob)[:_MOST_FOUND]
        beam = [(grown[each][0], each) for each in kept]
        stepper.advance([grown[each][1] for each in kept], [grown[each][2] for each in kept])


@lru_cache(maxsize=4096)
def _nearest_spelling(hotword: Hotword, heard: str) -> str:
    forms = (each for form in (hotword.term, *hotword.sounds_like) for each in spellings(form))
    return min(forms, key=lambda each: Levenshtein.distance(each, heard))

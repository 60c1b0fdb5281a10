"""A bonus for hypotheses that spell a hotword: lent on the way in, kept only for a whole term.

The bias reads the text of tokens, not their ids, so every way of splitting a term counts.
"""

import codecs
from functools import lru_cache
from typing import NamedTuple

from dictation.decoding.lexicon import Lexicon
from dictation.decoding.spelling import fold, joins_word

_BONUS_PER_BYTE = 1.0
_MOST_BYTES = 8
# Below 1, so a term never scores above certainty and reciting the list gains nothing.
_SHARE_OF_COST = 0.9


class Match(NamedTuple):
    """The start of a term, at the end of a hypothesis."""

    prefix: bytes
    paid: float
    """What the model charged for the tokens that spell `prefix`, in nats."""
    earned_before: float
    """Building on this, not on the running total, keeps overlapping terms from counting twice."""


class BiasState(NamedTuple):
    earned: float = 0.0
    """The bonus for whole terms."""
    bonus: float = 0.0
    """`earned` and the loan for an unfinished term."""
    matches: tuple[Match, ...] = ()
    in_word: bool = False
    unfinished: bytes = b""
    """The first bytes of a character that the next token must complete."""
    unspent: float = 0.0
    """The cost of tokens that have not added a letter yet."""


class Bias:
    def __init__(self, lexicon: Lexicon, boost: float) -> None:
        self._lexicon = lexicon
        self._boost = boost

    def advance(self, state: BiasState, piece: bytes, cost: float) -> BiasState:
        """The state after a token that spells `piece` and has the log-probability -`cost`."""
        characters, unfinished = _split(state.unfinished + piece)
        earned, matches, in_word = state.earned, state.matches, state.in_word
        unspent = state.unspent + cost
        known = self._lexicon.strongest_under
        for encoded, joins in characters:
            if not (in_word and joins):
                if matches:
                    earned = self._settle(earned, matches)
                matches = (*matches, Match(b"", 0.0, earned))
            in_word = joins
            if encoded == b" ":
                charge = 0.0
            else:
                charge, unspent = unspent, 0.0
            if matches:
                matches = tuple(
                    Match(prefix + encoded, paid + charge, before)
                    for prefix, paid, before in matches
                    if known(prefix + encoded) is not None
                )
        bonus = earned
        open_matches = (*matches, Match(b"", 0.0, earned)) if unfinished else matches
        for prefix, paid, before in open_matches:
            strength = known(prefix + unfinished)
            if strength is not None and strength > 0:
                loan = self._bonus(prefix + unfinished, strength, paid + unspent)
                bonus = max(bonus, before + loan)
        return BiasState(earned, bonus, matches, in_word, unfinished, unspent)

    def finish(self, state: BiasState) -> BiasState:
        """The state at the end of the text, with every loan called in."""
        earned = self._settle(state.earned, state.matches)
        return BiasState(earned, earned)

    def _settle(self, earned: float, matches: tuple[Match, ...]) -> float:
        """At a word's end, the matches that are whole terms earn their bonus."""
        penalty = 0.0
        for prefix, paid, before in matches:
            if hotword := self._lexicon.get(prefix):
                if hotword.strength < 0:
                    penalty = hotword.strength * _BONUS_PER_BYTE * _MOST_BYTES
                else:
                    earned = max(earned, before + self._bonus(prefix, hotword.strength, paid))
        return earned + penalty

    def _bonus(self, prefix: bytes, strength: float, paid: float) -> float:
        by_length = self._boost * strength * _BONUS_PER_BYTE * min(len(prefix), _MOST_BYTES)
        return min(by_length, _SHARE_OF_COST * paid)


@lru_cache(maxsize=16_384)
def _split(data: bytes) -> tuple[tuple[tuple[bytes, bool], ...], bytes]:
    """Each folded character with whether it joins a word, then any unfinished one."""
    text, used = codecs.utf_8_decode(data, "ignore", False)
    return tuple((c.encode(), joins_word(c)) for c in fold(text)), data[used:]

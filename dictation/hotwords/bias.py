"""Boosts the hypotheses that spell a spoken command, and holds back those with a suppressed term.

A boost is provisional while a phrase is being spelt, and is kept only for the whole phrase. The
bias reads the text of tokens, not their ids, so every way of splitting a phrase counts. Amounts are
nats. Other terms never steer the reading: `proposals.py` searches for them beside it.
"""

import codecs
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dictation.decoding.tokens import LONGEST_PIECE, TokenIds, TokenTable
from dictation.hotwords.lexicon import Lexicon
from dictation.letters import fold, joins_word

# At strength 1, the most that a phrase gains, and what a suppressed term loses.
_FULL_BOOST = 10.0
# The boost refunds only part of the cost, so the sound still decides between two phrases.
_REFUND_SHARE = 0.85
# This beats a spelling that the model is sure of. A repeat does not get it, so loops do not pay.
_HEAD_START = 1.0


class Match(NamedTuple):
    """The start of a term, at the end of a hypothesis."""

    prefix: bytes
    paid: float
    """What the model charged for the tokens that spell `prefix`."""
    earned_before: float
    """Building on this, not on the running total, keeps overlapping terms from counting twice."""


class BiasState(NamedTuple):
    earned: float = 0.0
    """The bonus for whole terms."""
    bonus: float = 0.0
    """`earned`, and what the last word will add or take away if it turns out to be a term."""
    matches: tuple[Match, ...] = ()
    in_word: bool = False
    unfinished: bytes = b""
    """The first bytes of a character that the next token must complete."""
    unspent: float = 0.0
    """The cost of tokens that have not added a letter yet."""
    last_term: bytes = b""


class Bias:
    def __init__(self, lexicon: Lexicon, table: TokenTable, boost: float) -> None:
        self._lexicon = lexicon
        self._table = table
        self._boost = boost
        self._continuing = lru_cache(maxsize=8192)(self._tokens_continuing)
        openings = self._next_pieces(b"")
        spaced = self._tokens(b" " + piece for piece in openings)
        bare = self._tokens(openings)
        glued = [token for token in bare.tolist() if _breaks_word(table.pieces[token])]
        self._starting = np.concatenate([spaced, bare])
        self._starting_in_word = np.concatenate([spaced, np.array(glued, np.intp)])

    def start(self) -> BiasState:
        return BiasState()

    def offers(self, state: BiasState) -> list[TokenIds]:
        """The tokens that would start a term, and those that would carry on each match."""
        offers = [self._continuing(match.prefix + state.unfinished) for match in state.matches]
        if state.unfinished:
            return [*offers, self._continuing(state.unfinished)]
        return [*offers, self._starting_in_word if state.in_word else self._starting]

    def advance(self, state: BiasState, piece: bytes, cost: float) -> BiasState:
        """The state after a token that spells `piece` and has the log-probability -`cost`."""
        characters, unfinished = _split(state.unfinished + piece)
        earned, _, matches, in_word, _, unspent, last_term = state
        opening_cost = unspent = unspent + cost
        node_at = self._lexicon.node
        if not characters:
            matches = tuple(match._replace(paid=match.paid + cost) for match in matches)
        for encoded, joins in characters:
            at_edge = not (in_word and joins)
            if matches:
                if at_edge:
                    earned, last_term = self._settle(earned, last_term, matches)
                matches = tuple(
                    Match(prefix + encoded, paid + cost, before)
                    for prefix, paid, before in matches
                    if node_at(prefix + encoded)
                )
            if at_edge and node_at(encoded):
                matches = (*matches, Match(encoded, opening_cost, earned))
            in_word, cost = joins, 0.0  # a match pays for a token once
            if encoded != b" ":
                unspent = 0.0
        open_matches = (*matches, Match(b"", unspent, earned)) if unfinished else matches
        bonus = self._provisional(earned, open_matches, unfinished)
        return BiasState(earned, bonus, matches, in_word, unfinished, unspent, last_term)

    def finish(self, state: BiasState) -> BiasState:
        """The state at the end of the text, with no provisional boost left."""
        earned, _ = self._settle(state.earned, state.last_term, state.matches)
        return BiasState(earned, earned)

    def _provisional(self, earned: float, matches: tuple[Match, ...], unfinished: bytes) -> float:
        penalty = 0.0
        for prefix, paid, before in matches:
            node = self._lexicon.node(prefix + unfinished)
            if node and node.hotword and node.hotword.strength < 0:
                # Charged at once, while the other spellings are still in the beam.
                penalty = node.hotword.strength * _FULL_BOOST
            elif node and node.strongest > 0:
                earned = max(earned, before + min(self._most(node.strongest), _REFUND_SHARE * paid))
        return earned + penalty

    def _settle(
        self, earned: float, last_term: bytes, matches: tuple[Match, ...]
    ) -> tuple[float, bytes]:
        """At a word's end, the matches that are whole terms earn their bonus."""
        penalty = 0.0
        term = last_term
        for prefix, paid, before in matches:
            node = self._lexicon.node(prefix)
            if node is None or node.hotword is None:
                continue
            if node.hotword.strength < 0:
                penalty = node.hotword.strength * _FULL_BOOST
            elif node.hotword.strength > 0 and not node.ending:
                term = prefix
                refund = _REFUND_SHARE * paid + (0.0 if term == last_term else _HEAD_START)
                earned = max(earned, before + min(self._most(node.hotword.strength), refund))
        return earned + penalty, term

    def _most(self, strength: float) -> float:
        return _FULL_BOOST * min(self._boost * strength, 1.0)

    def _tokens_continuing(self, prefix: bytes) -> TokenIds:
        return self._tokens(self._next_pieces(prefix))

    def _next_pieces(self, prefix: bytes) -> set[bytes]:
        start = len(prefix)
        return {
            spelling[start:end]
            for spelling in self._lexicon.spellings_under(prefix)
            for end in range(start + 1, min(len(spelling), start + LONGEST_PIECE) + 1)
        }

    def _tokens(self, pieces: Iterable[bytes]) -> TokenIds:
        known = self._table.by_spelling
        return np.array(
            sorted(t for piece in pieces if piece in known for t in known[piece]), np.intp
        )


def _breaks_word(piece: bytes) -> bool:
    """Whether a term that starts so can follow a letter with no space between."""
    first = piece.decode(errors="replace")[0]
    return not joins_word(first)


@lru_cache(maxsize=16_384)
def _split(data: bytes) -> tuple[tuple[tuple[bytes, bool], ...], bytes]:
    """Each folded character with whether it joins a word, then any unfinished one."""
    text, used = codecs.utf_8_decode(data, "ignore", False)
    return tuple((c.encode(), joins_word(c)) for c in fold(text)), data[used:]

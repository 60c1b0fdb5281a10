"""Asks a model how likely it finds a spelling, however it would split that into tokens."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dictation.decoding.search import Hypothesis, Stepper
from dictation.decoding.tokens import LONGEST_PIECE, TokenTable
from dictation.letters import fold

_SPLITS = 2
# In nats. Splits that have spelt more or less are compared as if each byte left cost this.
_COST_PER_BYTE = 1.0
_MARGIN = 3.0
# What follows some words shows whether others have used up the same sound.
FOLLOWING_TOKENS = 2
_LEAST_LOG_PROB = -200.0


class _Split(NamedTuple):
    log_prob: float
    unspelt: bytes
    followed: int = 0
    """How many of the following tokens it has."""
    parent: int = 0
    token: int = 0

    @property
    def promise(self) -> float:
        return self.log_prob - _COST_PER_BYTE * len(self.unspelt)


def log_prob_of(
    stepper: Stepper, table: TokenTable, spelling: bytes, following: Sequence[int], floor: float
) -> float:
    """Of a folded spelling and then the tokens `following`, or `floor` if that is more."""
    best, splits = floor, [_Split(0.0, spelling)]
    while True:
        shifted = stepper.logits - stepper.logits.max(axis=1, keepdims=True)
        log_probs = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        grown = []
        for row, split in enumerate(splits):
            for token, unspelt, followed in _steps(split, table, following):
                total = split.log_prob + float(log_probs[row, token])
                if unspelt or followed < len(following):
                    grown.append(_Split(total, unspelt, followed, row, token))
                else:
                    best = max(best, total)
        alive = sorted((s for s in grown if s.log_prob > best), key=lambda s: -s.promise)
        if not (splits := [s for s in alive[:_SPLITS] if s.promise > alive[0].promise - _MARGIN]):
            return best
        stepper.advance([split.parent for split in splits], [split.token for split in splits])


def log_prob_in_place_of(
    old: str, new: str, found: Hypothesis, decoder_at: Callable[[int], Stepper], table: TokenTable
) -> float | None:
    """Of the words `new` where `found` has the whole words `old`. None if it has not."""
    tokens = (*found.tokens, *[table.end] * found.ended)
    for start in table.word_starts(tokens):
        ends = range(start + 1, min(len(tokens), start + len(old.encode()) + 1) + 1)
        if end := next((at for at in ends if table.text(tokens[start:at]).strip() == old), None):
            spelling, following = f" {fold(new)}".encode(), tokens[end : end + FOLLOWING_TOKENS]
            return log_prob_of(decoder_at(start), table, spelling, following, _LEAST_LOG_PROB)
    return None


def upper_bound(decoded: Hypothesis, start: int, table: TokenTable, spelling: bytes) -> float:
    """For `log_prob_of` from the token `start` on, with no run of the model.

    The spelling can follow the reading for a while, and then takes a token that the search weighed.
    """
    best, shared, rest = -math.inf, 0.0, decoded.since(start)
    for token, log_prob, choices in zip(rest.tokens, rest.log_probs, rest.choices, strict=False):
        if not spelling:
            break
        steps = {each: left for each, left, _ in _steps(_Split(0.0, spelling), table, ())}
        best = max([best, *(shared + choices.at_most(each) for each in steps if each != token)])
        if token not in steps:
            return best
        shared, spelling = shared + log_prob, steps[token]
    return max(best, shared)


def _steps(
    split: _Split, table: TokenTable, following: Sequence[int]
) -> Iterator[tuple[int, bytes, int]]:
    if not split.unspelt:
        yield following[split.followed], b"", split.followed + 1
    for length in range(1, min(len(split.unspelt), LONGEST_PIECE) + 1):
        for token in table.by_spelling.get(split.unspelt[:length], ()):
            yield token, split.unspelt[length:], 0

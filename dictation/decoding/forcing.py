"""Asks a model how likely it finds a spelling, however it would split that into tokens."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dictation.decoding.search import Hypothesis, Stepper
from dictation.decoding.tokens import LONGEST_PIECE, TokenTable
from dictation.letters import fold
from dictation.transcript import Floats

_SPLITS = 2
# In nats. Splits that have spelt more or less are compared as if each byte left cost this.
_COST_PER_BYTE = 1.0
_MARGIN = 3.0
# What follows some words shows whether others have used up the same sound.
FOLLOWING_TOKENS = 2
_LEAST_LOG_PROB = -200.0


class Text(NamedTuple):
    spelling: bytes
    """Folded."""
    following: Sequence[int] = ()
    """Tokens."""
    floor: float = _LEAST_LOG_PROB
    """Its log-probability is not followed further down than this."""


class _Split(NamedTuple):
    log_prob: float
    unspelt: bytes
    followed: int = 0
    """How many of the following tokens it has."""
    row: int = 0
    token: int = 0

    @property
    def promise(self) -> float:
        return self.log_prob - _COST_PER_BYTE * len(self.unspelt)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_probs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return log_probs


def log_probs_of(stepper: Stepper, table: TokenTable, texts: Sequence[Text]) -> list[float]:
    """Of each as what comes next, or its floor if that is more. They share the model's runs."""
    best = [text.floor for text in texts]
    beams = [[_Split(0.0, text.spelling)] for text in texts]
    while True:
        log_probs = log_softmax(stepper.logits)
        rows: dict[tuple[int, int], int] = {}
        for at, text in enumerate(texts):
            grown = []
            for split in beams[at]:
                for token, unspelt, followed in _steps(split, table, text.following):
                    total = split.log_prob + float(log_probs[split.row, token])
                    if unspelt or followed < len(text.following):
                        grown.append(_Split(total, unspelt, followed, split.row, token))
                    else:
                        best[at] = max(best[at], total)
            alive = sorted((s for s in grown if s.log_prob > best[at]), key=lambda s: -s.promise)
            beams[at] = [
                split._replace(row=rows.setdefault((split.row, split.token), len(rows)))
                for split in alive[:_SPLITS]
                if split.promise > alive[0].promise - _MARGIN
            ]
        if not rows:
            return best
        stepper.advance([parent for parent, _ in rows], [token for _, token in rows])


def log_prob_in_place_of(
    old: str, new: str, found: Hypothesis, decoder_at: Callable[[int], Stepper], table: TokenTable
) -> float | None:
    """Of the words `new` where `found` has the whole words `old`. None if it has not."""
    tokens = (*found.tokens, *[table.end] * found.ended)
    for start in table.word_starts(tokens):
        ends = range(start + 1, min(len(tokens), start + len(old.encode()) + 1) + 1)
        if end := next((at for at in ends if table.text(tokens[start:at]).strip() == old), None):
            spelling, following = f" {fold(new)}".encode(), tokens[end : end + FOLLOWING_TOKENS]
            return log_probs_of(decoder_at(start), table, [Text(spelling, following)])[0]
    return None


def upper_bound(decoded: Hypothesis, start: int, table: TokenTable, spelling: bytes) -> float:
    """For `log_probs_of` from the token `start` on, with no run of the model.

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

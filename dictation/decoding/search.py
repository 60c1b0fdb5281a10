"""One beam search for every engine. Greedy decoding is a beam of width 1."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from dictation.decoding.bias import Bias, BiasState
from dictation.decoding.tokens import TokenTable
from dictation.transcript import Floats

# Hypotheses this many nats behind the best are dropped, so the beam is wide only in doubt.
_BEAM_MARGIN = 3.0
# How far down a hotword's token is looked for, in nats and in rank.
_BIAS_MARGIN = 12.0
_BIAS_CANDIDATES = 24


class Stepper(Protocol):
    """A decoder part-way through one utterance. It has a row for each hypothesis."""

    @property
    def logits(self) -> Floats:
        """[rows, tokens], for the next token. The search may overwrite it."""

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        """Make row i the old row `parents[i]` followed by `tokens[i]`."""


@dataclass(frozen=True)
class Decoded:
    tokens: tuple[int, ...]
    log_probs: tuple[float, ...]
    """The model's own, without any bonus: one for each token, and one for the end if `ended`."""
    ended: bool
    """False if the token budget ran out first."""


class _Hypothesis(NamedTuple):
    score: float
    log_prob: float
    tokens: tuple[int, ...]
    log_probs: tuple[float, ...]
    bias: BiasState
    parent: int


def search(
    stepper: Stepper,
    table: TokenTable,
    *,
    budget: int,
    width: int,
    bias: Bias | None = None,
    prefix: Sequence[int] = (),
    banned: Callable[[Sequence[int]], Sequence[int]] | None = None,
) -> Decoded:
    """The best text of up to `budget` tokens that follows `prefix`, which `stepper` has read.

    `banned` names the tokens that must not follow a hypothesis.
    """
    state = BiasState()
    if bias:
        for token in prefix:
            state = bias.advance(state, table.pieces[token], 0.0)
    live = [_Hypothesis(state.bonus, 0.0, (), (), state, 0)]
    best_ended: _Hypothesis | None = None
    expand = _Expander(table, width, bias)
    for remaining in reversed(range(max(1, budget))):
        candidates: list[_Hypothesis] = []
        for row, (hypothesis, logits) in enumerate(zip(live, stepper.logits, strict=True)):
            if banned:
                logits[list(banned(hypothesis.tokens))] = -np.inf
            candidates += expand(hypothesis, row, logits)
        live = []
        for candidate in _survivors(candidates, width):
            if candidate.tokens[-1] != table.end:
                live.append(candidate)
            elif best_ended is None or candidate.score > best_ended.score:
                best_ended = candidate
        if best_ended and (not live or best_ended.score >= live[0].score):
            return Decoded(best_ended.tokens[:-1], best_ended.log_probs, ended=True)
        if remaining:
            stepper.advance([h.parent for h in live], [h.tokens[-1] for h in live])
    return Decoded(live[0].tokens, live[0].log_probs, ended=False)


def _survivors(candidates: list[_Hypothesis], width: int) -> list[_Hypothesis]:
    candidates.sort(key=lambda candidate: -candidate.score)
    kept = [c for c in candidates[:width] if c.score > candidates[0].score - _BEAM_MARGIN]
    # Loans may all be called in, so the best hypothesis without them always stays.
    safest = max(candidates, key=lambda candidate: candidate.log_prob + candidate.bias.earned)
    if width > 1 and safest not in kept:
        kept = [*kept[: width - 1], safest]
    return kept


class _Expander:
    """Gives the continuations of a hypothesis that are worth ranking."""

    def __init__(self, table: TokenTable, width: int, bias: Bias | None) -> None:
        self._table = table
        self._bias = bias
        self._suppressed = np.fromiter(table.suppressed, np.intp)
        self._margin = _BIAS_MARGIN if bias else _BEAM_MARGIN
        self._count = max(width, _BIAS_CANDIDATES) if bias else width

    def __call__(self, parent: _Hypothesis, row: int, logits: Floats) -> Iterator[_Hypothesis]:
        symbols = logits[self._suppressed]
        logits[self._suppressed] = -np.inf
        peak = logits.max()
        normaliser = peak + np.log(np.exp(logits - peak).sum())
        near = np.flatnonzero(logits > peak - self._margin)
        near = near[np.argsort(-logits[near], kind="stable")[: self._count]]
        if self._bias:
            logits[self._suppressed] = symbols
            near = np.concatenate([near, self._suppressed[symbols > peak - self._margin]])
        log_probs = np.minimum(logits[near] - normaliser, 0)
        for token, log_prob in zip(near.tolist(), log_probs.tolist(), strict=True):
            state = parent.bias
            if self._bias and token == self._table.end:
                state = self._bias.finish(state)
            elif self._bias:
                state = self._bias.advance(state, self._table.pieces[token], -log_prob)
                if token in self._table.suppressed and not state.matches:
                    continue
            total = parent.log_prob + log_prob
            yield _Hypothesis(
                total + state.bonus,
                total,
                (*parent.tokens, token),
                (*parent.log_probs, log_prob),
                state,
                row,
            )

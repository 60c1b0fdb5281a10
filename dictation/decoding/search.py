"""One beam search for every engine. Greedy decoding is a beam of width 1."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from dictation.decoding.tokens import TokenIds, TokenTable
from dictation.transcript import Floats

# Hypotheses this many nats behind the best are dropped, so the beam is wide only in doubt.
_BEAM_MARGIN = 2.5
# Hypotheses that reach the same last bytes within a few tokens have the same future.
_TAIL_BYTES = 8
_TAIL_TOKENS = 3
# No bonus lifts a token from further down than this, in nats.
_PLAUSIBLE_MARGIN = 14.0
_CANDIDATES = 4


class Stepper(Protocol):
    """A decoder part-way through one utterance. It has a row for each hypothesis."""

    @property
    def logits(self) -> Floats:
        """[rows, tokens], for the next token. The search may overwrite it."""

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        """Make row i the old row `parents[i]` followed by `tokens[i]`."""


class BiasState(Protocol):
    """What a bias knows of one hypothesis. Amounts are nats."""

    @property
    def earned(self) -> float:
        """The boost for the whole terms in it."""

    @property
    def bonus(self) -> float:
        """`earned`, and a provisional boost for a term that it has begun to spell."""


class Bias(Protocol):
    """Boosts the hypotheses that spell a hotword."""

    def start(self) -> BiasState: ...

    def offers(self, state: Any) -> list[TokenIds]:
        """Groups of tokens to try besides the likeliest."""

    def advance(self, state: Any, piece: bytes, cost: float) -> BiasState:
        """The state after a token that spells `piece` and has the log-probability -`cost`."""

    def finish(self, state: Any) -> BiasState:
        """The state at the end of the text, with no provisional boost left."""


class _Unbiased(NamedTuple):
    earned: float = 0.0
    bonus: float = 0.0


class Choices(NamedTuple):
    """The tokens that were plausible at one place, in the order of their numbers."""

    tokens: TokenIds
    log_probs: Floats

    def at_most(self, token: int) -> float:
        """Its log-probability, or a bound on that if it was not plausible."""
        index = int(self.tokens.searchsorted(token))
        is_there = index < len(self.tokens) and self.tokens[index] == token
        return float(self.log_probs[index]) if is_there else -_PLAUSIBLE_MARGIN


@dataclass(frozen=True)
class Hypothesis:
    """A text as tokens."""

    tokens: tuple[int, ...]
    log_probs: tuple[float, ...]
    """The model's own, without any bonus: one for each token, and one for the end if `ended`."""
    ended: bool
    """False if the token budget ran out first."""
    times_s: tuple[float, ...] = ()
    """When each token was heard, if the model tells as it decodes."""
    choices: tuple[Choices, ...] = field(default=(), compare=False, repr=False)
    """What each token was chosen among."""

    def followed_by(self, rest: "Hypothesis") -> "Hypothesis":
        log_probs = self.log_probs[: len(self.tokens)] + rest.log_probs
        times_s = self.times_s + rest.times_s
        choices = self.choices + rest.choices
        return Hypothesis(self.tokens + rest.tokens, log_probs, rest.ended, times_s, choices)

    def until(self, end: int) -> "Hypothesis":
        return self._part(slice(end), ended=False)

    def since(self, start: int) -> "Hypothesis":
        return self._part(slice(start, None), ended=self.ended)

    def shifted(self, by_s: float) -> "Hypothesis":
        return replace(self, times_s=tuple(time_s + by_s for time_s in self.times_s))

    def _part(self, part: slice, *, ended: bool) -> "Hypothesis":
        return Hypothesis(
            self.tokens[part], self.log_probs[part], ended, self.times_s[part], self.choices[part]
        )


NOTHING = Hypothesis((), (), ended=False)


class _Beam(NamedTuple):
    score: float
    log_prob: float
    tokens: tuple[int, ...]
    log_probs: tuple[float, ...]
    bias: BiasState
    parent: int
    tail: bytes
    choices: tuple[Choices, ...] = ()

    def decoded(self, *, ended: bool) -> Hypothesis:
        length = len(self.tokens) - ended
        return Hypothesis(self.tokens[:length], self.log_probs, ended, (), self.choices[:length])


def search(
    stepper: Stepper,
    table: TokenTable,
    *,
    budget: int,
    width: int,
    bias: Bias | None = None,
    prefix: Sequence[int] = (),
    banned: Callable[[Sequence[int]], Sequence[int]] | None = None,
    may_stop_early: bool = True,
) -> Hypothesis:
    """The best text of up to `budget` tokens that follows `prefix`, which `stepper` has read.

    `banned` names the tokens that must not follow a hypothesis. A model that `may_stop_early`
    has its texts compared by the token. For one that must account for all the sound, that would
    only add words at the end.
    """
    rate = _per_token if may_stop_early else _score
    state = bias.start() if bias else _Unbiased()
    if bias:
        for token in prefix:
            state = bias.advance(state, table.pieces[token], 0.0)
    live = [_Beam(state.bonus, 0.0, (), (), state, 0, b"")]
    best_ended: _Beam | None = None
    expand = _Expander(table, width, bias)
    reached: dict[bytes, _Beam] = {}
    for remaining in reversed(range(max(1, budget))):
        candidates: list[_Beam] = []
        for row, (hypothesis, logits) in enumerate(zip(live, stepper.logits, strict=True)):
            if banned:
                logits[list(banned(hypothesis.tokens))] = -np.inf
            candidates += expand(hypothesis, row, logits)
        live = []
        for candidate in _survivors(candidates, width, reached):
            if candidate.tokens[-1] != table.end:
                live.append(candidate)
            elif best_ended is None or rate(candidate) > rate(best_ended):
                best_ended = candidate
        if best_ended and (not live or rate(best_ended) >= rate(live[0])):
            return best_ended.decoded(ended=True)
        if remaining:
            stepper.advance([h.parent for h in live], [h.tokens[-1] for h in live])
    return live[0].decoded(ended=False)


def _per_token(hypothesis: _Beam) -> float:
    return hypothesis.score / len(hypothesis.tokens)


def _score(hypothesis: _Beam) -> float:
    return hypothesis.score


def _earned_score(hypothesis: _Beam) -> float:
    return hypothesis.log_prob + min(hypothesis.bias.earned, hypothesis.bias.bonus)


def _survivors(candidates: list[_Beam], width: int, reached: dict[bytes, _Beam]) -> list[_Beam]:
    """Best first. `reached` has the last survivor for each tail, and is kept up to date."""
    kept: dict[tuple[int, ...], _Beam] = {}
    # A provisional boost may be taken back, so the best hypotheses without it are kept too.
    for rank in (_earned_score, _score):
        ranked = sorted(candidates, key=rank, reverse=True)
        size = 0
        for candidate in ranked:
            if size == width or rank(candidate) <= rank(ranked[0]) - _BEAM_MARGIN:
                break
            if size == 0 or not _is_outdone(candidate, reached.get(candidate.tail)):
                kept[candidate.tokens] = reached[candidate.tail] = candidate
                size += 1
    return sorted(kept.values(), key=_score, reverse=True)


def _is_outdone(candidate: _Beam, rival: _Beam | None) -> bool:
    return (
        rival is not None
        and len(candidate.tokens) - len(rival.tokens) < _TAIL_TOKENS
        and rival.score >= candidate.score
        and candidate.tokens[: len(rival.tokens)] != rival.tokens
    )


class _Expander:
    """Gives the continuations of a hypothesis that are worth ranking."""

    def __init__(self, table: TokenTable, width: int, bias: Bias | None) -> None:
        self._table = table
        self._bias = bias
        self._suppressed = np.fromiter(table.suppressed, np.intp)
        self._count = max(width, _CANDIDATES)

    def __call__(self, parent: _Beam, row: int, logits: Floats) -> Iterator[_Beam]:
        symbols = logits[self._suppressed]
        logits[self._suppressed] = -np.inf
        peak = logits.max()
        floor = peak - _PLAUSIBLE_MARGIN
        plausible = np.flatnonzero(logits > floor)
        chosen = _best(plausible, logits, self._count, floor)
        if self._bias:
            logits[self._suppressed] = symbols
            for offered in self._bias.offers(parent.bias):
                chosen += _best(offered, logits, _CANDIDATES, floor)
        near = np.array(list(dict.fromkeys(chosen)))
        admitted = [token for token in near.tolist() if token in self._table.suppressed]
        allowed = np.concatenate([logits[plausible], logits[admitted]], dtype=np.float64)
        total_logit = peak + np.log(np.exp(allowed - peak).sum())
        log_probs = logits[near] - total_logit
        choices = (*parent.choices, Choices(plausible, logits[plausible] - np.float32(total_logit)))
        for token, log_prob in zip(near.tolist(), log_probs.tolist(), strict=True):
            state = parent.bias
            if self._bias and token == self._table.end:
                state = self._bias.finish(state)
            elif self._bias:
                state = self._bias.advance(state, self._table.pieces[token], -log_prob)
            total = parent.log_prob + log_prob
            yield _Beam(
                total + state.bonus,
                total,
                (*parent.tokens, token),
                (*parent.log_probs, log_prob),
                state,
                row,
                (parent.tail + (self._table.pieces[token].lower() or b"\0"))[-_TAIL_BYTES:],
                choices,
            )


def _best(tokens: TokenIds, logits: Floats, count: int, floor: float) -> list[int]:
    tokens = tokens[logits[tokens] > floor]
    if len(tokens) > count:
        tokens = tokens[np.argpartition(logits[tokens], -count)[-count:]]
    best: list[int] = tokens.tolist()
    return best

"""Asks the model about other texts at places in its reading of one utterance."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from dictation.decoding.forcing import FOLLOWING_TOKENS, Text, log_probs_of, upper_bound
from dictation.decoding.search import NOTHING, Hypothesis, Stepper
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.proposals import Found, TermProposal, search_terms
from dictation.hotwords.stretches import Stretch

LEAST_SUPPORT = -30.0
"""Below this, the model says only that it would never spell the term so."""
# In nats: how far behind the model's own words the search follows a term.
_SEARCH_DEPTH = 12.0

Tokens = tuple[int, ...]


class Scorer:
    """An answer is kept for later readings, as long as they have the same words there."""

    def __init__(self, table: TokenTable) -> None:
        self._table = table
        self._found = NOTHING
        self.supports: dict[tuple[Tokens, int, int, str], float] = {}
        self.searches: dict[tuple[Tokens, int], list[Found]] = {}

    def use(self, found: Hypothesis, decoder_at: Callable[[int], Stepper]) -> None:
        """`decoder_at` gives a decoder that has read so many of the tokens."""
        self._found, self._decoder_at = found, decoder_at

    def terms_at(self, stretches: Sequence[Stretch], lexicon: Lexicon) -> list[Found]:
        """Those that the biased search finds where `stretches` start."""
        start, short = stretches[0].start, stretches[:2][-1]
        if (key := (self._until(short), start)) not in self.searches:
            floor = short.log_prob - _SEARCH_DEPTH
            if not self._may_start_term(start, lexicon, floor):
                return []
            self.searches[key] = search_terms(self._decoder_at(start), self._table, lexicon, floor)
        return self.searches[key]

    def at_best(self, proposal: TermProposal) -> float:
        """A bound on its support, from what the reading's own search weighed."""
        stretch, log_prob = proposal.stretch, proposal.log_prob
        if log_prob is None:
            spelling = self._spelt(stretch, proposal.spelling)
            log_prob = upper_bound(self._found, stretch.start, self._table, spelling)
        return max(LEAST_SUPPORT, log_prob - stretch.log_prob)

    def support(self, asked: Iterable[tuple[Stretch, str]]) -> dict[tuple[Stretch, str], float]:
        """By how much the model prefers each folded spelling to the stretch, with what follows."""
        keys = {(s, text): (self._until(s), s.start, s.end, text) for s, text in asked}
        by_start = defaultdict(list)
        for (stretch, spelling), key in keys.items():
            if key not in self.supports:
                own = sum(self._found.log_probs[stretch.start : len(key[0])])
                text = Text(
                    self._spelt(stretch, spelling), key[0][stretch.end :], own + LEAST_SUPPORT
                )
                by_start[stretch.start].append((key, own, text))
        for start, wanted in by_start.items():
            log_probs = log_probs_of(self._decoder_at(start), self._table, [w[2] for w in wanted])
            for (key, own, _), log_prob in zip(wanted, log_probs, strict=True):
                self.supports[key] = log_prob - own
        return {each: self.supports[key] for each, key in keys.items()}

    def _may_start_term(self, start: int, lexicon: Lexicon, floor: float) -> bool:
        """By what the reading's own search weighed, which spares a short list most searches."""
        rest, folded, spelt = self._found.since(start), self._table.folded, b""
        for own, (tokens, log_probs) in zip(rest.tokens, rest.choices, strict=False):
            others = (each for each in tokens[log_probs > floor].tolist() if each != own)
            if any(lexicon.node((spelt + folded[t]).lstrip()) for t in others if folded[t].strip()):
                return True
            if not lexicon.node((spelt := spelt + folded[own]).lstrip()):
                return False
        return False

    def _until(self, stretch: Stretch) -> Tokens:
        tokens = (*self._found.tokens, *[self._table.end] * self._found.ended)
        return tokens[: stretch.end + FOLLOWING_TOKENS]

    def _spelt(self, stretch: Stretch, spelling: str) -> bytes:
        has_space = self._table.pieces[self._found.tokens[stretch.start]][:1] == b" "
        return b" " * has_space + spelling.encode()

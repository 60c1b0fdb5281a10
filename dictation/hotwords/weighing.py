"""Weighs the terms that sound like a stretch of a reading against what the model wrote there."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dictation.decoding.forcing import FOLLOWING_TOKENS, log_prob_of, upper_bound
from dictation.decoding.search import Hypothesis, Stepper
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.odds import LEAST_SUPPORT, Odds, furthest_for
from dictation.hotwords.runners_up import runners_up
from dictation.hotwords.sounds.pronouncing import as_english
from dictation.hotwords.stretches import Stretch, stretches_of
from dictation.hotwords.vocabulary import Vocabulary
from dictation.letters import fold

_TERMS_PER_STRETCH = 6
# In nats. A term that is further behind is not worth showing.
_FAR_BEHIND = 2.5
# A low guess at a term's cost once it leaves the reading. It rules out under 1% of the winners.
_COST_OF_REST, _COST_PER_DISTANCE = 1.0, 2.0

StartAt = Callable[[int], Stepper]
"""Gives a decoder that has read so many of the tokens."""


class Verdict(NamedTuple):
    """On another reading of a stretch: a listed term, or a word that the search passed over."""

    stretch: Stretch
    text: str
    lead: float
    """Its log odds against the model's words, or against the term that won their place."""
    is_term: bool = True

    @property
    def won(self) -> bool:
        return self.lead > 0


class Weigher:
    """For one utterance as it grows. The model's tokens stay as they are: verdicts go beside them.

    So a spelling that the model would never write cannot lead its later words astray.
    """

    def __init__(self, vocabulary: Vocabulary, table: TokenTable) -> None:
        self._vocabulary = vocabulary
        self._table = table
        self.verdicts: list[Verdict] = []
        self._support: dict[tuple[tuple[int, ...], int, str], float] = {}

    def weigh(self, decoded: Hypothesis, settled: int, start_at: StartAt) -> None:
        """The verdicts on the first `settled` tokens stay as they were."""
        stretches = list(stretches_of(decoded, self._table, settled, self._vocabulary.most_words))
        kept = [each for each in self.verdicts if each.stretch.end <= settled]
        terms = _decided(self._terms(stretches, decoded, start_at))
        self.verdicts = [*kept, *terms, *self._other_words(stretches, decoded, terms)]

    def has_winner_across(self, place: int) -> bool:
        winners = (each.stretch for each in self.verdicts if each.won)
        return any(each.start < place < each.end for each in winners)

    def _other_words(
        self, stretches: list[Stretch], decoded: Hypothesis, terms: list[Verdict]
    ) -> Iterator[Verdict]:
        for stretch in stretches:
            rivals = [each for each in terms if each.stretch.overlaps(stretch)]
            if (
                len(stretch.words) == 1
                and "'" not in stretch.text
                and not any(each.won for each in rivals)
            ):
                for text, behind in runners_up(stretch, decoded, self._table):
                    if all(fold(text) != fold(each.text) for each in rivals):
                        yield Verdict(stretch, text, -behind, is_term=False)

    def _terms(
        self, stretches: list[Stretch], decoded: Hypothesis, start_at: StartAt
    ) -> list[Verdict]:
        fresh: list[Verdict] = []
        contenders = _without_padding(list(self._contenders(stretches)))
        hopes = [(self._best_lead(odds, decoded), odds) for odds in contenders]
        for best_lead, odds in sorted(hopes, key=lambda each: -each[0]):
            if best_lead > _to_beat(odds.stretch, fresh) - _FAR_BEHIND:
                lead = odds.given(partial(self._support_for, odds, decoded, start_at))
                fresh.append(Verdict(odds.stretch, odds.likeness.hotword.term, lead))
        return fresh

    def _contenders(self, stretches: list[Stretch]) -> Iterator[Odds]:
        vocabulary = self._vocabulary
        listed = [(each, term) for each in stretches if (term := _listed(each, vocabulary.lexicon))]
        for stretch in stretches:
            within = {term: each for each, term in listed if stretch.overlaps(each)}
            # The model's own spelling of a term gives way only to a longer term.
            if not all(map(stretch.surrounds, within.values())):
                continue
            alike = vocabulary.like(as_english(stretch.text), furthest_for(stretch))
            for likeness in alike[:_TERMS_PER_STRETCH]:
                if likeness.hotword.term not in within:
                    yield Odds(stretch, likeness, vocabulary.favour(likeness.hotword))

    def _best_lead(self, odds: Odds, decoded: Hypothesis) -> float:
        """It rules out most terms, with no run of the model."""
        stretch = odds.stretch
        best = upper_bound(decoded, stretch.start, self._table, f" {odds.spelling}".encode())
        rest = _COST_OF_REST + _COST_PER_DISTANCE * odds.likeness.distance
        return odds.at_most(best - stretch.log_prob - rest)

    def _support_for(
        self, odds: Odds, decoded: Hypothesis, start_at: StartAt, spelling: str
    ) -> float:
        stretch = odds.stretch
        tokens = (*decoded.tokens, *[self._table.end] * decoded.ended)
        end = stretch.end + FOLLOWING_TOKENS
        if (key := (tokens[:end], stretch.start, spelling)) not in self._support:
            own = sum(decoded.log_probs[stretch.start : end])
            floor = own + odds.least_support_for(-_FAR_BEHIND)
            stepper, following = start_at(stretch.start), tokens[stretch.end : end]
            log_prob = log_prob_of(stepper, self._table, f" {spelling}".encode(), following, floor)
            self._support[key] = log_prob - own if log_prob > floor else LEAST_SUPPORT
        return self._support[key]


def _listed(stretch: Stretch, lexicon: Lexicon) -> str | None:
    node = lexicon.node(fold(stretch.text).encode())
    return node.hotword.term if node and node.hotword and node.hotword.strength >= 0 else None


def _without_padding(contenders: Sequence[Odds]) -> list[Odds]:
    """A term takes a neighbouring word too only if that makes the sounds more alike."""
    by_term: dict[str, list[Odds]] = defaultdict(list)
    for each in contenders:
        by_term[each.likeness.hotword.term].append(each)
    return [
        each
        for each in contenders
        if not any(
            other.likeness.distance < each.likeness.distance
            and other.stretch.overlaps(each.stretch)
            for other in by_term[each.likeness.hotword.term]
        )
    ]


def _to_beat(stretch: Stretch, verdicts: Sequence[Verdict]) -> float:
    return max([0.0, *(each.lead for each in verdicts if each.stretch.overlaps(stretch))])


def _decided(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The best first. A loser's lead is counted from whatever won its place."""
    decided: list[Verdict] = []
    for verdict in sorted(verdicts, key=lambda each: -each.lead):
        lead = verdict.lead - _to_beat(verdict.stretch, decided)
        if lead > -_FAR_BEHIND:
            decided.append(verdict._replace(lead=lead))
    return decided

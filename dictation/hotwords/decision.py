"""Takes or refuses each proposed term, against the reading that the model made without it.

Three classifiers narrow the field, so that the model is run for few terms however long the list is:
which stretches look like mistakes, which proposals deserve a run, and which terms were said.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from dictation.decoding.search import Hypothesis, Stepper
from dictation.decoding.tokens import TokenTable
from dictation.hotwords import features
from dictation.hotwords.classifiers import Features, classifiers
from dictation.hotwords.features import Context
from dictation.hotwords.proposals import TermProposal, by_search, by_sound, loses_a_sign
from dictation.hotwords.rivals import is_medicine, medicine_rivals, swaps_medicines, word_rivals
from dictation.hotwords.runners_up import runners_up
from dictation.hotwords.scoring import Scorer
from dictation.hotwords.sounds.index import FURTHEST, Query
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.stretches import Stretch, stretches_of
from dictation.hotwords.vocabulary import ENGLISH, Vocabulary
from dictation.letters import fold

_TERMS_PER_STRETCH = 4
# As a distance for each sound: how far terms are looked for where nothing looks wrong.
_NEARLY_SAME = 0.15
# In nats. A term that is further behind is not worth showing.
_FAR_BEHIND = 2.5
_JUST_BEHIND = 0.1


class Candidate(NamedTuple):
    """Another text for a stretch: a listed term, or a word that the search passed over."""

    stretch: Stretch
    text: str
    lead: float
    """Its log odds against all else that may have been said there, less what it needs to win."""
    is_term: bool = True

    @property
    def won(self) -> bool:
        return self.lead > 0


class Case(NamedTuple):
    proposal: TermProposal
    features: Features


class TermDecider:
    """For one utterance as it grows. Candidates go beside the model's tokens, not into them.

    So a spelling that the model would never write cannot lead its later words astray.
    """

    def __init__(self, vocabulary: Vocabulary, table: TokenTable) -> None:
        self._vocabulary = vocabulary
        self._table = table
        self._scorer = Scorer(table)
        self.candidates: list[Candidate] = []

    def decide(
        self, found: Hypothesis, settled: int, language: str, decoder_at: Callable[[int], Stepper]
    ) -> None:
        """The candidates for the first `settled` tokens stay as they were."""
        vocabulary = self._vocabulary
        stretches = list(stretches_of(found, self._table, settled, vocabulary.most_words))
        terms = []
        if stretches and vocabulary.has_favoured_terms:
            self._scorer.use(found, decoder_at)
            hearing = Hearing(vocabulary, self._scorer, context_of(found, language), stretches)
            terms = contest(hearing.judged(hearing.screened(hearing.proposed())))
        others = self._other_words(stretches, found, terms) if language == ENGLISH else ()
        kept = [each for each in self.candidates if each.stretch.end <= settled]
        self.candidates = [*kept, *terms, *others]

    def has_winner_across(self, place: int) -> bool:
        winners = (each.stretch for each in self.candidates if each.won)
        return any(each.start < place < each.end for each in winners)

    def _other_words(
        self, stretches: list[Stretch], found: Hypothesis, terms: list[Candidate]
    ) -> Iterator[Candidate]:
        for stretch in stretches:
            here = [each for each in terms if each.stretch.overlaps(stretch)]
            if len(stretch.words) == 1 and "'" not in stretch.text and not any(e.won for e in here):
                for text, behind in runners_up(stretch, found, self._table):
                    if all(fold(text) != fold(each.text) for each in here):
                        yield Candidate(stretch, text, -behind, is_term=False)


def context_of(found: Hypothesis, language: str) -> Context:
    return Context(language, bool(found.times_s), fmean(found.log_probs))


class Hearing(NamedTuple):
    """The steps for one reading."""

    vocabulary: Vocabulary
    scorer: Scorer
    context: Context
    stretches: list[Stretch]

    def proposed(self) -> list[Case]:
        stretches, vocabulary, language = self.stretches, self.vocabulary, self.context.language
        network = classifiers()["stretch"]
        known = {each: features.of_stretch(each, self.context) for each in stretches}
        odds = network.log_odds(list(known.values()))
        # A high boost widens only the look-up, which needs no run of the model.
        least = network.bars["look up"] - max(0.0, vocabulary.favour(1))
        reaches = (FURTHEST if each > least else _NEARLY_SAME for each in odds)
        queries = list(map(Query, (as_spoken(each.text, language) for each in stretches), reaches))
        proposals = [
            by_sound(stretch, likeness)
            for stretch, alike in zip(stretches, vocabulary.like(queries, language), strict=True)
            for likeness in alike[:_TERMS_PER_STRETCH]
        ]
        # Where the sounds are not known, the search has to do the index's work too.
        bars = (network.bars["search" if query.sounds else "look up"] for query in queries)
        suspect = (s for s, own, bar in zip(stretches, odds, bars, strict=True) if own > bar)
        for start in dict.fromkeys(each.start for each in suspect):
            here = [each for each in stretches if each.start == start]
            for found in self.scorer.terms_at(here, vocabulary.lexicon):
                proposals += by_search(found, here, language)
        distinct = {(each.stretch, each.hotword.term): each for each in proposals}
        return list(self._cases(self._allowed(list(distinct.values())), known))

    def screened(self, cases: list[Case]) -> list[Case]:
        network = classifiers()["proposal"]
        odds = network.log_odds([each.features for each in cases])
        return [
            case
            for case, own in zip(cases, odds, strict=True)
            if own + self._favour(case) > network.bars["score"]
            and not loses_a_sign(case.proposal, self.context.language)
        ]

    def scored(self, cases: list[Case]) -> list[Case]:
        """With the model's support for each term, and for its rival."""
        proposals, vocabulary = [each.proposal for each in cases], self.vocabulary
        lexicon, language = vocabulary.lexicon, self.context.language
        rivals = {
            "rival medicine": medicine_rivals(proposals, self.stretches, lexicon, language),
            "rival word": word_rivals(proposals, lexicon, language),
        }
        asked = [(each.stretch, each.spelling) for each in proposals]
        asked += [(each.stretch, each.word) for kind in rivals.values() for each in kind.values()]
        support, scored = self.scorer.support(asked), []
        for proposal, known in cases:
            own = support[proposal.stretch, proposal.spelling]
            added = features.of_support(proposal, own, vocabulary.among(proposal.hotword))
            for kind, found in rivals.items():
                rival = found.get(proposal)
                lead = support[rival.stretch, rival.word] - own if rival else 0.0
                added |= features.of_rival(kind, proposal, rival, lead)
            scored.append(Case(proposal, known | added))
        return scored

    def judged(self, cases: list[Case]) -> list[tuple[TermProposal, float]]:
        """Each with its log odds against the model's words."""
        odds = classifiers()["decision"].log_odds([each.features for each in self.scored(cases)])
        return [(c.proposal, own + self._favour(c)) for c, own in zip(cases, odds, strict=True)]

    def _favour(self, case: Case) -> float:
        return self.vocabulary.favour(case.proposal.hotword.strength)

    def _allowed(self, proposals: list[TermProposal]) -> list[TermProposal]:
        """The model's own spelling of a term gives way only to a longer term."""
        nodes = (
            (each, self.vocabulary.lexicon.node(fold(each.text).encode()))
            for each in self.stretches
        )
        listed = [(s, n.hotword) for s, n in nodes if n and n.hotword and n.hotword.strength >= 0]
        return [
            proposal
            for proposal in proposals
            if all(
                proposal.stretch.surrounds(stretch) and proposal.hotword != hotword
                for stretch, hotword in listed
                if proposal.stretch.overlaps(stretch)
            )
        ]

    def _cases(
        self, proposals: list[TermProposal], known: dict[Stretch, Features]
    ) -> Iterator[Case]:
        by_term: dict[str, list[TermProposal]] = defaultdict(list)
        for each in proposals:
            by_term[each.hotword.term].append(each)
        for each in proposals:
            same = (e for e in by_term[each.hotword.term] if e.stretch.overlaps(each.stretch))
            padding = each.distance - min(other.distance for other in same)
            own = features.of_proposal(each, self.context, self.scorer.at_best(each), padding)
            yield Case(each, {**known[each.stretch], **own})


def contest(judged: Sequence[tuple[TermProposal, float]]) -> list[Candidate]:
    """Each term is at its best place, against the model's words and the other terms there."""
    best: list[tuple[TermProposal, float]] = []
    for proposal, odds in sorted(judged, key=lambda each: -each[1]):
        if not any(
            e.hotword == proposal.hotword and e.stretch.overlaps(proposal.stretch) for e, _ in best
        ):
            best.append((proposal, odds))
    bars, candidates = classifiers()["decision"].bars, []
    for proposal, odds in best:
        others = (
            own for e, own in best if e is not proposal and e.stretch.overlaps(proposal.stretch)
        )
        lead = odds - math.log(1 + sum(map(math.exp, others)))
        lead -= bars["write a medicine" if is_medicine(proposal) else "write"]
        if swaps_medicines(proposal):  # never done unasked, but offered as a close call
            lead = min(lead, -_JUST_BEHIND)
        if lead > -_FAR_BEHIND:
            candidates.append(Candidate(proposal.stretch, proposal.hotword.term, lead))
    return candidates

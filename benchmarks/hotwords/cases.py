"""Labelled cases for scripts/fit_hotwords.py: the product's own proposals on the training speech.

Each reading is tried with two lists. One has what was said. The other has 10,000 distractors, and
near misses of what was said, so every proposal from it is wrong.
"""

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from pickle import dumps, loads
from sqlite3 import connect
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.contestants import CACHE, load
from benchmarks.engines import remembering
from benchmarks.hotwords.samples import UNSPACED, Sample, distractors, is_held_out
from dictation import Hotword
from dictation.audio.detectors import make_detector
from dictation.audio.levelling import levelled
from dictation.audio.segmenter import Segmenter
from dictation.decoding.search import NOTHING, Hypothesis
from dictation.engines.protocols import Engine, Reading, ReadOptions
from dictation.hotwords import features
from dictation.hotwords.classifiers import Features
from dictation.hotwords.decision import Case, Hearing, context_of
from dictation.hotwords.rivals import common_medicines, medicine_index, word_index
from dictation.hotwords.scoring import Scorer
from dictation.hotwords.sounds.index import SoundIndex, index_of
from dictation.hotwords.stretches import Stretch, stretches_of
from dictation.hotwords.vocabulary import Vocabulary
from dictation.letters import fold
from dictation.text.everyday import word_ranks

# The share of the samples that each model reads.
MODELS = {"parakeet-v3": 1.0, "whisper-base": 0.3, "moonshine-tiny": 0.15}
LIST_LENGTHS = (10, 100, 1000, 10_000)
# What we suppose of users: how often a rare word that they say is listed, and how often, for each
# kind of thing that they say, a near miss of it is listed instead.
LISTED = 0.75
NEAR_MISS = {"drug": 0.4, "name": 0.03, "real": 0.03, "phrase": 0.1}
PHRASE_LISTED = 0.3
# A near miss counts so many times if it replaces a word that was right, and not a garbled one.
SPOILING = 3


class Example(NamedTuple):
    features: Features
    is_right: bool
    weight: float


@dataclass
class Trial:
    """One model's reading of one sample."""

    model: str
    sample: Sample
    found: Hypothesis

    @cached_property
    def stretches(self) -> list[Stretch]:
        return list(stretches_of(self.found, _engine(self.model).tokens, 0, 6))

    @cached_property
    def phrases(self) -> list[str]:
        """Of ordinary words, around those that were misheard."""
        said, chance = self.words(self.sample.text), random.Random(self.sample.name)
        edits = Levenshtein.editops(said, self.words(self.text_with()))
        starts = {max(0, e.src_pos - chance.randrange(2)) for e in edits if e.tag == "replace"}
        runs = (said[at : at + chance.choice((2, 2, 3))] for at in sorted(starts))
        return [" ".join(run) for run in runs if self.is_plain_phrase(run)][:2]

    @cached_property
    def places(self) -> dict[tuple[str, Stretch], float]:
        """Where each misheard term belongs, with the chance that it is listed."""
        places = {}
        for term in (*self.sample.terms, *self.phrases):
            if not self.has(term, self.text_with()):
                better = [
                    each for each in self.stretches if self.errors(each, term) < self.errors()
                ]
                wrong = {each: self.wrong_letters(each, term) for each in better}
                chance = PHRASE_LISTED if term in self.phrases else LISTED
                places |= {(term, e): chance for e in wrong if wrong[e] == min(wrong.values())}
        return places

    def words(self, text: str) -> list[str]:
        return re.findall(r"\w" if self.sample.language in UNSPACED else r"[\w']+", fold(text))

    def has(self, term: str, text: str) -> bool:
        return f" {' '.join(self.words(term))} " in f" {' '.join(self.words(text))} "

    def is_plain_phrase(self, words: Sequence[str]) -> bool:
        ranks = word_ranks(self.sample.language)
        is_plain = len(words) > 1 and all(word in ranks for word in words)
        return is_plain and max(ranks[word] for word in words) > 300 and len("".join(words)) > 7

    def text_with(self, stretch: Stretch | None = None, term: str = "") -> str:
        text, tokens = _engine(self.model).tokens.text, self.found.tokens
        if not stretch:
            return text(tokens)
        gap = " " * text(tokens[stretch.start :]).startswith(" ")
        return text(tokens[: stretch.start]) + gap + term + text(tokens[stretch.end :])

    def errors(self, stretch: Stretch | None = None, term: str = "") -> int:
        return Levenshtein.distance(
            self.words(self.sample.text), self.words(self.text_with(stretch, term))
        )

    def wrong_letters(self, stretch: Stretch, term: str) -> int:
        texts = (self.sample.text, self.text_with(stretch, term))
        return Levenshtein.distance(*(" ".join(self.words(text)) for text in texts))


class Labelled(NamedTuple):
    trial: Trial
    case: Case
    origin: str
    """"said", "near miss" or "distractor"."""
    weight: float

    @property
    def is_right(self) -> bool:
        return (self.case.proposal.hotword.term, self.case.proposal.stretch) in self.trial.places


class TrainingSet:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples = samples
        self.trials = [
            Trial(model, sample, found)
            for model, share in MODELS.items()
            for sample in samples
            if sample.language in _engine(model).capabilities.languages
            if is_held_out(model + sample.name, share) or sample.language in UNSPACED
            if (found := _kept(f"{model} {sample.name}", lambda m=model, s=sample: _found(m, s)))
        ]

    def stretches(self) -> list[Example]:
        examples = []
        for trial in self.trials:
            context = context_of(trial.found, trial.sample.language)
            places = {stretch: chance for (_, stretch), chance in trial.places.items()}
            examples += [
                Example(features.of_stretch(each, context), each in places, places.get(each, 1.0))
                for each in trial.stretches
            ]
        return examples

    def proposals(self) -> list[Example]:
        """As in a list of 1,000."""
        return [
            Example(each.case.features, each.is_right, _weight_among(1000, each))
            for each in self.labelled(scored=False)
        ]

    def decisions(self) -> list[Example]:
        return in_lists_of_each_length(list(self.labelled(scored=True)))

    def labelled(self, *, scored: bool) -> Iterator[Labelled]:
        for trial in self.trials:
            yield from self._labelled(trial, scored)

    def _labelled(self, trial: Trial, scored: bool) -> Iterator[Labelled]:
        sample, table = trial.sample, _engine(trial.model).tokens
        # Given its text, a model needs no search. Parakeet may first have to be steered.
        may_stray = trial.found.times_s and sample.language != "en"
        known = NOTHING if may_stray else trial.found.until(len(trial.found.tokens))
        reading = cache(lambda: _read(trial.model, sample, known))
        near_misses = self._near_misses(trial)
        said = Vocabulary(map(Hotword, (*sample.terms, *trial.phrases)), table, 1)
        others = self._distractors(sample.language).with_passing(near_misses)
        for name, vocabulary in (("said", said), ("others", others)):
            scorer, key = Scorer(table), f"{trial.model} {sample.name} {name}"
            scorer.supports, scorer.searches = _kept(key, lambda: ({}, {}))
            scorer.use(trial.found, lambda place: reading().decoder_at(place))
            context = context_of(trial.found, sample.language)
            stretches = [s for s in trial.stretches if len(s.words) <= vocabulary.most_words]
            cases = (hearing := Hearing(vocabulary, scorer, context, stretches)).proposed()
            cases = hearing.scored(hearing.screened(cases)) if scored else cases
            _keep(key, (scorer.supports, scorer.searches))
            for case in cases:
                term, stretch = case.proposal.hotword.term, case.proposal.stretch
                listed = (chance for (_, s), chance in trial.places.items() if s.overlaps(stretch))
                if name == "said":
                    yield Labelled(trial, case, name, PHRASE_LISTED if " " in term else LISTED)
                elif term in near_misses:
                    spoils = sample.kind != "drug" and trial.errors(stretch, term) > trial.errors()
                    yield Labelled(
                        trial, case, "near miss", near_misses[term] * (SPOILING if spoils else 1)
                    )
                elif not trial.has(term, sample.text) and vocabulary.lexicon.named(term):
                    # Had the term that was said been listed, it would have won.
                    yield Labelled(trial, case, "distractor", 1 - max(listed, default=0))

    @cache  # noqa: B019 (there is one instance)
    def _distractors(self, language: str) -> Vocabulary:
        return Vocabulary(map(Hotword, self.padding(language)), _engine("parakeet-v3").tokens, 1)

    @cache  # noqa: B019
    def padding(self, language: str) -> list[str]:
        """A few are names that are hard to spell, and phrases."""
        words, chance = distractors(language, LIST_LENGTHS[-1], held_out=False), random.Random(0)
        if language != "en":
            return words
        names = sorted(
            {term for each in self._samples if each.kind == "name" for term in each.terms}
        )
        text = fold(
            " ".join(
                each.text for each in self._samples if each.kind == "real" and each.language == "en"
            )
        )
        pairs = sorted(set(re.findall(r"\b[a-z]{4,} [a-z]{4,}\b", text)))
        return chance.sample(
            [*names, *chance.sample(pairs, len(pairs))[:500], *words][:10_000], 10_000
        )

    def _near_misses(self, trial: Trial) -> dict[str, float]:
        """Each with its weight."""
        sample, misses = trial.sample, dict.fromkeys(_near_phrases(trial), NEAR_MISS["phrase"])
        for term in sample.terms if sample.language == "en" else ():
            if sample.kind == "drug":
                spelt = process.extract(term, sorted(common_medicines()), limit=3)
                near = [each for each, _, _ in spelt] + medicine_index().near(term, 3)
            else:
                near = word_index().near(term, 3)
            for each in near:
                # With one letter changed, it may well be the same word.
                if Levenshtein.distance(each, fold(term)) > 1:
                    misses[each.capitalize() if term.istitle() else each] = NEAR_MISS[sample.kind]
        return {term: each for term, each in misses.items() if not trial.has(term, sample.text)}


def _near_phrases(trial: Trial) -> Iterator[str]:
    """A few words that were said, with the word most like one of them in its place."""
    sample, chance = trial.sample, random.Random(trial.sample.name)
    said, language = trial.words(sample.text), sample.language
    if sample.kind == "real" and len(said) > 2 and language not in UNSPACED:
        for at in chance.sample(range(len(said) - 1), 2):
            run = said[at : at + chance.choice((2, 2, 3))]
            changed = chance.randrange(len(run))
            near = _ordinary_words(language).near(run[changed], 2, language)
            run[changed] = next((each.term for each in near if each.term != run[changed]), "")
            if trial.is_plain_phrase(run):
                yield " ".join(run)


def in_lists_of_each_length(labelled: Sequence[Labelled]) -> list[Example]:
    return [
        Example(
            {**each.case.features, "terms listed": math.log(length)},
            each.is_right,
            _weight_among(length, each),
        )
        for each in labelled
        for length in LIST_LENGTHS
    ]


def _weight_among(length: int, each: Labelled) -> float:
    """A shorter list would have had only some of the distractors."""
    return each.weight * (length / LIST_LENGTHS[-1] if each.origin == "distractor" else 1)


@cache
def _ordinary_words(language: str) -> SoundIndex[Hotword]:
    return index_of(
        (Hotword(w) for w in list(word_ranks(language))[:8000] if w.isalpha()), language
    )


@cache
def _engine(model: str) -> Engine:
    return remembering(load(model))


def _read(model: str, sample: Sample, prefix: Hypothesis = NOTHING) -> Reading | None:
    """None unless it is one utterance."""
    engine = _engine(model)
    segmenter = Segmenter(
        make_detector("silero"), pause_s=1.0, longest_s=engine.capabilities.longest_s
    )
    utterances = [u for block in levelled([sample.audio()]) for u in segmenter.push(block)]
    utterances += segmenter.flush()
    options = ReadOptions(
        languages=(sample.language,), prefix=prefix, is_complete=prefix is NOTHING
    )
    return engine.read(utterances[0], options) if len(utterances) == 1 else None


def _found(model: str, sample: Sample) -> Hypothesis | None:
    reading = _read(model, sample)
    return reading.hypothesis if reading else None


@cache
def _database() -> Any:
    database = connect(CACHE / "hotword-cases.db", timeout=600, isolation_level=None)
    database.executescript(
        "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS kept (key PRIMARY KEY, value)"
    )
    return database


def _kept(key: str, make: Callable[[], Any]) -> Any:
    with closing(_database().execute("SELECT value FROM kept WHERE key = ?", (key,))) as rows:
        row = rows.fetchone()
    return loads(row[0]) if row else _keep(key, make())


def _keep(key: str, value: Any) -> Any:
    _database().execute("REPLACE INTO kept VALUES (?, ?)", (key, dumps(value)))
    return value

"""Fits the weights with which the judge decides, and writes each language's judge.toml.

Usage: python -m benchmarks.polish.fit

Every example that is not held out is polished by the real rules, with a decider that knows the
right text. For each kind of proposal, a logistic model then learns its choices.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import tomlkit
import torch
from rapidfuzz.distance import Levenshtein

from benchmarks.polish import data, examples
from benchmarks.polish.data import LANGUAGES, Example
from benchmarks.polish.dictating import cached_judge, segment_of, style_for
from benchmarks.tables import heading, row
from dictation.text.language import FOLDER, load_language
from dictation.text.proposals import Decider, Features, Proposal
from dictation.text.steps import decided_steps

# How many missed edits one wrong edit is as bad as: in English, and in the languages that the judge
# knows less well. A repeat that is wrongly dropped, or a time for a number, changes the least.
COSTS = {
    "mark": (2, 3),
    "first mark": (1.5, 2),
    "last mark": (1.2, 1.8),
    "command": (6, 6),
    "upper case": (2, 2),
    "repeat": (0.6, 3),
    "correction": (2.5, 3),
    "question": (1.5, 1.5),
    "time": (5, 5),
    "spoken time": (0.7, 0.7),
    "money": (3, 3),
    "address": (4, 4),
}
# A lost word is worse than a missed mark, and the judge is least sure in French and Spanish.
MARK_COSTS = {"en": 1.3, "de": 1, "fr": 1.3, "es": 2.2}
# The examples have one mark each, so this is assumed: who dictates other marks is about seven times
# as likely to dictate the last one.
ASSUMED = {"last mark": {"among other marks": 2.0}}
QUESTIONS = 2000
_SHRINKAGE = 0.3
# The parts of a score are shrunk harder than the whole, which is the natural measure.
_NATS_PER_UNIT = 10
_PARTS = ("said", "written", "next word", "last word said", "later words")
# These kinds have too few examples for more features than the whole score and a bias.
_SIMPLE_KINDS = ("time", "spoken time", "money")
_SIMPLE_FEATURES = ("gain", "bias", "in place of")
# In English mail a doubled word is mostly a slip, and "10 pounds" of money may as well be "£10".
_MISLEADING = re.compile(
    r"(?i).*\b(?!that|had)(\w+) \1\b|(?!.*(?:weigh|los[et]|gain|lift)).* pounds"
)
_HEADER = "# Written by benchmarks/*/fit.py: the weight of each feature, for each kind of edit.\n"


class Choice(NamedTuple):
    language: str
    rivals: Sequence[Features]
    right: int | None


class Teacher(Decider):
    """Makes the edit that comes nearest to the right text, and notes that choice."""

    def __init__(self, language: str, typed: str, notes: dict[str, dict[tuple, Choice]]) -> None:
        super().__init__(cached_judge(), language)
        self._wanted, self._notes = _words(typed), notes

    def has_weight(self, kind: str, fact: str) -> bool:
        return True

    def choose(self, rivals: Sequence[Proposal]) -> int | None:
        if rivals and rivals[0].kind not in COSTS:  # benchmarks/writing/fit.py has the others
            return super().choose(rivals)
        if not (rivals and (features := self.features(rivals))):
            return None
        if rivals[0].kind in _SIMPLE_KINDS:
            features = [{n: v for n, v in features[0].items() if n.startswith(_SIMPLE_FEATURES)}]
        gains = [
            self._errors(each, each.said) - self._errors(each, each.written) for each in rivals
        ]
        best = gains.index(max(gains))
        # An edit that mends a part and spoils a part is no good example.
        right = best if gains[best] >= max(len(_words(rivals[best].said)) / 2, 1) else None
        place = tuple((each.before, each.said, each.after) for each in rivals)
        self._notes[rivals[0].kind][place] = Choice(self.language.code, features, right)
        return right

    def _errors(self, proposal: Proposal, middle: str) -> int:
        text = f"{self.before} {proposal.before}{middle}{proposal.after}"
        return Levenshtein.distance(_words(text), self._wanted)


def _words(text: str) -> list[str]:
    return re.findall(r"£?\w+(?:[:@.]\w+)*", text.lower())


def training_examples(language: str) -> Iterator[Example]:
    prose = data.prose(language, held_out=False)
    picked = data.picked(language, held_out=False)
    fluent = [text for text in prose + picked if language != "en" or not _MISLEADING.match(text)]
    yield from (Example(text, text) for text in fluent + data.risky(language, held_out=False))
    yield from data.dictated(language, held_out=False)
    yield from (example for _, example in examples.marks(prose, language, 200))
    yield from examples.breaks_that_open(prose, language, 30)
    yield from examples.names_that_open(prose, language, 8)
    yield from examples.marks_as_words(prose, language, 40)
    yield from examples.commands_at_the_end(prose, language, 100)
    yield from examples.commands_as_words(prose, language, 100)
    yield from examples.stutters(prose, language, 300)
    yield from examples.corrections(prose, language, 500)
    yield from examples.asides(prose, language, 1200)
    if language == "en":
        yield from examples.english_forms(picked + prose, 300)
        yield from examples.capitals(prose, 150)
        questions = data.disfluent(held_out=False)
        yield from questions[:QUESTIONS]
        yield from (Example(each.typed, each.typed) for each in questions)


def fit(choices: Sequence[Choice], costs: tuple[float, float]) -> dict[str, dict[str, float]]:
    """By language. Each has the weights that all share, plus a small part of its own."""
    counts = Counter((choice.language, choice.right is None) for choice in choices)
    names = sorted({name for choice in choices for name in chain(*choice.rivals)})
    units = torch.tensor([_NATS_PER_UNIT if name.startswith(_PARTS) else 1.0 for name in names])
    features = np.zeros((len(choices), max(len(c.rivals) for c in choices), len(names)), np.float32)
    absent = np.full(features.shape[:2], -np.inf, np.float32)
    for index, choice in enumerate(choices):
        for place, rival in enumerate(choice.rivals):
            features[index, place], absent[index, place] = [rival.get(n, 0) for n in names], 0
    languages = torch.tensor([LANGUAGES.index(choice.language) for choice in choices])
    rights = torch.tensor([0 if c.right is None else c.right + 1 for c in choices])
    # To keep and to edit count alike, however many examples there are of each.
    shares = [
        (counts[c.language, True] + counts[c.language, False]) / counts[c.language, c.right is None]
        for c in choices
    ]
    importance = torch.tensor(shares).clamp(max=20) / 2
    shared = torch.zeros(len(names), requires_grad=True)
    own = torch.zeros(len(LANGUAGES), len(names), requires_grad=True)
    optimiser = torch.optim.LBFGS([shared, own], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        weights = ((shared + own) / units)[languages]
        log_odds = (torch.from_numpy(features) * weights[:, None]).sum(2) + torch.from_numpy(absent)
        with_keeping = torch.nn.functional.pad(log_odds, (1, 0))
        errors = torch.nn.functional.cross_entropy(with_keeping, rights, reduction="none")
        total = (errors * importance).sum() + _SHRINKAGE * (shared @ shared + 3 * (own**2).sum())
        total.backward()
        return total

    optimiser.step(loss)
    fitted = {}
    for language in {choice.language for choice in choices}:
        seen = {n for c in choices if c.language == language for n in chain(*c.rivals)}
        values = ((shared + own[LANGUAGES.index(language)]) / units).tolist()
        weights = {name: value for name, value in zip(names, values, strict=True) if name in seen}
        weights["bias"] -= math.log(costs[language != "en"])
        fitted[language] = {name: round(value, 3) for name, value in weights.items()}
    return fitted


def _edits(choice: Choice, weights: dict[str, float]) -> bool:
    log_odds = [sum(weights.get(n, 0) * v for n, v in each.items()) for each in choice.rivals]
    return bool(np.logaddexp.reduce(log_odds) > 0)


def main() -> None:
    notes: dict[str, dict[tuple, Choice]] = defaultdict(dict)
    for language in LANGUAGES:
        for heard, typed in training_examples(language):
            teacher = Teacher(language, typed, notes)
            decided_steps(segment_of(heard, language), style_for(language), teacher)
    write_weights(notes, COSTS)


def write_weights(
    notes: dict[str, dict[tuple, Choice]], all_costs: dict[str, tuple[float, float]]
) -> None:
    """Those of other kinds stay as they are."""
    files = {language: dict(load_language(language).judge) for language in LANGUAGES}
    heading("On the examples", "Kind", "Language", "To edit", "Edited", "To keep", "Edited")
    for kind, costs in all_costs.items():
        choices = list(notes[kind].values())
        for language, weights in sorted(fit(choices, costs).items()):
            if kind.endswith("mark"):
                weights["bias"] = round(weights["bias"] - math.log(MARK_COSTS[language]), 3)
            files[language][kind] = weights | ASSUMED.get(kind, {})
            cells = []
            for is_kept in (False, True):
                own = [
                    c for c in choices if c.language == language and (c.right is None) == is_kept
                ]
                cells += [len(own), sum(_edits(choice, weights) for choice in own)]
            row(kind, language, *cells)
    for language, tables in files.items():
        (FOLDER / language / "judge.toml").write_text(
            f"{_HEADER}\n{tomlkit.dumps(tables)}", "utf-8"
        )


if __name__ == "__main__":
    main()

"""Rules propose, and the judge decides.

A rule that is not sure of an edit makes a `Proposal`, and asks a `Decider`. That has a language
model score the words as heard and as edited, and weighs the scores together with the facts that the
rule gave. The weights for each kind of proposal are in the language's judge.toml.

For a new kind, make proposals under a new name and give benchmarks/polish/fit.py examples of it.
"""

import copy
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from dictation.text.language import load_language
from dictation.text.sentences import ends_sentence, sentence_starts
from dictation.text.spacing import gap

Judge = Callable[[Sequence[str]], Sequence[float]]
"""Gives texts their log-probabilities, which compare only within a call. Nothing if it cannot."""

Features = Mapping[str, float]

NEAR_WORDS = 40
"""A rule need give no more words than this on either side of an edit."""

_WORDS_BEFORE = 12
_WORDS_AFTER = 4
_CHARACTERS_BEFORE = 150
_CHARACTERS_NEAR = 2000
_MOST_JUDGED = 4
_MOST_NATS = 30.0


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """To put `written` in place of `said`. The four texts are joined with nothing between them."""

    kind: str
    before: str
    said: str
    written: str
    after: str
    facts: Features = field(default_factory=dict)
    """What the rule knows. A fact that has no weight counts for nothing."""
    without_judge: bool = False
    """Whether to make the edit when the judge cannot be asked."""


class Decider:
    """Decides on the proposals for one utterance."""

    def __init__(
        self, judge: Judge | None, language: str, before: str = "", after: str = ""
    ) -> None:
        """The utterance will stand between `before` and `after`."""
        self.language = load_language(language)
        self._judge = judge
        self.before = before[-_CHARACTERS_BEFORE:]
        self.nearby = f"{before[-_CHARACTERS_NEAR:]} {after[:_CHARACTERS_NEAR]}"

    def following(self, text: str) -> Self:
        """For the words that come after `text`."""
        later = copy.copy(self)
        later.before = (self.before + gap(self.before, text) + text)[-_CHARACTERS_BEFORE:]
        return later

    def alone(self, language: str) -> Self:
        """For words in that language that follow no text."""
        other = copy.copy(self)
        other.language, other.before = load_language(language), ""
        return other

    def likeliest(self, before: str, readings: Sequence[str], after: str = "") -> int:
        """Of readings that are all right by the rules. Without the judge, the first."""
        if self._judge is None or len(readings) == 1:
            return 0
        lead = self._with_context(before)[-_CHARACTERS_BEFORE:]
        rest = "".join(re.findall(r"\s*\S+\n?|\n", after)[:_WORDS_AFTER])
        scores = self._judge([(lead + each + rest).strip(" ") for each in readings])
        return max(range(len(scores)), key=scores.__getitem__, default=0)

    def has_weight(self, kind: str, fact: str) -> bool:
        return fact in self.language.judge.get(kind, {})

    def accepts(self, proposal: Proposal) -> bool:
        return self.choose([proposal]) is not None

    def choose(self, rivals: Sequence[Proposal]) -> int | None:
        """Which of these edits of one kind and one place to make. None keeps the words."""
        weights = self.language.judge.get(rivals[0].kind, {}) if rivals else {}
        places = sorted(range(len(rivals)), key=lambda at: -_weighed(rivals[at].facts, weights))
        places = places[:_MOST_JUDGED]
        if not (weights and (features := self.features([rivals[at] for at in places]))):
            return next((at for at, each in enumerate(rivals) if each.without_judge), None)
        # The weights give each edit's log-odds against keeping the words.
        log_odds = [_weighed(each, weights) for each in features]
        if sum(math.exp(min(each, _MOST_NATS)) for each in log_odds) <= 1:
            return None
        return places[log_odds.index(max(log_odds))]

    def features(self, rivals: Sequence[Proposal]) -> list[Features]:
        """The facts of each, and what the judge makes of it. Empty if the judge cannot say."""
        if self._judge is None:
            return []
        cut = self._context_start(
            min((self._with_context(each.before) for each in rivals), key=len)
        )
        texts = [_texts(self._with_context(each.before)[cut:], each) for each in rivals]
        distinct = list(dict.fromkeys(text for each in texts for text in each))
        if not (found := self._judge(distinct)):
            return []
        scores = dict(zip(distinct, found, strict=True))
        return [
            {"bias": 1, **proposal.facts, **_differences([scores[text] for text in own])}
            for proposal, own in zip(rivals, texts, strict=True)
        ]

    def _with_context(self, own: str) -> str:
        # The model gives every utterance a capital, also in the middle of a sentence.
        if self.before.strip() and not ends_sentence(self.before) and own[1:2].islower():
            own = own[0].lower() + own[1:]
        return self.before + gap(self.before, own) + own

    def _context_start(self, text: str) -> int:
        """That of the sentence if it is near, so that the judge can use what it read before."""
        words = [found.start() for found in re.finditer(r"\S+", text)] or [0]
        earliest = max(words[-_WORDS_BEFORE:][0], len(text) - _CHARACTERS_BEFORE)
        starts = sentence_starts(text[earliest:], self.language.code)
        return earliest + starts[-1]


def _texts(before: str, proposal: Proposal) -> list[str]:
    """Ever longer starts of the text as heard, and then of the text as edited."""
    first, *later = re.findall(r"\s*\S+", proposal.after)[:_WORDS_AFTER] or [""]
    heard, edited = before + proposal.said, before + proposal.written
    new_first = first
    if not edited or ends_sentence(edited):
        new_first = re.sub(r"\w", lambda letter: letter[0].upper(), first, count=1)
    if proposal.written.endswith(tuple("\n(“„¿¡-\xa0")):
        new_first = new_first.lstrip()
    rest = "".join(later)
    texts = [before, heard.rpartition(" ")[0], heard, heard + first, heard + first + rest]
    texts += [edited, edited + new_first, edited + new_first + rest]
    return [text.strip(" ").replace("\xa0", " ") for text in texts]


def _differences(scores: Sequence[float]) -> Features:
    """What the edit gains in all, and how likely each part is where it stands."""
    before, most_said, said, said_next, said_all, written, written_next, written_all = scores
    parts = {
        "gain": written_all - said_all,
        "said": said - before,
        "last word said": said - most_said,
        "next word as heard": said_next - said,
        "written": written - before,
        "next word as edited": written_next - written,
        "later words gain": (written_all - written_next) - (said_all - said_next),
    }
    return {name: min(max(nats, -_MOST_NATS), _MOST_NATS) for name, nats in parts.items()}


def _weighed(features: Features, weights: Features) -> float:
    return sum(value * weights.get(name, 0) for name, value in features.items())

"""The user's terms, prepared for one model."""

import copy
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from dictation.decoding.tokens import TokenTable
from dictation.hotwords.bias import Bias
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.rivals import medicine_index, word_index
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.sounds.index import Likeness, Query, index_of
from dictation.hotwords.term import LONGEST_TERM, MOST_SOUNDS_LIKE, Hotword
from dictation.letters import fold

ENGLISH = "en"
# A model may hear this many more words than a term has.
_EXTRA_WORDS, _MOST_WORDS = 3, 8
# So many terms may join a list before it is prepared anew.
_MOST_ADDED = 1000
# Each language needs its own index. With more than these, each is made when it is first heard.
_MOST_PREPARED = 3
# Strength 2 makes a term four times as likely, as does a boost of 2.
_ODDS_POWER = 2
# Of strength times boost. With more, a long list writes terms all over plain speech.
_MOST_FAVOURED = 4


class _Layer:
    """Terms that were prepared together, on top of any that were prepared before."""

    def __init__(self, hotwords: Sequence[Hotword], below: "_Layer | None" = None) -> None:
        self.lexicon: Lexicon = Lexicon(hotwords, below.lexicon if below else None)
        self.below = below
        self.terms = {each.term: each for each in hotwords}
        favoured = [each for each in hotwords if each.strength > 0]
        self.favoured: int = len(favoured) + (below.favoured if below else 0)
        lengths = (each.term.count(" ") + 1 for each in favoured)
        self.longest: int = max(max(lengths, default=1), below.longest if below else 1)
        self.index = cache(partial(index_of, favoured))

    def like(self, queries: Sequence[Query], language: str) -> list[list[Likeness[Hotword]]]:
        found = self.index(language).like(queries)
        if not self.below:
            return found
        return [
            sorted(
                [*own, *(e for e in others if e.item.term not in self.terms)], key=lambda e: e[0]
            )
            for own, others in zip(found, self.below.like(queries, language), strict=True)
        ]


class Vocabulary:
    """Terms are proposed and decided after the reading, so they change no other word.

    Only `commands` and suppressed terms steer the reading itself, through `bias`.
    """

    def __init__(
        self,
        hotwords: Iterable[Hotword],
        table: TokenTable,
        boost: float,
        commands: Sequence[Hotword] = (),
        earlier: "Vocabulary | None" = None,
    ) -> None:
        """If terms were only added or taught since `earlier`, its work is reused."""
        listed = _with_taught_words(list(hotwords))
        self.boost = boost
        self._commands = list(commands)
        base = earlier._base if earlier and earlier._commands == self._commands else None
        if base is None or (added := _added_to(base, listed)) is None:
            # Commands are written as they are spelt here too, but are never proposed.
            base, added = _Layer(listed, _Layer([replace(c, strength=0) for c in commands])), []
        self._base: _Layer = base
        self._top = self._listed = _Layer(added, base) if added else base
        steering = Lexicon([*commands, *(each for each in listed if each.strength < 0)])
        self.bias = Bias(steering, table, boost) if boost and steering else None

    @property
    def lexicon(self) -> Lexicon:
        return self._top.lexicon

    @property
    def has_favoured_terms(self) -> bool:
        return bool(self.boost and self._top.favoured)

    @property
    def most_words(self) -> int:
        """Of a stretch that a term may replace."""
        return min(self._top.longest + _EXTRA_WORDS, _MOST_WORDS)

    def with_passing(self, terms: Iterable[str]) -> "Vocabulary":
        """A copy with a few more terms, which is quick to make however long the list is."""
        nodes = ((term, self.lexicon.node(fold(term).encode())) for term in terms)
        if not (added := [Hotword(term) for term, node in nodes if not (node and node.hotword)]):
            return self
        other = copy.copy(self)
        other._top = _Layer(added, self._top)
        return other

    def prepare(self, languages: Collection[str]) -> None:
        """Do now what the first utterance would wait for."""
        if self.has_favoured_terms:
            medicine_index()
            if ENGLISH in languages:
                word_index()
            for language in languages if len(languages) <= _MOST_PREPARED else [ENGLISH]:
                commonness("", language)
                self.like([], language)

    def like(self, queries: Sequence[Query], language: str) -> list[list[Likeness[Hotword]]]:
        """For each, the terms that sound like it, the likest first."""
        return self._top.like(queries, language)

    def among(self, hotword: Hotword) -> int:
        """How many terms it competes with. Passing ones are at hand, whatever else is listed."""
        is_passing = self._listed.lexicon.named(hotword.term) is None
        return self._top.favoured - self._listed.favoured * is_passing

    def favour(self, strength: float) -> float:
        """What that strength and the boost add to a term's log odds."""
        return _ODDS_POWER * math.log(min(self.boost * strength, _MOST_FAVOURED))


def _added_to(base: _Layer, listed: list[Hotword]) -> list[Hotword] | None:
    """The terms that are new or changed. None if they are many, or if a spelling must go."""
    known = base.terms
    added = [each for each in listed if (old := known.get(each.term)) is not each and old != each]
    changed = [(known[each.term], each) for each in added if each.term in known]
    has_all = len(listed) - len(added) + len(changed) == len(known)
    only_gained = all(set(old.sounds_like) <= set(new.sounds_like) for old, new in changed)
    return added if has_all and only_gained and len(added) <= _MOST_ADDED < len(known) else None


def _with_taught_words(listed: list[Hotword]) -> list[Hotword]:
    """If "Niamh" sounds like "Neve", "Niamh O'Sullivan" sounds like "Neve O'Sullivan"."""
    taught = {each.term: each.sounds_like for each in listed if each.sounds_like}

    def extended(hotword: Hotword) -> Hotword:
        words = hotword.term.split()
        forms = tuple(
            " ".join([*words[:at], form, *words[at + 1 :]])
            for at, word in enumerate(words)
            for form in taught.get(word, ())
        )
        fitting = hotword.sounds_like + tuple(form for form in forms if len(form) <= LONGEST_TERM)
        return replace(hotword, sounds_like=fitting[:MOST_SOUNDS_LIKE]) if forms else hotword

    return [extended(each) if taught and " " in each.term else each for each in listed]

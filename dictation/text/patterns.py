"""Matches an utterance with the patterns in a language's editing.toml, which explains them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import msgspec

from dictation.chord import FUNCTION_KEYS, Chord, parse_keystroke
from dictation.text.commands import Action
from dictation.text.language import FOLDER

MOST_NAMED_WORDS = 8
"""More than this after "select" or "delete" is a sentence."""
MOST_TIMES = 100

_PART = re.compile(r"\{\w+\}|[()\[\]|]|[^\s(){}\[\]|]+")
_OPERATORS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
_ANY_WORDS = ("words", "last")


class Match(NamedTuple):
    action: Action
    meanings: Mapping[str, str]
    """Of the phrases that were found in tables, by the table's name."""
    places: Mapping[str, range]
    """Which of the words stand for {words} and for {last}."""
    key: Chord | None


class Patterns(msgspec.Struct, dict=True, forbid_unknown_fields=True):
    small_words: str = ""
    patterns: dict[Action, list[str]] = {}
    examples: dict[Action, list[str]] = {}
    tables: dict[str, dict[str, str]] = {}

    def matches(self, words: Sequence[str], letters: Mapping[str, str]) -> Iterator[Match]:
        """The best first. `words` are `plain_words`, and `letters` has the letters' names."""
        text = "".join(f"{word} " for word in words)
        for action, pattern in self._compiled:
            if found := pattern.fullmatch(text):
                parts = {name: part for name, part in found.groupdict().items() if part}
                key = self._chord(parts, letters) if "key" in parts else None
                meanings = {n: self.meaning(n, p) for n, p in parts.items() if n in self.tables}
                places = {
                    name: range(*(text.count(" ", 0, at) for at in found.span(name)))
                    for name in _ANY_WORDS
                    if name in parts
                }
                is_countable = 0 < int(meanings.get("count", 1)) <= MOST_TIMES
                if is_countable and (key or "key" not in parts):
                    yield Match(action, meanings, places, key)

    def meaning(self, table: str, phrase: str) -> str:
        """A phrase that the table lacks, such as a number in digits, stands for itself."""
        joined = phrase.replace(" ", "")
        return self._meanings.get(table, {}).get(joined, joined)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """All words of the patterns and the tables, with their accents."""
        texts = [re.sub(r"\{\w+\}", " ", each) for own in self.patterns.values() for each in own]
        texts += [phrases for table in self.tables.values() for phrases in table.values()]
        return frozenset(re.findall(r"[^\W\d_]+", " ".join(texts).lower()))

    def shown(self, action: Action) -> list[str]:
        """Ways to say it, for people to read."""
        firsts = (re.sub(r"\[.*?\]|\|[^)]*|[()]", "", p) for p in self.patterns.get(action, [])[:1])
        return self.examples.get(action) or [
            " ".join(p.replace("{words}", "…").split()) for p in firsts
        ]

    @cached_property
    def _meanings(self) -> dict[str, dict[str, str]]:
        return {
            name: {"".join(plain_words(p)): m for m, own in table.items() for p in own.split(",")}
            for name, table in self.tables.items()
        }

    @cached_property
    def _compiled(self) -> list[tuple[Action, re.Pattern[str]]]:
        every = [(action, each) for action, own in self.patterns.items() for each in own]
        # With "select go to page" the whole is looked for first, and only then "go" to "page".
        every.sort(key=lambda each: sum(f"{{{name}}}" in each[1] for name in _ANY_WORDS))
        return [
            (action, re.compile("".join(map(self._expression, _PART.findall(pattern)))))
            for action, pattern in every
        ]

    def _expression(self, part: str) -> str:
        """For a text that has a space after each word."""
        name = part.strip("{}")
        if name == part:
            return _OPERATORS.get(part) or _literal(part)
        if name in _ANY_WORDS:
            return rf"(?<![^ ])(?P<{name}>(?:\S+ ){{1,{MOST_NAMED_WORDS}}}?)"
        if name == "keys":
            modifiers = f"(?:{self._choices('modifier')})"
            return rf"(?<![^ ])(?P<modifiers>{modifiers}{{0,6}})(?P<key>(?:\S+ ){{1,3}}?)"
        digits = r"|(?<!\d)\d{1,3} ?" * (name == "count")
        return f"(?P<{name}>{self._choices(name)}{digits})"

    def _choices(self, table: str) -> str:
        phrases = (phrase for own in self.tables[table].values() for phrase in own.split(","))
        return "|".join(sorted(map(_literal, phrases), key=len, reverse=True))

    def _chord(self, parts: Mapping[str, str], letters: Mapping[str, str]) -> Chord | None:
        said = parts["key"].replace(" ", "")
        key = self._meanings["key"].get(said) or letters.get(said, said).upper()
        if said[0] == "f" and (function := f"F{self.meaning('count', said[1:])}") in FUNCTION_KEYS:
            key = function if said[1:] != "a" else key
        if not (key in (*self.tables["key"], *FUNCTION_KEYS) or re.fullmatch(r"[A-Z0-9]", key)):
            return None
        names = re.findall(self._choices("modifier"), parts.get("modifiers", ""))
        modifiers = filter(None, (self.meaning("modifier", name) for name in names))
        return parse_keystroke("+".join([*modifiers, key]))


@cache
def load_patterns(language: str) -> Patterns:
    path = FOLDER / language / "editing.toml"
    if not (language.isalpha() and path.exists()):
        return Patterns()
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Patterns)


def plain_words(text: str) -> list[str]:
    """Without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def _literal(phrase: str) -> str:
    return "".join(f"{word} ?" for word in plain_words(phrase))

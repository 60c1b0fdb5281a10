"""Spoken commands as data, and finding those that take a whole utterance."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase

MOST_PHRASE_WORDS = 5
# More than this after "upper case" is a sentence about upper case.
_MOST_NAME_WORDS = 6
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


class Action(StrEnum):
    SCRATCH = "scratch"
    ENTER = "enter"
    SLEEP = "sleep"
    WAKE = "wake"
    INSERT = "insert"
    REMEMBER = "remember"
    SPELL = "spell"
    SNAKE = "snake"
    CAMEL = "camel"
    UPPER = "upper"


_WRITING = (Action.SPELL, Action.SNAKE, Action.CAMEL, Action.UPPER)


@dataclass(frozen=True)
class Verbatim:
    """Text to write exactly so."""

    text: str


@dataclass(frozen=True)
class Commands:
    """Those of one language. Phrases are stored under their `key`."""

    phrases: tuple[str, ...] = ()
    """As they were written."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """What is written, with a space on each side that takes one."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    words_after: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a mark's name: patterns for the words after which it is just a word."""
    doubtful: frozenset[str] = frozenset()
    """Names of marks that are more often just words."""
    letters: Mapping[str, str] = field(default_factory=dict)
    literal: frozenset[str] = frozenset()
    capital: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    unfinished: frozenset[str] = frozenset()
    """Words that end no sentence."""

    def is_word_after(self, mark: str, before: str) -> bool:
        before = before.lower().replace("’", "'")
        patterns = self.words_after.get(mark, ())
        return before in self.articles or any(fnmatchcase(before, each) for each in patterns)

    def to_listen_for(self) -> list[str]:
        """Not "colon" or "spell": ordinary speech would be drawn to those."""
        sure_marks = self.marks.keys() - self.doubtful
        return [phrase for phrase in self.phrases if " " in phrase or key(phrase) in sure_marks]


def key(phrase: str) -> str:
    """Models write "new line", "Newline." and "new-line" for the same sound."""
    return "".join(filter(str.isalnum, phrase)).casefold()


def interpret(text: str, commands: Commands) -> Action | Verbatim | None:
    """What an utterance asks for as a whole; None if it is ordinary text."""
    action = commands.actions.get(key(text))
    if action and action not in _WRITING:
        return action
    words = _WORD.findall(re.sub(r"(?i)\bx-ray", "xray", text))
    for length in range(1, min(len(words), MOST_PHRASE_WORDS + 1)):
        action = commands.actions.get(key("".join(words[:length])))
        if action in _WRITING and (written := _written(action, words[length:], commands)):
            return Verbatim(written)
    return None


def _written(action: Action, words: Sequence[str], commands: Commands) -> str | None:
    if action is Action.SPELL:
        return _spelt(words, commands)
    if len(words) > _MOST_NAME_WORDS:
        return None
    if action is Action.UPPER:
        return " ".join(words).upper()
    first, *rest = map(key, words)
    if action is Action.SNAKE:
        return "_".join([first, *rest])
    return "".join([first, *map(str.capitalize, rest)])


def _spelt(words: Sequence[str], commands: Commands) -> str | None:
    """None unless every word is a letter, as in "spell it out"."""
    spelt, is_capital = "", False
    for word in words:
        if key(word) in commands.capital:
            is_capital = True
            continue
        is_letters = len(word) == 1 or word.isupper() or word.isdigit()
        letters = word.lower() if is_letters else commands.letters.get(key(word))
        if letters is None:
            return None
        spelt += letters.capitalize() if is_capital else letters
        is_capital = False
    return spelt

"""The spoken commands of one language, as data."""

import re
from collections import ChainMap
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Protocol

from dictation.chord import Chord

MOST_PHRASE_WORDS = 5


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
    KEBAB = "kebab"
    PASCAL = "pascal"
    CONSTANT = "constant"
    UPPER = "upper"
    TAB = "tab"
    UNDO = "undo"
    REPLACE = "replace"
    DELETE_WORD = "delete_word"
    DELETE_SENTENCE = "delete_sentence"
    CAPITALISE = "capitalise"
    AS_SPOKEN = "as_spoken"
    BULLET = "bullet"
    NUMBER = "number"
    SELECT_ALL = "select_all"
    SELECT_THAT = "select_that"
    UNSELECT = "unselect"
    DELETE_THAT = "delete_that"
    CORRECT_THAT = "correct_that"
    ALL_CAPS = "all_caps"
    LOWER_CASE = "lower_case"
    BOLD = "bold"
    ITALIC = "italic"
    CUT = "cut"
    COPY = "copy"
    PASTE = "paste"
    REDO = "redo"
    TYPE_THAT = "type_that"
    STOP = "stop"
    HELP = "help"
    SELECT = "select"
    SELECT_AGAIN = "select_again"
    GO_BEFORE = "go_before"
    GO_AFTER = "go_after"
    GO_TO = "go_to"
    MOVE = "move"
    DELETE = "delete"
    CORRECT = "correct"
    CHOOSE = "choose"
    PRESS = "press"
    SWITCH = "switch"

    @property
    def is_complete(self) -> bool:
        """Whether its phrase is the whole command, with no words to follow."""
        return self not in NAMING | BY_PATTERN | {Action.REPLACE, Action.BULLET, Action.NUMBER}


NAMING = frozenset(
    {
        Action.SPELL,
        Action.SNAKE,
        Action.CAMEL,
        Action.UPPER,
        Action.KEBAB,
        Action.PASCAL,
        Action.CONSTANT,
    }
)
BY_PATTERN = frozenset(
    {Action.SELECT, Action.SELECT_AGAIN, Action.GO_BEFORE, Action.GO_AFTER, Action.GO_TO}
    | {Action.MOVE, Action.DELETE, Action.CORRECT, Action.CHOOSE, Action.PRESS, Action.SWITCH}
)
"""These take details that only a pattern of editing.toml can give, so no phrase can name them."""


class Sounds(Hashable, Protocol):
    """How the words of one language sound."""

    def ways_to_say(self, text: str) -> Sequence[str]:
        """Strings of sounds, the likeliest first."""

    def distance(self, sounds: str, others: str) -> float:
        """One consonant in place of a quite different one counts 1."""

    def is_rare(self, word: str) -> bool:
        """Whether a model may well not know it."""


@dataclass(frozen=True)
class Commands:
    """Phrases are stored under their `key`."""

    phrases: tuple[str, ...] = ()
    """As they were written."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """What is written, with a space on each side that takes one."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    keys: Mapping[str, tuple[Chord, ...]] = field(default_factory=dict)
    """The user's phrases that press keys."""
    keys_in: Mapping[str, Mapping[str, tuple[Chord, ...]]] = field(default_factory=dict)
    """The same, for the apps that have a text in their name."""
    removed: frozenset[str] = frozenset()
    """Phrases that the user has turned off."""
    words_after: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a phrase: patterns for the words after which it is just words."""
    doubtful: frozenset[str] = frozenset()
    """Names of marks that are often just words, and stay words where there is no judge."""
    letters: Mapping[str, str] = field(default_factory=dict)
    literal: frozenset[str] = frozenset()
    capital: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    unfinished: frozenset[str] = frozenset()
    """Words that end no sentence."""
    replace_with: frozenset[str] = frozenset()
    """The word between the old text and the new in a replacement."""
    before_verbs: frozenset[str] = frozenset()
    """Words after which the phrase of an action is always part of the sentence."""
    conditions: frozenset[str] = frozenset()
    """The same for words that open the sentence: "To go on, press enter"."""
    sounds: Sounds | None = field(default=None, compare=False)
    """Without it, words are known only by their spelling."""
    score: Callable[[str, str], float | None] | None = field(default=None, compare=False)
    """For one utterance: the model's log-probability of other words in place of its own."""

    def in_app(self, app: str) -> "Commands":
        own = (keys for name, keys in self.keys_in.items() if name.casefold() in app.casefold())
        return replace(self, keys=dict(ChainMap(*map(dict, own), dict(self.keys))))

    def is_word_after(self, phrase: str, before: str) -> bool:
        patterns = self.words_after.get(phrase, ())
        return self.is_article(before) or any(fnmatchcase(before.lower(), p) for p in patterns)

    def is_article(self, word: str) -> bool:
        """Also the "un" of "d'un", but not the "A" of "plan A", nor the answer "No"."""
        return word not in ("A", "No") and re.split("['’]", word.lower())[-1] in self.articles

    def to_listen_for(self) -> list[str]:
        """Not "colon" or "spell": ordinary speech would be drawn to those."""
        sure_marks = self.marks.keys() - self.doubtful
        return [phrase for phrase in self.phrases if " " in phrase or key(phrase) in sure_marks]


def key(phrase: str) -> str:
    """Models write "new line", "Newline." and "new-line" for the same sound."""
    return "".join(filter(str.isalnum, phrase)).casefold()

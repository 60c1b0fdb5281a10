"""Turns an utterance into the edit that continues the text before it."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key
from dictation.text.interpreting import Verbatim
from dictation.text.spacing import gap

_PUNCTUATION = ".,;:!?…。，、；：！？"
_ELLIPSES = ("...", "…")
_SENTENCE_END = re.compile(r"(?:[.!?。！？][\"”’)»]*|\n)$")
_REMEMBERED = 16
_MOST_NAME_WORDS = 6
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_WRITING = (Action.SPELL, Action.SNAKE, Action.CAMEL, Action.UPPER)


@dataclass(frozen=True)
class Ending:
    """How the text at the cursor ends. The default is for a place of which nothing is known."""

    text: str = ""
    guessed: int = 0
    """How many of its last characters are punctuation that the model chose."""
    glued: bool = False
    """The next word follows with no space."""


class Edit(NamedTuple):
    erase: str
    write: str
    ending: Ending


@dataclass(frozen=True, kw_only=True)
class Composer:
    commands: Commands
    is_common: Callable[[str], bool]
    """Whether a capitalised word is usually written small."""
    kept: Collection[str] = ()
    """The user's own words: never a command, and never recased."""
    prose: bool = True
    """False leaves out the capital and the full stop that models put around every utterance."""
    line_breaks: bool = False
    """Whether a snippet may have them. In a terminal they would run it."""

    def compose(self, said: str | Verbatim, before: Ending, *, may_erase: bool) -> Edit:
        if not may_erase:
            before = replace(before, guessed=0)
        if isinstance(said, Verbatim):
            after = _with_word(before, said.text, guessed=0)
        else:
            after = self._finished(self._with_words(before, self._words(said)))
        same = len(before.text)
        while not after.text.startswith(before.text[:same]):
            same -= 1
        ending = replace(after, text=after.text[-_REMEMBERED:])
        return Edit(before.text[same:], after.text[same:], ending)

    def _words(self, text: str) -> list[str]:
        def plain(character: str) -> str:
            is_break = character == "\n" and self.line_breaks
            return (
                " "
                if unicodedata.category(character) in ("Cc", "Zl", "Zp") and not is_break
                else character
            )

        return re.findall(r"\n|[^ \n]+", "".join(map(plain, text)))

    def _with_words(self, ending: Ending, words: Sequence[str]) -> Ending:
        index, at_joint = 0, True
        while index < len(words):
            word = words[index]
            if word == "\n":
                ending, index = Ending(ending.text + word, glued=True), index + 1
                continue
            escaped = self._escaped_length(words, index)
            length = 0 if escaped else self._mark_length(words, index)
            if length:
                mark = self.commands.marks[key("".join(words[index : index + length]))]
                ending, index, at_joint = _with_mark(ending, mark), index + length, True
                continue
            index += bool(escaped)
            plain = list(words[index : index + (escaped or 1)])
            if escaped and word.istitle():  # the escape had the sentence's capital
                plain[0] = plain[0].capitalize()
            for word in plain:
                if at_joint and word not in self.kept:
                    ending, word = self._joined(ending, word)
                guessed = len(word) - len(word.rstrip(_PUNCTUATION))
                ending, index, at_joint = _with_word(ending, word, guessed), index + 1, False
        return ending

    def _escaped_length(self, words: Sequence[str], index: int) -> int:
        """If "literal" is here, the number of words of the command that it escapes."""
        if key(words[index]) not in self.commands.literal:
            return 0
        known = {
            *self.commands.marks,
            *self.commands.literal,
            *(self.commands.actions if not index else ()),
        }
        return _phrase_length(words[index + 1 :], known)

    def _mark_length(self, words: Sequence[str], index: int) -> int:
        """The number of words of the mark that is dictated here, or 0."""
        length = _phrase_length(words[index:], self.commands.marks)
        phrase, rest = words[index : index + length], words[index + length :]
        if not length or any(word in self.kept for word in phrase):
            return 0
        name = key("".join(phrase))
        # The model sets a word off with punctuation where the speaker paused.
        paused_before = not index or words[index - 1][-1] in _PUNCTUATION
        paused_after = not rest or phrase[-1][-1] in _PUNCTUATION
        if not paused_before and self.commands.is_word_after(name, words[index - 1].lower()):
            return 0
        if name not in self.commands.doubtful:
            return length
        sure = self.commands.marks.keys() - self.commands.doubtful
        ends_sentence = not rest or phrase[-1][-1] in ".!?" or _phrase_length(rest, sure)
        is_set_off = paused_before and paused_after
        return length if is_set_off or ends_sentence else 0

    def _joined(self, ending: Ending, word: str) -> tuple[Ending, str]:
        """The model cannot know what came before this word, so its case may be wrong."""
        if word.islower() and ending.guessed and ending.text.endswith("."):
            return _without_guess(ending), word  # the pause was in mid-sentence
        if self.prose and not ending.text:
            return ending, word
        if self.prose and _SENTENCE_END.search(ending.text.rstrip(" “(")):
            return ending, word[0].upper() + word[1:] if word.islower() else word
        bare = re.split(r"\W", word)[0]
        is_common = bare.istitle() and self.is_common(bare)
        return ending, word[0].lower() + word[1:] if is_common else word

    def _finished(self, ending: Ending) -> Ending:
        """Take off a full stop that the model wrote only because the sound ended."""
        bare = _without_guess(ending)
        guess = ending.text[len(bare.text) :]
        is_unfinished = bare.text.rpartition(" ")[2] in self.commands.unfinished
        return (
            bare
            if guess in _ELLIPSES or (guess == "." and (is_unfinished or not self.prose))
            else ending
        )


def _phrase_length(words: Sequence[str], known: Collection[str]) -> int:
    for length in range(min(len(words), MOST_PHRASE_WORDS), 0, -1):
        phrase = words[:length]
        is_broken = any(word[-1] in _PUNCTUATION for word in phrase[:-1]) and length < len(words)
        if key("".join(phrase)) in known and all(map(key, phrase)) and not is_broken:
            return length
    return 0


def _with_word(ending: Ending, word: str, guessed: int) -> Ending:
    return Ending(ending.text + ("" if ending.glued else gap(ending.text, word)) + word, guessed)


def _without_guess(ending: Ending) -> Ending:
    return Ending(ending.text[: len(ending.text) - ending.guessed], 0, ending.glued)


def _with_mark(ending: Ending, mark: str) -> Ending:
    sign = mark.strip(" ")
    # The model's own mark gives way to the spoken one, but a sentence still ends before a break.
    opens = sign[0] == "\n" or unicodedata.category(sign[0]) in ("Ps", "Pi")
    if not (opens and _SENTENCE_END.search(ending.text)):
        ending = _without_guess(ending)
    if sign in _PUNCTUATION and ending.text.endswith(sign):
        return ending
    space = gap(ending.text, sign) if mark[0] == " " and not ending.glued else ""
    return Ending(ending.text + space + sign, glued=mark[-1] != " ")


def interpret(text: str, commands: Commands) -> Action | Verbatim | None:
    """What an utterance asks for as a whole; None if it is ordinary text."""
    action = commands.actions.get(key(text))
    if action and action not in _WRITING and tuple(Action).index(action) < 10:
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

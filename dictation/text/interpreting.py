"""Tells commands and spoken marks from the words that are to be written."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key
from dictation.text.language import load_language
from dictation.text.polishing.corrections import retracted_before
from dictation.text.polishing.forms import find_forms
from dictation.text.style import Part, Style
from dictation.text.tokens import Mark, Piece, Token, tokens_of

_ITEMS = {
    Action.BULLET: Mark("- ", begins_item=True),
    Action.NUMBER: Mark("1. ", begins_item=True),
}
_NAMING = {Action.SPELL, Action.SNAKE, Action.CAMEL, Action.UPPER}
_EDITING = {Action.TAB, Action.UNDO, Action.REPLACE, Action.CAPITALISE, *_ITEMS}
_EDITING |= {Action.AS_SPOKEN, Action.DELETE_WORD, Action.DELETE_SENTENCE}
_COMPLETE = set(Action) - {*_NAMING, *_ITEMS, Action.REPLACE}
# People say "go to sleep" to each other. After other words, it must be a sentence of its own.
_ALSO_EVERYDAY = {Action.SLEEP, Action.INSERT, Action.AS_SPOKEN}
# More than this after "upper case" or "replace" is a sentence about it.
_MOST_ARGUMENT_WORDS = 6
_MOST_ACTIONS = 4


@dataclass(frozen=True)
class Phrase:
    """Words and marks, to be fitted to the text around the caret."""

    pieces: tuple[Piece, ...] = ()
    unpolished: tuple[Piece, ...] = ()
    """The same before polishing, if it may be polished again with what is said next."""

    @classmethod
    def of(cls, text: str) -> "Phrase":
        return cls(tuple(tokens_of(text)))


@dataclass(frozen=True)
class Verbatim:
    """Text to write exactly so."""

    text: str


@dataclass(frozen=True)
class Command:
    action: Action
    as_text: Phrase = Phrase()
    """What to write if it turns out to be a sentence: "Wake up!" to an app that is awake."""
    old: Phrase = Phrase()
    new: Phrase = Phrase()
    """What a replacement looks for, and what it puts there."""


Step = Phrase | Verbatim | Command


def interpret(tokens: Sequence[Token], style: Style) -> list[Step]:
    """What an utterance asks for, in order."""
    commands = _enabled(style)
    # Commands are listened for as hotwords, but only the user's own hotwords are fixed.
    words = [
        replace(token, is_fixed=False) if token.heard.hotword in commands.phrases else token
        for token in tokens
    ]
    if whole := _whole_command(words, commands):
        return [whole]
    last_steps: list[Step] = []
    if Part.EDITING in style.parts:
        words = _without_scratched(words, commands, style)
        while len(last_steps) < _MOST_ACTIONS and (found := _last_command(words, commands)):
            words, step = found
            last_steps.insert(0, step)
    pieces = _with_marks(words, commands, style)
    return [Phrase(pieces), *last_steps] if pieces else last_steps


def _enabled(style: Style) -> Commands:
    if Part.EDITING in style.parts:
        return style.commands
    actions = {name: each for name, each in style.commands.actions.items() if each not in _EDITING}
    return replace(style.commands, actions=actions)


def _name(words: Sequence[Token]) -> str:
    """The key of the command that these words would be. A hotword is no part of one."""
    keys = [key(word.key) for word in words]
    return "".join(keys) if all(keys) else ""


def _whole_command(words: Sequence[Token], commands: Commands) -> Command | Verbatim | None:
    action = commands.actions.get(_name(words))
    if action and action in _COMPLETE:
        return Command(action, Phrase(tuple(words)))
    for length in range(1, min(len(words), MOST_PHRASE_WORDS + 1)):
        action = commands.actions.get(_name(words[:length]))
        if action is Action.REPLACE:
            return _replacement(words, length, commands)
        if action in _NAMING and (written := _named(action, words[length:], commands)):
            return Verbatim(written)
    return None


def _replacement(words: Sequence[Token], start: int, commands: Commands) -> Command | None:
    for middle in range(start + 1, len(words) - 1):
        old, new = words[start:middle], words[middle + 1 :]
        if words[middle].key in commands.replace_with:
            if max(len(old), len(new)) > _MOST_ARGUMENT_WORDS:
                return None
            bare = (*new[:-1], replace(new[-1], closing=""))
            return Command(Action.REPLACE, Phrase(tuple(words)), Phrase(tuple(old)), Phrase(bare))
    return None


def _named(action: Action, tokens: Sequence[Token], commands: Commands) -> str | None:
    text = re.sub(r"(?i)\bx-ray", "xray", " ".join(token.text for token in tokens))
    words = re.findall(r"[^\W_]+(?:['’][^\W_]+)*", text)
    if action is Action.SPELL:
        return _spelt(words, commands)
    if not 0 < len(words) <= _MOST_ARGUMENT_WORDS:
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


def _sentence_start(words: Sequence[Token], index: int) -> int:
    while index and not words[index - 1].ends_sentence:
        index -= 1
    return index


def _belongs_to_sentence(before: Sequence[Token], commands: Commands) -> bool:
    """Whether the phrase of an action that follows these words is just more of them."""
    if not before or before[-1].ends_sentence:
        return False
    leads_on = commands.before_verbs | commands.articles | commands.literal
    return not before[-1].closing and before[-1].key in leads_on


def _without_scratched(words: Sequence[Token], commands: Commands, style: Style) -> list[Token]:
    """Obey "scratch that" after other words: it takes back their last sentence."""
    names = {name for name, action in commands.actions.items() if action is Action.SCRATCH}
    kept: list[Token] = []
    index = 0
    while index < len(words):
        length = _phrase_length(words, index, names) if kept else 0
        end = index + length
        is_set_off = length and (end == len(words) or words[end - 1].closing)
        if not is_set_off or _belongs_to_sentence(kept, commands):
            kept.append(words[index])
            index += 1
            continue
        start = retracted_before(kept, words, end, load_language(style.language))
        if start is not None:  # "on Tuesday, scratch that, Wednesday" keeps its "on"
            del kept[start:]
        else:
            del kept[_sentence_start(kept, len(kept) - 1) :]
        if end < len(words) and (not kept or kept[-1].ends_sentence):
            kept.append(words[end].capitalised())
            end += 1
        index = end
    return kept


def _last_command(words: list[Token], commands: Commands) -> tuple[list[Token], Step] | None:
    """The command that ends an utterance, and the words before it."""
    if not words:
        return None
    sentence = _sentence_start(words, len(words) - 1)
    step = _whole_command(words[sentence:], commands)
    if isinstance(step, Command) and step.action is not Action.WAKE:
        return words[:sentence], step
    for start in range(max(sentence + 1, len(words) - MOST_PHRASE_WORDS), len(words)):
        action = commands.actions.get(_name(words[start:]))
        if not action or action not in _COMPLETE - _ALSO_EVERYDAY - {Action.WAKE}:
            continue
        before = words[:start]
        if _belongs_to_sentence(before, commands) or words[sentence].key in commands.conditions:
            return None
        if before[-1].closing == ",":  # it marked the pause, so the sentence's own end moves here
            before[-1] = replace(before[-1], closing=words[-1].closing)
        return before, Command(action)
    return None


def _with_marks(words: Sequence[Token], commands: Commands, style: Style) -> tuple[Piece, ...]:
    marks = {name: Mark(text) for name, text in commands.marks.items()}
    marks |= {name: _ITEMS[each] for name, each in commands.actions.items() if each in _ITEMS}
    lengths = [_mark_length(words, index, marks, style) for index in range(len(words))]
    if any(lengths):
        # The "Komma" of "zwei Komma fünf" is part of a number.
        for form in find_forms(words, load_language(style.language)):
            lengths[form.start + 1 : form.end] = [0] * (form.end - form.start - 1)
    pieces: list[Piece] = []
    index = 0
    while index < len(words):
        if length := _escaped_length(words, index, marks, commands):
            first, *rest = words[index + 1 : index + 1 + length]
            # The escape had the sentence's capital.
            pieces += [first.capitalised() if words[index].text.istitle() else first, *rest]
            index += 1 + length
        elif length := lengths[index]:
            pieces.append(marks[_name(words[index : index + length])])
            index += length
        else:
            pieces.append(words[index])
            index += 1
    return tuple(pieces)


def _escaped_length(
    words: Sequence[Token], index: int, marks: Collection[str], commands: Commands
) -> int:
    """If "literal" is here, the number of words of the command that it escapes."""
    if words[index].key not in commands.literal:
        return 0
    actions = {name for name, each in commands.actions.items() if not index or each in _COMPLETE}
    return _phrase_length(words, index + 1, {*marks, *commands.literal, *actions})


def _mark_length(words: Sequence[Token], index: int, marks: Collection[str], style: Style) -> int:
    """The number of words of the mark that is dictated here, or 0."""
    commands = style.commands
    if not (length := _phrase_length(words, index, marks)):
        return 0
    end = index + length
    name = _name(words[index:end])
    paused_before = not index or words[index - 1].closing
    if not paused_before and commands.is_word_after(name, words[index - 1].key):
        return 0
    if name not in commands.doubtful or end == len(words) or words[end - 1].ends_sentence:
        return length
    is_set_off = paused_before and words[end - 1].closing
    is_before_mark = _phrase_length(words, end, set(marks) - commands.doubtful)
    is_before_sentence = load_language(style.language).is_usually_small(words[end].text)
    return length if is_set_off or is_before_mark or is_before_sentence else 0


def _phrase_length(words: Sequence[Token], start: int, known: Collection[str]) -> int:
    """The number of words of the longest known phrase that begins at `start`, or 0."""
    name, length, is_broken = "", 0, False
    for end in range(start + 1, min(len(words), start + MOST_PHRASE_WORDS) + 1):
        if not (part := key(words[end - 1].key)):
            break
        name += part
        # "Something new. Line up" has none, but "New, line." at the very end does.
        if name in known and (not is_broken or end == len(words)):
            length = end - start
        is_broken = is_broken or bool(words[end - 1].closing)
    return length

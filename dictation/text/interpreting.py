"""Tells commands and spoken marks from the words that are to be written."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dictation.text.commanding import Command, Named, Phrase, Verbatim, patterned, reads_as_sentence
from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key
from dictation.text.language import Language
from dictation.text.marks import ITEMS, NamePlace, name_of, name_proposal, phrase_length, with_marks
from dictation.text.polishing.corrections import retracted_before
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.style import Part, Style
from dictation.text.tokens import Token, as_text

__all__ = ["Command", "Phrase", "Step", "Verbatim", "interpret"]

_EDITING = {Action.TAB, Action.UNDO, Action.REPLACE, Action.CAPITALISE, *ITEMS}
_EDITING |= {Action.AS_SPOKEN, Action.DELETE_WORD, Action.DELETE_SENTENCE}
# These need no text, so they also work where editing is turned off.
_ALWAYS = {Action.PRESS, Action.STOP, Action.SWITCH, Action.HELP}
# People say "go to sleep" to each other. After other words, it must be a sentence of its own.
_ALSO_EVERYDAY = {Action.SLEEP, Action.WAKE, Action.INSERT, Action.AS_SPOKEN}
# More than this after "upper case" or "replace" is a sentence about it.
_MOST_ARGUMENT_WORDS = 6
_MOST_ACTIONS = 4


Step = Phrase | Verbatim | Command


def interpret(tokens: Sequence[Token], style: Style, decider: Decider) -> list[Step]:
    """What an utterance asks for, in order."""
    commands = _enabled(style)
    # Commands are listened for as hotwords, but only the user's own hotwords are fixed.
    words = [
        replace(token, is_fixed=False) if token.heard.hotword in commands.phrases else token
        for token in tokens
    ]
    if whole := _whole_utterance(words, commands, style, decider):
        return [whole]
    last_steps: list[Step] = []
    if Part.EDITING in style.parts:
        words = _without_scratched(words, commands, decider)
        while len(last_steps) < _MOST_ACTIONS and (
            found := _last_command(words, commands, decider)
        ):
            words, step = found
            last_steps.insert(0, step)
    pieces = with_marks(words, commands, decider)
    return [Phrase(pieces), *last_steps] if pieces else last_steps


def _enabled(style: Style) -> Commands:
    if Part.EDITING in style.parts:
        return style.commands
    actions = {name: each for name, each in style.commands.actions.items() if each not in _EDITING}
    return replace(style.commands, actions=actions)


def _whole_utterance(
    words: Sequence[Token], commands: Commands, style: Style, decider: Decider
) -> Step | None:
    """These are never looked for at the end of other words."""

    def command(said: Sequence[Token]) -> Command | None:
        name = name_of(said)
        if keys := commands.keys.get(name):
            return Command(Action.PRESS, keys=keys)
        is_taken = any(name in own for own in (commands.actions, commands.marks, commands.removed))
        found = (
            None
            if is_taken or not commands.phrases
            else patterned(said, commands, decider.language)
        )
        enabled = {*_ALWAYS, *commands.actions.values()}
        return found if found and (Part.EDITING in style.parts or found.action in enabled) else None

    if len(words) > 1 and words[0].key in commands.literal and command(words[1:]):
        return Phrase((words[1].capitalised(), *words[2:]))
    found = command(words)
    # "Upper case that" changes a word, and does not write "THAT".
    return (
        found if found and not found.targets else _whole_command(words, commands, decider) or found
    )


def _whole_command(
    words: Sequence[Token], commands: Commands, decider: Decider
) -> Command | Verbatim | None:
    action = commands.actions.get(name_of(words))
    if action and action.is_complete:
        return Command(action, Phrase(tuple(words)))
    for length in range(1, min(len(words), MOST_PHRASE_WORDS + 1)):
        name, rest = words[:length], words[length:]
        action = commands.actions.get(name_of(name))
        if action is Action.REPLACE:
            return _replacement(words, length, commands, decider.language)
        if action in (Action.SPELL, Action.UPPER) and (written := _named(action, rest, commands)):
            is_meant = action is Action.SPELL or _is_meant_as_capitals(name, rest, decider)
            return Verbatim(written, is_spelt=action is Action.SPELL) if is_meant else None
    return None


def _is_meant_as_capitals(
    command: Sequence[Token], rest: Sequence[Token], decider: Decider
) -> bool:
    """ "Upper case urgent notice", but not "Upper case looks better"."""
    if command[-1].closing or len(rest) == 1:
        return True
    small_words = sum(decider.language.grammar.is_function_word(word.key) for word in rest)
    proposal = Proposal(
        kind="upper case",
        before="",
        said=as_text(command),
        written="",
        after=" " + as_text(rest),
        facts={"words": len(rest), "small words": small_words},
        without_judge=not small_words,
    )
    return decider.accepts(proposal)


def _replacement(
    words: Sequence[Token], start: int, commands: Commands, language: Language
) -> Command | None:
    """In "replace tea with milk with coffee", the longer old words are looked for first."""
    targets, is_sentence = [], False
    for middle in reversed(range(start + 1, len(words) - 1)):
        old, new = words[start:middle], words[middle + 1 :]
        if words[middle].key not in commands.replace_with or len(old) > _MOST_ARGUMENT_WORDS:
            continue
        is_spelling = commands.actions.get(name_of(new[:1])) is Action.SPELL
        if is_spelling and (spelt := _named(Action.SPELL, new[1:], commands)):
            targets.append(Named(tuple(old), new=Verbatim(spelt, is_spelt=True)))
        elif len(new) <= _MOST_ARGUMENT_WORDS:
            bare = (*new[:-1], replace(new[-1], closing=""))
            targets.append(Named(tuple(old), new=Phrase(bare)))
            is_sentence |= reads_as_sentence(old, language)
            is_sentence |= len(new) > 2 and reads_as_sentence(new, language)
    if not targets:
        return None
    return Command(Action.REPLACE, Phrase(tuple(words)), tuple(targets), is_sentence)


def _named(action: Action, tokens: Sequence[Token], commands: Commands) -> str | None:
    text = re.sub(r"(?i)\bx-ray", "xray", " ".join(token.text for token in tokens))
    words = re.findall(r"[^\W_]+(?:['’][^\W_]+)*", text)
    if action is Action.SPELL:
        return _spelt(words, commands)
    return " ".join(words).upper() if len(words) <= _MOST_ARGUMENT_WORDS else None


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


def _is_meant_as_command(place: NamePlace, commands: Commands, decider: Decider) -> bool:
    """For the phrase of an action that follows other words, and may be just more of them."""
    last = place.before[-1]
    if not isinstance(last, Token) or last.ends_sentence:
        return True
    leads_on = commands.before_verbs | commands.articles | commands.literal
    if not last.closing and last.key in leads_on:
        return False
    is_set_off = bool(last.closing and place.after)
    grammar = decider.language.grammar
    has_auxiliary = any(isinstance(w, Token) and w.key in grammar.auxiliaries for w in place.before)
    if grammar.verbs_come_last and has_auxiliary and not last.closing:
        return False
    proposal = name_proposal("command", place, ".", commands, grammar, without_judge=is_set_off)
    return decider.accepts(proposal)


def _without_scratched(words: Sequence[Token], commands: Commands, decider: Decider) -> list[Token]:
    """Obey "scratch that" after other words: it takes back their last sentence."""
    names = {name for name, action in commands.actions.items() if action is Action.SCRATCH}
    kept: list[Token] = []
    index = 0
    while index < len(words):
        length = phrase_length(words, index, names) if kept else 0
        end = index + length
        is_set_off = length and (end == len(words) or words[end - 1].closing)
        place = NamePlace(kept[-NEAR_WORDS:], words[index:end], words[end : end + NEAR_WORDS])
        if not (is_set_off and _is_meant_as_command(place, commands, decider)):
            kept.append(words[index])
            index += 1
            continue
        start = retracted_before(kept, words, end, decider.language)
        if start is not None:  # "on Tuesday, scratch that, Wednesday" keeps its "on"
            del kept[start:]
        else:
            del kept[_sentence_start(kept, len(kept) - 1) :]
        if end < len(words) and (not kept or kept[-1].ends_sentence):
            kept.append(words[end].capitalised())
            end += 1
        index = end
    return kept


def _last_command(
    words: list[Token], commands: Commands, decider: Decider
) -> tuple[list[Token], Step] | None:
    """The command that ends an utterance, and the words before it."""
    if not words:
        return None
    sentence = _sentence_start(words, len(words) - 1)
    step = _whole_command(words[sentence:], commands, decider)
    if isinstance(step, Command) and step.action is not Action.WAKE:
        return words[:sentence], replace(step, is_sentence=bool(step.targets))
    for start in range(max(sentence + 1, len(words) - MOST_PHRASE_WORDS), len(words)):
        action = commands.actions.get(name_of(words[start:]))
        if not action or not action.is_complete or action in _ALSO_EVERYDAY:
            continue
        before = words[:start]
        place = NamePlace(before[-NEAR_WORDS:], words[start:], ())
        is_instruction = words[sentence].key in commands.conditions
        if is_instruction or not _is_meant_as_command(place, commands, decider):
            return None
        if before[-1].closing == ",":  # it marked the pause, so the sentence's own end moves here
            before[-1] = replace(before[-1], closing=words[-1].closing)
        return before, Command(action)
    return None

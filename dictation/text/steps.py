"""From a final to the steps that it asks for: interpreted, then polished."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from dictation.text.commands import Action, key
from dictation.text.fitting import Place, fit
from dictation.text.interpreting import Command, Phrase, Step, Verbatim, interpret
from dictation.text.polishing import command_of, polish
from dictation.text.proposals import Decider
from dictation.text.style import Style
from dictation.text.tokens import Mark, Token, tokens_of
from dictation.transcript import Segment

__all__ = [
    "Command",
    "Phrase",
    "Step",
    "Verbatim",
    "decided_steps",
    "is_only_commands",
    "steps_of",
    "text_of",
]


def steps_of(segment: Segment, style: Style, before: str = "", after: str = "") -> list[Step]:
    """Empty if only fillers were said. `before` and `after` are the text around the caret."""
    return decided_steps(segment, style, style.decider(before, after))


def decided_steps(segment: Segment, style: Style, decider: Decider) -> list[Step]:
    tokens = tokens_of(segment.text, segment.words)
    said = _as_shell_command(tokens, style, decider) or interpret(tokens, style, decider)
    steps = (_polished(step, style, decider) for step in said)
    return [step for step in steps if not isinstance(step, Phrase) or step.pieces]


def is_only_commands(steps: Sequence[Step]) -> bool:
    """Whether they have commands or marks, and no word of text."""
    pieces = (piece for step in steps if isinstance(step, Phrase) for piece in step.pieces)
    return bool(steps) and all(isinstance(piece, Mark) for piece in pieces)


def text_of(steps: Sequence[Step], style: Style, before: str = "") -> str:
    """What they write where there is no other text. But a list goes on from the one `before`."""
    pieces = (piece for step in steps if isinstance(step, Phrase) for piece in step.pieces)
    has_item = any(isinstance(piece, Mark) and piece.begins_item for piece in pieces)
    lead = before if has_item else ""
    place = Place(lead)
    for step in steps:
        if not isinstance(step, Command):
            place = fit(step, place, style)
        elif step.is_sentence:  # it may not be meant as a command, and must not be lost
            place = fit(step.as_text, place, style)
    return place.before[len(lead) :].lstrip() if lead else place.before


def _as_shell_command(tokens: Sequence[Token], style: Style, decider: Decider) -> list[Step]:
    """Empty unless they are one, in a terminal. "Dash" and "quote" are then no punctuation."""
    if style.programs is None:
        return []
    breaks = {name: mark for name, mark in style.commands.marks.items() if "\n" in mark}
    commands = replace(style.commands, marks=breaks)
    steps = interpret(tokens, replace(style, commands=commands), decider)
    pieces = steps[0].pieces if steps and isinstance(steps[0], Phrase) else ()
    line = takewhile(lambda piece: isinstance(piece, Token), pieces)
    words = [piece for piece in line if isinstance(piece, Token)]
    # The judge reads prose, so it may take "git status press enter" for one sentence.
    last_two = key("".join(word.key for word in words[-2:]))
    if len(words) == len(pieces) > 2 and commands.actions.get(last_two) is Action.ENTER:
        is_run = not decider.language.grammar.is_function_word(words[-3].key)
        command = command_of(words[:-2], style, decider) if is_run else None
        is_quoting = sum(word.key.endswith("quote") for word in words) % 2
        if command and not is_quoting:
            return [Phrase(tuple(words[:-2])), Command(Action.ENTER), *steps[1:]]
    return steps if command_of(words, style, decider) else []


def _polished(step: Step, style: Style, decider: Decider) -> Step:
    def phrase(said: Phrase) -> Phrase:
        return Phrase(polish(said.pieces, style, decider), unpolished=said.pieces)

    if isinstance(step, Command):
        return replace(step, as_text=phrase(step.as_text))
    return phrase(step) if isinstance(step, Phrase) else step

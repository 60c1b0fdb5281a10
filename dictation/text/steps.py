"""From a final to the steps that it asks for: interpreted, then polished."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dictation.text.fitting import Place, fit
from dictation.text.interpreting import Command, Phrase, Step, Verbatim, interpret
from dictation.text.polishing import polish
from dictation.text.proposals import Decider
from dictation.text.style import Style
from dictation.text.tokens import Mark, tokens_of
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


def steps_of(segment: Segment, style: Style, before: str = "") -> list[Step]:
    """Empty if only fillers were said. `before` is the text before the caret, if it is known."""
    return decided_steps(segment, style, style.decider(before))


def decided_steps(segment: Segment, style: Style, decider: Decider) -> list[Step]:
    tokens = tokens_of(segment.text, segment.words)
    steps = (_polished(step, style, decider) for step in interpret(tokens, style, decider))
    return [step for step in steps if not isinstance(step, Phrase) or step.pieces]


def is_only_commands(steps: Sequence[Step]) -> bool:
    """Whether they have commands or marks, and no word of text."""
    pieces = (piece for step in steps if isinstance(step, Phrase) for piece in step.pieces)
    return bool(steps) and all(isinstance(piece, Mark) for piece in pieces)


def text_of(steps: Iterable[Step], style: Style) -> str:
    """What they write where there is no other text."""
    place = Place()
    for step in steps:
        if not isinstance(step, Command):
            place = fit(step, place, style)
        elif step.is_sentence:  # it may not be meant as a command, and must not be lost
            place = fit(step.as_text, place, style)
    return place.before


def _polished(step: Step, style: Style, decider: Decider) -> Step:
    def phrase(said: Phrase) -> Phrase:
        return Phrase(polish(said.pieces, style, decider), unpolished=said.pieces)

    if isinstance(step, Command):
        return replace(step, as_text=phrase(step.as_text))
    return phrase(step) if isinstance(step, Phrase) else step

"""From a final to the steps that it asks for: interpreted, then polished."""

from collections.abc import Iterable
from dataclasses import replace

from dictation.text.commands import Action
from dictation.text.fitting import Place, fit
from dictation.text.interpreting import Command, Phrase, Step, Verbatim, interpret
from dictation.text.polishing import polish
from dictation.text.style import Style
from dictation.text.tokens import tokens_of
from dictation.transcript import Segment

__all__ = ["Command", "Phrase", "Step", "Verbatim", "steps_of", "text_of"]


def steps_of(segment: Segment, style: Style) -> list[Step]:
    """Empty if only fillers were said."""
    tokens = tokens_of(segment.text, segment.words)
    steps = (_polished(step, style) for step in interpret(tokens, style))
    return [step for step in steps if not isinstance(step, Phrase) or step.pieces]


def text_of(steps: Iterable[Step], style: Style) -> str:
    """What they write where there is no other text."""
    place = Place()
    for step in steps:
        if not isinstance(step, Command):
            place = fit(step, place, style)
        elif step.action is Action.REPLACE:  # it may be a sentence, which must not be lost
            place = fit(step.as_text, place, style)
    return place.before


def _polished(step: Step, style: Style) -> Step:
    def phrase(said: Phrase) -> Phrase:
        return Phrase(polish(said.pieces, style), unpolished=said.pieces)

    if isinstance(step, Command):
        return replace(
            step, as_text=phrase(step.as_text), old=phrase(step.old), new=phrase(step.new)
        )
    return phrase(step) if isinstance(step, Phrase) else step

"""What dictation would type, with every part of polishing on."""

from functools import cache

from dictation.storage.commands import read_commands
from dictation.text.commands import Commands
from dictation.text.steps import steps_of, text_of
from dictation.text.style import Style
from dictation.transcript import Segment


@cache
def style_for(language: str) -> Style:
    return Style(language=language, commands=read_commands().get(language, Commands()))


def typed(text: str, language: str = "en") -> str:
    segment = Segment(text=text, start=0, end=0, language=language, words=())
    return text_of(steps_of(segment, style_for(language)), style_for(language))

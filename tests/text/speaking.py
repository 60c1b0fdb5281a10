"""Takes written-down speech through the text steps, into a text field that is only a string."""

import re
from dataclasses import replace

import pytest

from dictation.chord import ENTER, TAB
from dictation.judge.on_demand import OnDemandJudge
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.storage.commands import read_commands
from dictation.text.editor import Editor
from dictation.text.field import Field
from dictation.text.steps import steps_of
from dictation.text.style import Style
from dictation.transcript import Segment, Word

COMMANDS = read_commands()
JUDGE = OnDemandJudge(lambda: Library().load_judge(Watcher()), lambda e: pytest.fail(str(e)))
KEYS = {ENTER: "⏎", TAB: "⇥"}


def heard(speech, language="en"):
    """Each word takes a second. Those in <angle brackets> were heard as one hotword."""
    words = []
    for hotword, plain in re.findall(r"<([^>]*>\S*)|(\S+)", speech):
        term = hotword.partition(">")[0] or None
        for text in (hotword.replace(">", "") or plain).split():
            start = len(words)
            words.append(Word(text=text, start=start, end=start + 1, confidence=0.9, hotword=term))
    text = re.sub(r"<([^>]*)>", r"\1", speech)
    return Segment(text=text, start=0, end=len(words), language=language, words=tuple(words))


def style_of(language="en", **options):
    return Style(
        **{"language": language, "commands": COMMANDS[language], "judge": JUDGE, **options}
    )


def dictate(speech, field=None, *, language="en", join=None, may_mend=True, **options):
    """The field's text afterwards. In `speech` a bar is a pause.

    In `field` a bar is the caret, and two bars are around a selection. Without a field, the text
    starts empty and cannot be read.
    """
    before, *selected, after = (field or "|").split("|")
    now = Field(before, "".join(selected), after)
    editor, style = Editor(), style_of(language, **options)
    for utterance in speech.split("|"):
        if field:
            editor.see(now.caret)
        for step in steps_of(heard(utterance, language), style, now.before):
            edit = editor.edit(step, style, join, may_mend)
            keys = "".join(KEYS[key] for key in edit.keys)
            now = now.apply(replace(edit, write=edit.write + keys, keys=()))
    return now.text

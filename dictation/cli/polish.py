"""`dictation polish`: text in, and what dictation would type out."""

import io
import re
import sys
from collections.abc import Sequence

import click

from dictation.caret import Caret
from dictation.cli.judge import judge_on_demand
from dictation.cli.output import echo, print_warning
from dictation.errors import DictationError
from dictation.pipeline.language import AUTO, system_language
from dictation.storage.commands import read_commands
from dictation.storage.files import config_folder
from dictation.text.commands import Action, Commands
from dictation.text.editor import Editor
from dictation.text.field import Field
from dictation.text.language import language_codes
from dictation.text.steps import Command, Step, steps_of
from dictation.text.style import Style
from dictation.transcript import Segment

# These act on the running app, and type nothing here.
_SILENT = (Action.SLEEP, Action.INSERT, Action.REMEMBER)


@click.command()
@click.option("--language", metavar="CODE", help="Of the text. The default is the system's.")
@click.option("--before", default="", metavar="TEXT", help="The text before the caret.")
@click.option("--after", default="", metavar="TEXT", help="The text after the caret.")
def polish(language: str | None, before: str, after: str) -> None:
    """Print what dictation would type for each line of standard input."""
    code = _code(language)
    try:
        commands = read_commands(config_folder(), print_warning)
    except DictationError as error:
        print_warning(str(error))
        commands = read_commands()
    judge = judge_on_demand()
    style = Style(language=code, commands=commands.get(code, Commands()), judge=judge)
    caret = Caret(before, after)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(sys.stdin or (), 1):
        if re.search("[\0\udc80-\udcff]", line):
            raise DictationError(f"Line {number} is not UTF-8 text.", "Save the text as UTF-8.")
        segment = Segment(text=line.strip(), start=0, end=0, language=code, words=())
        steps = steps_of(segment, style, before)
        echo(_typed(steps, caret, style, number).replace("\n", "\\n"))


def _code(asked: str | None) -> str:
    if asked is None:
        return "en" if system_language() == AUTO else system_language()
    known = ", ".join(language_codes())
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_].*)?", asked.strip().lower())):
        raise DictationError(f"{asked!r} is not a language code.", f"Use one such as {known}.")
    if found[1] not in language_codes():
        print_warning(f"Words are polished only in {known}, not in {found[1]}.")
    return found[1]


def _typed(steps: Sequence[Step], caret: Caret, style: Style, line_number: int) -> str:
    """What a command erases of the text before the caret does not show."""
    editor, field, kept = Editor(), Field.at(caret), len(caret.before)
    editor.see(caret)
    for step in steps:
        if isinstance(step, Command) and step.action in _SILENT:
            continue
        try:
            edit = editor.edit(step, style)
        except DictationError as error:
            print_warning(f"Line {line_number}: {error.cause}")
            continue
        kept = min(kept, len(field.before) - len(edit.erase))
        field = field.apply(edit)
    return field.before[kept:]

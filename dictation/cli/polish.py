"""`dictation polish`: text in, and what dictation would type out."""

import io
import re
import sys
from collections.abc import Callable

import click

from dictation.app.outputs.choices import CorrectionChoices, numbered
from dictation.cli.judge import judge_on_demand
from dictation.cli.output import echo, print_warning
from dictation.errors import DictationError
from dictation.pipeline.language import AUTO, system_language, system_locale
from dictation.storage.commands import read_commands
from dictation.storage.files import config_folder
from dictation.storage.programs import installed_programs
from dictation.text.commands import Action, Commands
from dictation.text.editor import Editor
from dictation.text.field import Field, shared_start
from dictation.text.language import language_codes
from dictation.text.steps import Command, steps_of
from dictation.text.style import Spelling, Style
from dictation.text.text_box import TextBox
from dictation.transcript import Segment

# These act on the running app, and type nothing here.
_SILENT = (Action.INSERT, Action.REMEMBER, Action.HELP)


@click.command()
@click.option("--language", metavar="CODE", help="Of the text. The default is the system's.")
@click.option("--before", default="", metavar="TEXT", help="The text before the caret.")
@click.option("--after", default="", metavar="TEXT", help="The text after the caret.")
@click.option(
    "--field",
    "is_one_field",
    is_flag=True,
    help="Speak all lines into one field, and print it at the end with its ⟦selection⟧.",
)
@click.option(
    "--app",
    type=click.Choice(["terminal"], case_sensitive=False),
    help="Write as if such an app had the focus.",
)
@click.option(
    "--spelling",
    type=click.Choice([each.value for each in Spelling], case_sensitive=False),
    help="Of English. The default follows the region of --language, or else the system's.",
)
def polish(
    *,
    language: str | None,
    before: str,
    after: str,
    is_one_field: bool,
    app: str | None,
    spelling: str | None,
) -> None:
    """Print what dictation would type for each line of standard input."""
    code = _code(language)
    try:
        commands = read_commands(config_folder(), print_warning)
    except DictationError as error:
        print_warning(str(error))
        commands = read_commands()
    judge = judge_on_demand()
    locale = language if language and re.search("[-_]", language) else system_locale()

    def style_of(code: str) -> Style:
        return Style(
            language=code,
            commands=commands.get(code, Commands()),
            judge=judge,
            spelling=Spelling(spelling or Spelling.of_region(locale.strip())),
            programs=installed_programs() if app else None,
        )

    field = _SpokenField(Field(before, "", after), code, style_of)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(sys.stdin or (), 1):
        if re.search("[\0\udc80-\udcff]", line):
            raise DictationError(f"Line {number} is not UTF-8 text.", "Save the text as UTF-8.")
        field.hear(line.strip(), number)
        if not is_one_field:
            echo(field.typed.replace("\n", "\\n"))
            field = _SpokenField(Field(before, "", after), code, style_of)
    if is_one_field:
        echo(str(field.box.field).replace("\n", "\\n"))


def _code(asked: str | None) -> str:
    if asked is None:
        return "en" if system_language() == AUTO else system_language()
    known = ", ".join(language_codes())
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_].*)?", asked.strip().lower())):
        raise DictationError(f"{asked!r} is not a language code.", f"Use one such as {known}.")
    if found[1] not in language_codes():
        print_warning(f"Words are polished only in {known}, not in {found[1]}.")
    return found[1]


class _SpokenField:
    """A text field with no desktop, and the little of the app that commands can change."""

    def __init__(self, field: Field, language: str, style_of: Callable[[str], Style]) -> None:
        self.box = TextBox(field)
        self._start = field
        self._language = language
        self._style_of = style_of
        self._editor = Editor(CorrectionChoices().suggest)
        self._is_asleep = self._has_stopped = False

    @property
    def typed(self) -> str:
        """What a command erases or selects does not show."""
        written = self.box.field.text.removesuffix(self._start.after)
        return written[shared_start(self._start.before, written) :]

    def hear(self, line: str, number: int) -> None:
        segment = Segment(text=line, start=0, end=0, language=self._language, words=())
        style = self._style_of(self._language)
        self._editor.in_terminal = style.programs is not None
        for step in steps_of(segment, style, self.box.field.before, self.box.field.after):
            action = step.action if isinstance(step, Command) else None
            if self._is_asleep or self._has_stopped or action is Action.SLEEP:
                self._is_asleep = action is not Action.WAKE
            elif isinstance(step, Command) and action in (Action.SWITCH, Action.STOP):
                self._language = step.language or self._language
                self._has_stopped = action is Action.STOP
            elif action not in _SILENT:
                try:
                    self._editor.see(self.box.field.caret)
                    edit = self._editor.edit(step, style)
                except DictationError as error:
                    print_warning(f"Line {number}: {error.cause}")
                    continue
                if self._editor.in_terminal and "\n" in edit.write:  # it would run the line
                    edit = self._editor.on_one_line(edit)
                self.box.apply(edit)
                if self._editor.choices is not None:
                    print_warning(f"Line {number}: {numbered(self._editor.choices)}")

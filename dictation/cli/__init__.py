"""The `dictation` command. Results go to standard output, and all else to standard error."""

import io
import sys

import click

from dictation.cli.listen import listen
from dictation.cli.models import models
from dictation.cli.output import print_error
from dictation.cli.transcribe import transcribe
from dictation.errors import DictationError


@click.group(
    commands=[listen, transcribe, models],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="dictation")
@click.pass_context
def command(context: click.Context) -> None:
    """Offline dictation. With no command, opens the window."""
    if context.invoked_subcommand is None:
        from dictation.ui.launch import run_window  # late: the terminal needs no Qt

        context.exit(run_window())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command(prog_name="dictation")
    except DictationError as error:
        print_error(error)
        sys.exit(1)

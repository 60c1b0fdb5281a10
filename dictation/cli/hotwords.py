"""`dictation hotwords`."""

from pathlib import Path

import click

from dictation.cli.output import echo, print_warning
from dictation.hotwords.lists.writing import as_csv
from dictation.storage.import_export import import_hotwords

encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="That of a hotword file which is not Unicode, such as cp1250 or shift_jis.",
)


@click.group()
def hotwords() -> None:
    """Check a list of hotwords."""


@hotwords.command()
@click.argument("file", type=Path)
@encoding_option
def show(file: Path, encoding: str | None) -> None:
    """Print a list as it is understood, in the CSV that Export writes."""
    echo(as_csv(import_hotwords(file, encoding, print_warning)), nl=False)

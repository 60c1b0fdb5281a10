"""`dictation hotwords`."""

from pathlib import Path

import click

from dictation.cli.output import echo, print_warning
from dictation.hotwords.lists.guesses import WAYS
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
@click.option(
    "--read",
    type=click.Choice([f"{question}={way}" for question in WAYS for way in WAYS[question]]),
    multiple=True,
    metavar="QUESTION=WAY",
    help="How to read what can be read in several ways. A warning names the choices.",
)
def show(file: Path, encoding: str | None, read: tuple[str, ...]) -> None:
    """Print a list as it is understood, in the CSV that Export writes."""
    answers = dict(each.split("=") for each in read)
    echo(as_csv(import_hotwords(file, encoding, print_warning, answers)), nl=False)

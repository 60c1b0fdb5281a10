"""`dictation doctor`."""

import click

from dictation.app.doctor import examine
from dictation.cli.output import echo
from dictation.errors import DictationError
from dictation.models.library import Library
from dictation.storage.files import config_folder


@click.command()
def doctor() -> None:
    """Say what works on this machine, and how to mend the rest."""
    failed = False
    for subject, outcome in examine(config_folder(), Library()):
        if isinstance(outcome, DictationError):
            failed = True
            echo(f"FAIL  {subject:<12}{outcome.cause}\n{'':<18}{outcome.remedy}")
        else:
            echo(f"ok    {subject:<12}{outcome}")
    if failed:
        raise SystemExit(1)

"""`dictation models`."""

import click

from dictation.cli.output import model_progress
from dictation.models.catalogue import catalogue, find_entry
from dictation.models.library import Library


@click.group()
def models() -> None:
    """List, install and remove speech models."""


@models.command("list")
def list_models() -> None:
    """Show each model, its download size and whether it is installed."""
    library = Library()
    for name, entry in catalogue().items():
        state = "installed" if library.is_installed(name) else "-"
        click.echo(f"{name:<24}{entry.size / 1e6:>4.0f} MB  {state:<11}{entry.description}")


@models.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def install(names: tuple[str, ...]) -> None:
    """Download models now, so that they work offline."""
    for entry in list(map(find_entry, names)):
        with model_progress(entry.name) as watcher:
            Library().install(entry.name, watcher)
        click.echo(f"{entry.name} is installed.", err=True)


@models.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Delete models from this machine."""
    for entry in list(map(find_entry, names)):
        outcome = "is removed" if Library().remove(entry.name) else "was not installed"
        click.echo(f"{entry.name} {outcome}.", err=True)

"""`dictation models`."""

import click

from dictation.cli.output import echo, model_progress
from dictation.models.catalogue import JUDGE, catalogue, find_entry, size_text
from dictation.models.library import WORTH_DELETING, Library


@click.group()
def models() -> None:
    """List, install and remove speech models."""


@models.command("list")
def list_models() -> None:
    """Show each model, its download size and whether it is installed."""
    library = Library()
    for entry in map(find_entry, [*catalogue(), JUDGE]):
        state = "installed" if library.is_installed(entry.name) else "-"
        echo(f"{entry.name:<24}{entry.size / 1e6:>4.0f} MB  {state:<11}{entry.description}")


@models.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--delete-download",
    is_flag=True,
    help="Also delete original weights that were kept from an earlier download.",
)
def install(names: tuple[str, ...], delete_download: bool) -> None:
    """Download models now, so that they work offline, or repair damaged ones."""
    library = Library()
    for entry in list(map(find_entry, names)):
        with model_progress(entry.name) as watcher:
            library.install(entry.name, watcher)
        if delete_download:
            library.delete_spare_files(entry.name)
        click.echo(f"{entry.name} is installed. {entry.credit}".strip(), err=True)
        if (size := library.spare_size(entry.name)) >= WORTH_DELETING:
            click.echo(
                f"To free {size_text(size)}, run this again with --delete-download.", err=True
            )


@models.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Delete models from this machine."""
    for entry in list(map(find_entry, names)):
        outcome = "is removed" if Library().remove(entry.name) else "was not installed"
        click.echo(f"{entry.name} {outcome}.", err=True)

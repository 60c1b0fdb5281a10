"""What the commands print."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from dictation.errors import DictationError
from dictation.models.progress import Progress, Watcher


def print_json(record: dict[str, Any]) -> None:
    click.echo(json.dumps(record, ensure_ascii=False))


def print_error(error: DictationError) -> None:
    click.echo(f"Error: {error}", err=True)


@contextmanager
def model_progress(model: str) -> Iterator[Watcher]:
    """Shows a download on standard error, from its first byte."""
    with ExitStack() as bars:
        bar = None
        preparing = False

        def show(progress: Progress) -> None:
            nonlocal bar, preparing
            if progress.stage == "downloading" and progress.done:
                if bar is None:
                    from tqdm import tqdm

                    if not sys.stderr.isatty():
                        click.echo(
                            f"Downloading {model} ({progress.total / 1e6:.0f} MB)…", err=True
                        )
                    bar = tqdm(
                        desc=model, total=progress.total, unit="B", unit_scale=True, disable=None
                    )
                    bars.enter_context(bar)
                bar.update(progress.done - bar.n)
            elif progress.stage == "preparing" and not preparing:
                preparing = True
                bars.close()
                click.echo(f"Preparing {model}. This is done once.", err=True)

        yield Watcher(show, on_notice=lambda notice: click.echo(f"Warning: {notice}", err=True))

"""What the commands print."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from dictation.errors import DictationError, reason
from dictation.models.progress import Progress, Watcher

# Characters that a terminal obeys, that pass for a line end, or that reverse the text.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e]")


class OutputError(DictationError):
    """Standard output takes nothing more, so there is no use in going on."""


def enable_escapes() -> None:
    """Have Windows' console obey escape sequences, which it otherwise prints as text."""
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def echo(text: str, *, err: bool = False, nl: bool = True) -> None:
    """Prints text that may be the user's. Tabs and line feeds are the only controls let through."""
    try:
        click.echo(printable(text), err=err, nl=nl)
    except OSError as error:
        if err or isinstance(error, BrokenPipeError):
            raise  # click ends quietly when the reader has gone
        raise give_up_output(error) from error


def give_up_output(error: OSError) -> OutputError:
    # Or Python would try to write the rest, and fail again, as it exits.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return OutputError(
        f"Cannot write to standard output ({reason(error)}).",
        "Check that the disk has room, or send it elsewhere.",
    )


def one_line(text: str) -> str:
    """A replacement may hold line breaks, but readers of the output count its lines."""
    return " ".join(filter(None, text.splitlines()))


def printable(text: str) -> str:
    """Controls are spelt as in JSON, so JSON stays valid."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def print_json(record: dict[str, Any]) -> None:
    echo(json.dumps(record, ensure_ascii=False))


def print_error(error: DictationError) -> None:
    _print_message(f"Error: {error}")


def print_warning(notice: object) -> None:
    _print_message(f"Warning: {notice}")


def _print_message(message: str) -> None:
    """On one line, whatever a name in it holds."""
    echo(message.replace("\n", "\\n"), err=True)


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
                        echo(f"Downloading {model} ({progress.total / 1e6:.0f} MB)…", err=True)
                    bar = tqdm(
                        desc=model, total=progress.total, unit="B", unit_scale=True, disable=None
                    )
                    bars.enter_context(bar)
                bar.update(progress.done - bar.n)
            elif progress.stage == "preparing" and not preparing:
                preparing = True
                bars.close()
                echo(f"Preparing {model}. This is done once.", err=True)

        yield Watcher(show, on_notice=print_warning)

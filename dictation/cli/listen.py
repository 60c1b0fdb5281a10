"""`dictation listen`."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from dictation.audio.devices import find_device
from dictation.audio.files import SUFFIXES, check_readable
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting
from dictation.audio.sources import Pipe, PlayedFile, Source
from dictation.audio.system import SYSTEM_AUDIO, system_audio
from dictation.cli.options import Recognition, recognition_options
from dictation.cli.output import echo, one_line, print_json, print_warning, printable
from dictation.desktop.sleep import SleepWatch
from dictation.models.catalogue import quicker_than
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice
from dictation.pipeline.session import DEFAULT_PAUSE_S, LONGEST_PAUSE_S, SHORTEST_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.text.subtitles import width

ERASE_LINE = "\r\x1b[K"
PORT = click.IntRange(0, 65535)


@click.command()
@click.option(
    "--input",
    "input_name",
    metavar="DEVICE|FILE|-",
    help="A microphone's name or part of it; @system for what the speakers play; "
    "a file, played at real speed; "
    "or - for standard input: any format, or bare 16 kHz mono 16-bit PCM.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
@click.option(
    "--pause",
    metavar="SECONDS",
    type=click.FloatRange(SHORTEST_PAUSE_S, LONGEST_PAUSE_S),
    default=DEFAULT_PAUSE_S,
    show_default=True,
    help="The silence that ends a sentence.",
)
@click.option("--share", is_flag=True, help="Show the text on the phones of people in the room.")
@click.option(
    "--host",
    metavar="ADDRESS|NETWORK",
    help="With --share: this computer's address on the network to use, or that network's name. "
    "By default, the first private network.",
)
@click.option("--port", metavar="N", type=PORT, help="With --share. By default, 8378 if free.")
@click.option("--allow-saving", is_flag=True, help="With --share: readers may save the text.")
@recognition_options
def listen(
    input_name: str | None,
    as_json: bool,
    pause: float,
    share: bool,
    host: str | None,
    port: int | None,
    allow_saving: bool,
    **options: Any,
) -> None:
    """Show live text in the terminal. Ctrl+C finishes the sentence and stops."""
    recognition = Recognition(**options)
    if not share and (host or port is not None or allow_saving):
        raise click.UsageError("--host, --port and --allow-saving need --share.")
    source = _source(input_name)
    outputs: list[Callable[[Event], None]] = [_print_as_json if as_json else _print_as_text]
    with ExitStack() as cleanup:
        if share:
            from dictation.cli.share import sharing  # late: it brings the web server

            room = sharing(host, port, may_save=allow_saving, is_translated=recognition.translate)
            outputs.insert(0, cleanup.enter_context(room))
        loaded, _ = recognition.load()
        quicker, stop = quicker_than(loaded.model.name, loaded.language), stop_on_signals()
        events = live_events(source, lambda: loaded, recognition.vad, pause, stop, speakers=share)
        for event in events:
            if quicker and isinstance(event, Notice) and event.is_lag:
                event = replace(event, text=f"{event.text} Try --model {quicker}.")
            finished = recognition.finishing.event(event)
            for show in outputs:
                show(finished)


def _source(name: str | None) -> Source:
    """The input. It is checked at once, so that a mistake shows before the model loads."""
    if name == "-":
        return Pipe(0, print_warning)
    if name == SYSTEM_AUDIO:
        return Reconnecting(system_audio(), SleepWatch())
    if name and (os.path.lexists(name) or Path(name).suffix.lower() in SUFFIXES):
        check_readable(Path(name))
        return PlayedFile(Path(name), print_warning)
    return Reconnecting(Microphone(find_device(name)), SleepWatch())


def stop_on_signals() -> threading.Event:
    """The first signal lets the last sentence finish. A second ends the program."""
    stop = threading.Event()

    def handle(number: int, _frame: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop


def _print_as_json(event: Event) -> None:
    print_json({"type": event.type, "text": event.text, "start": event.start, "end": event.end})


def _print_as_text(event: Event) -> None:
    if interactive := sys.stderr.isatty():
        click.echo(ERASE_LINE, err=True, nl=False)
    match event.type:
        case "listening":
            click.echo("Listening. Press Ctrl+C to stop.", err=True)
        case "warning":
            print_warning(event.text)
        case "final":
            echo(one_line(event.text))
        case "partial" if interactive:
            click.secho(_last_line(event.text), dim=True, err=True, nl=False)


def _last_line(text: str) -> str:
    """As much of the end as fits on one line, since a wrapped line cannot be erased."""
    text = printable(" ".join(text.split()))
    room = shutil.get_terminal_size().columns - 2
    for index in reversed(range(len(text))):
        room -= width(text[index])
        if room < 0:
            return "…" + text[index + 1 :]
    return text

"""`dictation listen`."""

import os
import shutil
import signal
import sys
import threading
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

_ERASE_LINE = "\r\x1b[K"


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
@recognition_options
def listen(input_name: str | None, as_json: bool, pause: float, **options: Any) -> None:
    """Show live text in the terminal. Ctrl+C finishes the sentence and stops."""
    recognition = Recognition(**options)
    source = _source(input_name)
    loaded, _ = recognition.load()
    show = _print_as_json if as_json else _print_as_text
    quicker = quicker_than(loaded.model.name, loaded.language)
    for event in live_events(source, lambda: loaded, recognition.vad, pause, _stop_on_signals()):
        if quicker and isinstance(event, Notice) and event.is_lag:
            event = replace(event, text=f"{event.text} Try --model {quicker}.")
        show(recognition.finishing.event(event))


def _source(name: str | None) -> Source:
    """Checked at once, so that a mistake shows before the model loads."""
    if name == "-":
        return Pipe(0, print_warning)
    if name == SYSTEM_AUDIO:
        return Reconnecting(system_audio(), SleepWatch())
    if name and (os.path.lexists(name) or Path(name).suffix.lower() in SUFFIXES):
        check_readable(Path(name))
        return PlayedFile(Path(name), print_warning)
    return Reconnecting(Microphone(find_device(name)), SleepWatch())


def _stop_on_signals() -> threading.Event:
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
        click.echo(_ERASE_LINE, err=True, nl=False)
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

"""`dictation listen --share`. All of it goes to standard error."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import click
import segno

from dictation.app.captions.steadying import Steadier
from dictation.cli.listen import ERASE_LINE
from dictation.cli.output import echo
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.notices import Notice
from dictation.storage.files import config_folder
from dictation.storage.settings import Settings, SettingsFile
from dictation.web.networks import check_not_private, find_network, find_networks
from dictation.web.room import Room


@contextmanager
def sharing(
    host: str | None, port: int | None, *, may_save: bool, is_translated: bool
) -> Iterator[Callable[[Event], None]]:
    """Share for as long as the context lasts. It yields the function that sends an event."""
    settings, _ = SettingsFile(config_folder()).load_again(Settings())
    check_not_private(is_private=settings.private)
    network, *others = [find_network(host)] if host else find_networks()
    steadier = Steadier()

    def show(event: Event) -> None:
        if isinstance(event, Notice) and event.mark:
            room.show(event_of(event.mark))
        elif event.type in ("partial", "final"):
            room.show(steadier.steady(replace(event, language="en") if is_translated else event))

    with closing(Room(network, port, may_save=may_save, on_readers=_print_readers)) as room:
        _print_code(room.address)
        echo(f"Sharing at {room.address}\n{network.audience}", err=True)
        if others:
            echo(f"Other choices for --host: {', '.join(str(n.address) for n in others)}", err=True)
        echo(f"For OBS: {room.obs_address}", err=True)
        _print_readers(0)
        yield show


def _print_code(address: str) -> None:
    segno.make_qr(address).terminal(code := io.StringIO(), compact=True)
    with suppress(UnicodeEncodeError):  # a terminal without block characters
        code.getvalue().encode(sys.stderr.encoding)
        # Its blocks are the light squares, so the colours must not follow the terminal's.
        for line in code.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black", err=True)


def _print_readers(count: int) -> None:
    click.echo(f"{ERASE_LINE * sys.stderr.isatty()}Shared: {count} reading.", err=True)

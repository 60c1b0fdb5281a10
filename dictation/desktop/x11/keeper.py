"""Keeps the user's clipboard on X11. See `desktop/keeping.py`."""

import os
import select
from collections.abc import Mapping
from contextlib import suppress

from Xlib import error

from dictation.desktop.keeping import contents_to_keep, start_keeper
from dictation.desktop.x11.connection import Connection
from dictation.desktop.x11.contents import Contents, Value
from dictation.desktop.x11.owner import Owner


def hand_over(selections: Mapping[int, Contents]) -> None:
    plain = {s: {t: tuple(v) for t, v in contents.items()} for s, contents in selections.items()}
    start_keeper(__name__, plain)


def _keep() -> None:
    x = Connection()
    owner = Owner(x)
    for selection, contents in contents_to_keep().items():
        owner.own(selection, {target: Value(*value) for target, value in contents.items()})
    if os.fork():
        os._exit(0)
    with suppress(error.ConnectionClosedError):
        while owner.owned:
            for event in x.events():
                owner.handle(event)
            x.display.flush()
            if owner.owned and not x.display.pending_events():
                select.select([x.display], [], [])


if __name__ == "__main__":
    _keep()

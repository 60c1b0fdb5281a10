"""Keeps the user's clipboard alive after we quit, until they copy something else.

X11 stores no clipboard: it lives in the program that owns it, which after a paste is us.
"""

import marshal
import os
import select
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from Xlib import error

from dictation.desktop.x11.connection import Connection
from dictation.desktop.x11.contents import Contents, Value
from dictation.desktop.x11.owner import Owner
from dictation.program import module_command


def hand_over(selections: Mapping[int, Contents]) -> None:
    plain = {s: {t: tuple(v) for t, v in contents.items()} for s, contents in selections.items()}
    # The keeper forks, so that this returns as soon as it owns the selections.
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(
            module_command(__name__),
            input=marshal.dumps(plain),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            cwd="/",
            timeout=10,
        )


def _keep() -> None:
    x = Connection()
    owner = Owner(x)
    for selection, contents in marshal.loads(sys.stdin.buffer.read()).items():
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

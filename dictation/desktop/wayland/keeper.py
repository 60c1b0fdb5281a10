"""Keeps the user's clipboard through data-control. See `desktop/keeping.py`."""

import os
import time
from contextlib import suppress

from dictation.desktop.keeping import contents_to_keep, start_keeper
from dictation.desktop.wayland.data_control import DataControl
from dictation.errors import DictationError

_POLL_S = 2.0


def hand_over(control: DataControl) -> None:
    with suppress(DictationError):
        contents = [dict(each.restored()) for each in (control.clipboard, control.primary)]
        if any(contents):
            start_keeper(__name__, contents)


def _keep() -> None:
    contents = contents_to_keep()
    waiting, ready = os.pipe()
    if os.fork():  # first, since the connection's thread would not survive it
        os.close(ready)
        os.read(waiting, 1)
        return
    control = DataControl()
    selections = (control.clipboard, control.primary)
    for selection, each in zip(selections, contents, strict=True):
        if each:
            selection.keep(each)
    os.close(ready)
    while any(selection.restored() for selection in selections):
        time.sleep(_POLL_S)


if __name__ == "__main__":
    _keep()

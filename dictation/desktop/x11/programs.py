"""Which windows belong to one program."""

from contextlib import suppress

import psutil
from Xlib import error
from Xlib.ext import res

from dictation.desktop.x11.connection import Connection

# It reads the clipboard for every program that runs under Wine.
_WINE_READER = "explorer.exe"


def reads_for(x: Connection, reader: int, window: int) -> bool:
    """Whether the window `reader` reads the clipboard for the program that `window` belongs to."""
    if x.client_of(reader) == x.client_of(window):
        return True
    # Some programs open a second connection for the clipboard.
    with suppress(LookupError, error.XError, psutil.Error):
        processes = [process_id(x, each) for each in (reader, window)]
        if processes[0] == processes[1]:
            return True
        reading, pasting = (psutil.Process(each).name().lower() for each in processes)
        return reading == _WINE_READER and pasting.endswith(".exe")
    return False


def process_id(x: Connection, window: int) -> int:
    """Raises LookupError for a program on another machine."""
    if not x.display.has_extension(res.extname):
        raise LookupError
    question = {"client": window, "mask": res.LocalClientPIDMask}
    return int(x.display.res_query_client_ids([question]).ids[0].value[0])

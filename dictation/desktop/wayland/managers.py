"""Knows the clipboard managers that ignore the mark on a secret, by the pipe that they read from.

Wayland does not say who asks. Nor does asking early give a manager away: some apps do that too, to
enable their Paste button, and keep the answer.
"""

import os
from contextlib import suppress
from pathlib import Path

import psutil

# CopyQ honours the mark from version 8. Clipman, cliphist and their kind run under wl-paste.
_MANAGERS = ("copyq", "wl-paste")


def leads_to_manager(pipe: int) -> bool:
    name = f"pipe:[{os.fstat(pipe).st_ino}]"
    for process in psutil.process_iter(["name"]):
        if process.info["name"] in _MANAGERS:
            with suppress(psutil.Error):
                # In this order, since it lets go of the pipe only once a child has it.
                if _has_open(process, name) or any(
                    _has_open(c, name) for c in process.children(True)
                ):
                    return True
    return False


def _has_open(process: psutil.Process, pipe_name: str) -> bool:
    with suppress(OSError):  # it has ended, or is another user's
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            with suppress(OSError):
                if str(descriptor.readlink()) == pipe_name:
                    return True
    return False

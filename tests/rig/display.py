"""A private X server with a window manager."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def private_display(size="1400x900"):
    """Gives the value for DISPLAY."""
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    display = f":{server.stdout.readline().strip()}"
    manager = subprocess.Popen(
        ["openbox", "--startup", "echo ready"],
        env=os.environ | {"DISPLAY": display},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        manager.stdout.readline()
        yield display
    finally:
        for process in (manager, server):
            process.terminate()
            process.communicate()

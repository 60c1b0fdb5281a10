"""Knows a terminal by what its process does. Many tell accessibility nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import psutil

from dictation.desktop.protocols import Focus

# Windows starts one of these for a terminal, or else names the shell as its window's program.
_CONSOLE_HOSTS = {"conhost.exe", "openconsole.exe"}


def is_terminal(window: Focus) -> bool:
    """Whether its program runs another on a terminal of that one's own."""
    if sys.platform == "win32":
        return any(_is_console_host(child) for _, child in _children(window))
    return any(_terminals(window))


def asks_for_password(window: Focus) -> bool:
    """Whether one of its tabs reads a line without showing it, as sudo and ssh do."""
    if sys.platform == "win32":
        return False
    import termios

    for path in _terminals(window):
        with suppress(OSError, termios.error):
            terminal = os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                modes = termios.tcgetattr(terminal)[3]
            finally:
                os.close(terminal)
            if modes & termios.ICANON and not modes & termios.ECHO:
                return True
    return False


def _terminals(window: Focus) -> Iterator[str]:
    with suppress(AttributeError):  # psutil remembers the terminals that there were at first
        vars(psutil)["_psposix"].get_terminal_map.cache_clear()
    for parent, child in _children(window):
        with suppress(psutil.Error):
            if (path := _terminal_of(child)) not in (None, _terminal_of(parent)):
                yield path


def _terminal_of(process: psutil.Process) -> str | None:
    return None if sys.platform == "win32" else process.terminal()


def _is_console_host(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.name().lower() in _CONSOLE_HOSTS
    return False


def _children(window: Focus) -> Iterator[tuple[psutil.Process, psutil.Process]]:
    for process_id in [window.process_id] if window.process_id else _started_as(window.app):
        with suppress(psutil.Error):
            parent = psutil.Process(process_id)
            yield from ((parent, child) for child in parent.children())


def _started_as(app: str) -> Iterator[int]:
    """sway and Hyprland tell only an app's id, such as "foot" or "org.wezfurlong.wezterm"."""
    name = app.rpartition(".")[2].lower()
    for process in psutil.process_iter(["name", "cmdline"]) if name else ():
        program = (process.info["name"] or "").lower()
        is_named_so = program and (name.startswith(program) or program.startswith(name))
        if is_named_so or app in (
            each.rpartition("=")[2] for each in process.info["cmdline"] or ()
        ):
            yield process.pid

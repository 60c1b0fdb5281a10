"""Finds what this desktop offers by asking it. Its name for itself is not to be trusted."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from dictation.desktop.protocols import Hotkeys, InputWatch, Keyboard
from dictation.errors import DictationError

T = TypeVar("T")


@dataclass(frozen=True)
class Desktop:
    """Each part, or why there is none."""

    keyboard: Keyboard | DictationError
    hotkeys: Hotkeys | DictationError
    watch_inputs: Callable[[], InputWatch] | None = None
    """For a desktop on which the hotkeys see no other keys."""

    def close(self) -> None:
        for part in (self.hotkeys, self.keyboard):
            if not isinstance(part, DictationError):
                part.close()


def open_desktop(
    folder: Path, paste_key: Callable[[], str], parent_window: Callable[[], str] = str
) -> Desktop:
    """Nothing is grabbed, and no permission is asked for, until a part is used."""
    if sys.platform == "win32":
        from dictation.desktop.windows.hotkeys import WindowsHotkeys
        from dictation.desktop.windows.keyboard import WindowsKeyboard
        from dictation.desktop.windows.system import load_system

        system = load_system()
        return Desktop(WindowsKeyboard(system), WindowsHotkeys(system))
    if sys.platform == "darwin":
        import Quartz

        from dictation.desktop.macos.hotkeys import MacHotkeys
        from dictation.desktop.macos.keyboard import MacKeyboard

        return Desktop(MacKeyboard(Quartz), MacHotkeys(Quartz))
    # XWayland would reach only some of the windows, so Wayland never falls back on X11.
    if _is_wayland():
        return _wayland(folder, paste_key, parent_window)
    if os.environ.get("DISPLAY"):
        from dictation.desktop.x11.hotkeys import X11Hotkeys
        from dictation.desktop.x11.inputs import OwnKeys
        from dictation.desktop.x11.keyboard import X11Keyboard

        own = OwnKeys()
        return Desktop(_attempt(lambda: X11Keyboard(own)), _attempt(lambda: X11Hotkeys(own)))
    missing = DictationError("There is no desktop here.", "Start Dictation from a desktop session.")
    return Desktop(missing, missing)


def _is_wayland() -> bool:
    from dictation.desktop.wayland.wire import socket_path

    path = socket_path()
    return path is not None and path.is_socket()


def _wayland(
    folder: Path, paste_key: Callable[[], str], parent_window: Callable[[], str]
) -> Desktop:
    from dictation.desktop.portal.keyboard import PortalKeyboard
    from dictation.desktop.portal.modifiers import Modifiers
    from dictation.desktop.portal.shortcuts import PortalHotkeys
    from dictation.desktop.wayland.activity import IdleWatch
    from dictation.desktop.wayland.keyboard import VirtualKeyboard

    modifiers, token = Modifiers(), folder / "portal-token"
    keyboard: Keyboard | DictationError = _attempt(VirtualKeyboard)
    if isinstance(keyboard, DictationError):
        keyboard = _attempt(lambda: PortalKeyboard(token, paste_key, modifiers, parent_window))
    hotkeys = _attempt(lambda: PortalHotkeys(modifiers, parent_window))
    return Desktop(keyboard, hotkeys, IdleWatch)


def _attempt(make: Callable[[], T]) -> T | DictationError:
    try:
        return make()
    except DictationError as error:
        return error

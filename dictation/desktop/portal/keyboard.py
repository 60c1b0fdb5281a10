"""Pastes through the RemoteDesktop portal. Typing there drops what the layout lacks."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dictation.desktop.portal.bus import Portal
from dictation.desktop.portal.clipboard import PortalClipboard
from dictation.desktop.protocols import Key
from dictation.errors import DictationError

_KEYBOARD = 1
_UNTIL_REVOKED = 2
_CTRL, _SHIFT, _V = 0xFFE3, 0xFFE1, ord("v")
# Keysyms. Nothing tells us which app has the focus, and only the first is harmless in all.
_PASTE_KEYS = {
    "Paste": (0x1008FF6D,),
    "Ctrl+V": (_CTRL, _V),
    "Ctrl+Shift+V": (_CTRL, _SHIFT, _V),
    "Shift+Insert": (_SHIFT, 0xFF63),
}
_KEYSYMS = {Key.ENTER: 0xFF0D, Key.TAB: 0xFF09, Key.BACKSPACE: 0xFF08}


class PortalKeyboard:
    title = "RemoteDesktop and Clipboard portals"
    knows_focus = False

    def __init__(self, token_file: Path, paste_key: Callable[[], str]) -> None:
        self._token_file = token_file
        self._paste_key = paste_key
        self._session: str | None = None
        self._clipboard: PortalClipboard | None = None
        self._portal = Portal(self._on_signal)
        if not self._portal.offers("RemoteDesktop", "Clipboard"):
            self._portal.close()
            raise DictationError(
                "This desktop has neither a virtual keyboard nor the RemoteDesktop and Clipboard "
                "portals.",
                "Install your desktop's xdg-desktop-portal back end, or log in to an X11 session.",
            )

    def focus(self) -> None:
        return None

    def modifiers_held(self) -> bool:
        return False  # only the app with the focus is told

    def prepare(self) -> None:
        self._connected().save()

    def write(self, text: str) -> None:
        self._connected().paste(text, lambda: self._strike(*_PASTE_KEYS[self._paste_key()]))

    def press(self, key: Key, times: int) -> None:
        self._connected()
        for _ in range(times):
            self._strike(_KEYSYMS[key])

    def close(self) -> None:
        self._portal.close()

    def _connected(self) -> PortalClipboard:
        if self._clipboard:
            return self._clipboard
        self._session = session = self._portal.create_session("RemoteDesktop")
        # The clipboard's first signal can come before the session has started.
        self._clipboard = clipboard = PortalClipboard(self._portal, session) if session else None
        started = False
        try:
            started = session is not None and self._start(session)
        finally:
            if not started:
                self._clipboard = None
                if session:
                    self._portal.close_session(session)
        if not (started and clipboard):
            raise DictationError(
                "The desktop did not allow Dictation to use the keyboard and the clipboard.",
                "Allow both when it asks again.",
            )
        return clipboard

    def _start(self, session: str) -> bool:
        portal = self._portal
        options: dict[str, Any] = {"types": ("u", _KEYBOARD), "persist_mode": ("u", _UNTIL_REVOKED)}
        with suppress(OSError, ValueError):
            options["restore_token"] = ("s", self._token_file.read_text())
            self._token_file.unlink()  # it works once, and a damaged one must not be tried again
        if portal.request("RemoteDesktop.SelectDevices", "o", session, options=options) is None:
            return False
        portal.call("Clipboard.RequestClipboard", "oa{sv}", session, {})
        results = portal.request("RemoteDesktop.Start", "os", session, "", options={}) or {}
        # Without the new token, the user is only asked again.
        if token := results.get("restore_token"):
            with suppress(OSError), open(self._token_file, "w", opener=_private) as file:
                file.write(token)
        return bool(results.get("devices", 0) & _KEYBOARD and results.get("clipboard_enabled"))

    def _strike(self, *keysyms: int) -> None:
        strokes = [(each, 1) for each in keysyms] + [(each, 0) for each in reversed(keysyms)]
        for keysym, state in strokes:
            self._portal.call(
                "RemoteDesktop.NotifyKeyboardKeysym", "oa{sv}iu", self._session, {}, keysym, state
            )

    def _on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if arguments and arguments[0] == self._session and self._clipboard:
            if signal == "Session.Closed":
                self._clipboard = None
            else:
                self._clipboard.on_signal(signal, arguments)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)

"""Pastes through the RemoteDesktop portal. Typing there drops what the layout lacks."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dictation.chord import Chord, parse_keystroke
from dictation.desktop.portal.bus import Portal
from dictation.desktop.portal.clipboard import PortalClipboard
from dictation.desktop.portal.keys import Keysym, Stroke, strike, stroke_for_chord
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.wayland.data_control import DataControl
from dictation.desktop.wayland.lending import Lender
from dictation.errors import DictationError

_KEYBOARD = 1
_UNTIL_REVOKED = 2
_PASTE = [Keysym(0x1008FF6D)]  # XF86Paste
# For the focus to come back from the desktop's dialog.
_AFTER_DIALOG_S = 0.5


class PortalKeyboard:
    knows_focus = False

    def __init__(
        self,
        token_file: Path,
        paste_key: Callable[[], str],
        modifiers: Modifiers,
        parent_window: Callable[[], str],
    ) -> None:
        self._token_file = token_file
        self._paste_key = paste_key
        self._parent_window = parent_window
        self._modifiers = modifiers
        self._connecting = threading.Lock()
        self._session: str | None = None
        self._clipboard: PortalClipboard | None = None
        self._lender: Lender | None = None
        self._is_started = False
        self._portal = Portal(self._on_signal)
        self._control: DataControl | None = None
        with suppress(DictationError):
            self._control = control = DataControl()
            self._lender = Lender(control.clipboard, control.primary)
        has_clipboard = self._control or self._portal.version("Clipboard")
        if not (has_clipboard and self._portal.version("RemoteDesktop")):
            self.close()
            raise DictationError(
                "This desktop has neither a virtual keyboard nor portals that can paste.",
                "Install or update your desktop's xdg-desktop-portal back end, or log in to an "
                "X11 session.",
            )
        self.title = (
            "RemoteDesktop portal and data-control"
            if self._control
            else "RemoteDesktop and Clipboard portals"
        )

    @property
    def needs_consent(self) -> bool:
        return not (self._is_connected or self._token_file.exists())

    def ask_consent(self) -> None:
        self._connect(self._parent_window)

    def focus(self) -> None:
        return None

    def modifiers_held(self) -> bool:
        return self._modifiers.held

    def prepare(self) -> None:
        if not self.needs_consent:  # no dialog interrupts the speaker
            self._connect().save()

    def write(self, text: str) -> None:
        key = self._paste_key()
        # Terminals ignore Paste. They take Shift+Insert, but some from the primary selection.
        if key == "Paste" and self._control:
            key = "Shift+Insert"
        lender = self._ready()
        stroke = _PASTE if key == "Paste" else stroke_for_chord(self._portal, parse_keystroke(key))
        lender.paste(text, lambda: self._strike(stroke))

    def press(self, chord: Chord, times: int = 1) -> None:
        self._ready()
        stroke = stroke_for_chord(self._portal, chord)
        for _ in range(times):
            self._strike(stroke)

    def close(self) -> None:
        self._portal.close()
        if self._control:
            self._control.close()

    @property
    def _is_connected(self) -> bool:
        return self._is_started and not self._portal.is_lost

    def _ready(self) -> Lender:
        asks = self.needs_consent
        lender = self._connect()
        if asks:
            time.sleep(_AFTER_DIALOG_S)
        return lender

    def _connect(self, parent_window: Callable[[], str] = str) -> Lender:
        """While another app is typed into, a dialog on our own window would be out of sight."""
        with self._connecting:
            if not self._is_connected:
                self._open_session(parent_window())
            assert self._lender
            return self._lender

    def _open_session(self, parent_window: str) -> None:
        self._is_started = False
        if self._portal.is_lost:
            lost, self._portal = self._portal, Portal(self._on_signal)
            lost.close()
        self._session = session = self._portal.create_session("RemoteDesktop")
        if not self._control:
            # The clipboard's first signal can come before the session has started.
            self._clipboard = PortalClipboard(self._portal, session)
            self._lender = Lender(self._clipboard)
        try:
            self._is_started = self._start(session, parent_window)
        finally:
            if not self._is_started:
                self._portal.close_session(session)
        if not self._is_started:
            raise DictationError(
                "The desktop did not allow Dictation to type.",
                "When it asks again, allow remote interaction or control.",
            )

    def _start(self, session: str, parent_window: str) -> bool:
        portal = self._portal
        options: dict[str, Any] = {"types": ("u", _KEYBOARD), "persist_mode": ("u", _UNTIL_REVOKED)}
        with suppress(OSError, ValueError):
            options["restore_token"] = ("s", self._token_file.read_text())
        if self._clipboard:
            portal.call("Clipboard.RequestClipboard", "oa{sv}", session, {})
        token = ""
        try:
            portal.request("RemoteDesktop.SelectDevices", "o", session, options=options)
            _, results = portal.request(
                "RemoteDesktop.Start", "os", session, parent_window, options={}
            )
            has_clipboard = self._control or results.get("clipboard_enabled")
            if not (has_clipboard and results.get("devices", 0) & _KEYBOARD):
                return False  # its token would bring back the same refusal without asking
            token = results.get("restore_token", "")
            return True
        finally:
            self._keep(token)

    def _keep(self, token: str) -> None:
        """Each works once. Without a new one, the user is only asked again."""
        with suppress(OSError):
            if token:
                with open(self._token_file, "w", opener=_private) as file:
                    file.write(token)
            else:
                self._token_file.unlink()

    def _strike(self, stroke: Stroke) -> None:
        assert self._session
        strike(self._portal, self._session, stroke)

    def _on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if arguments and arguments[0] == self._session:
            if signal == "Session.Closed":
                self._is_started = False
            elif self._clipboard:
                self._clipboard.on_signal(signal, arguments)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)

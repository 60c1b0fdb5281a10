"""Pastes through the RemoteDesktop portal. Keys can type only what the user's layout has."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dictation.chord import Chord, parse_keystroke
from dictation.desktop.portal.bus import Portal
from dictation.desktop.portal.clipboard import PortalClipboard
from dictation.desktop.portal.keys import (
    Keysym,
    Stroke,
    is_caps_lock_on,
    strike,
    stroke_for_chord,
    strokes_for_text,
)
from dictation.desktop.portal.kwin import KWinFocus
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.protocols import FieldKind, Focus, NotAllowedError, Typist
from dictation.desktop.wayland.data_control import DataControl
from dictation.desktop.wayland.keeper import hand_over
from dictation.desktop.wayland.pasting import Paster
from dictation.errors import DictationError

_KEYBOARD = 1
_UNTIL_REVOKED = 2
_PASTE = [Keysym(0x1008FF6D)]  # XF86Paste is harmless in every app, but many ignore it
_PASTE_KEYS = {FieldKind.TEXT: "Shift+Insert", FieldKind.TERMINAL: "Ctrl+Shift+V"}
# For the focus to come back from the desktop's dialog.
_AFTER_DIALOG_S = 0.5


@dataclass(frozen=True)
class _Typist:
    pastes: bool
    write: Callable[[str], None]
    press: Callable[..., None]


class PortalKeyboard:
    pastes = True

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
        self._paster: Paster | None = None
        self._is_started = False
        self._portal = Portal(self._on_signal)
        self._control: DataControl | None = None
        self._kwin: KWinFocus | None = None
        with suppress(DictationError):
            self._control = control = DataControl()
            self._paster = Paster(control.clipboard, control.primary)
        has_clipboard = self._control or self._portal.version("Clipboard")
        if not (has_clipboard and self._portal.version("RemoteDesktop")):
            self.close()
            raise DictationError(
                "This desktop has neither a virtual keyboard nor portals that can paste.",
                "Install or update your desktop's xdg-desktop-portal back end, or log in to an "
                "X11 session.",
            )
        with suppress(DictationError):
            self._kwin = KWinFocus()
        self.knows_focus = self._kwin is not None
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

    def focus(self) -> Focus | None:
        return self._kwin.focus() if self._kwin else None

    def modifiers_held(self) -> bool:
        return self._modifiers.held

    def prepare(self) -> None:
        if not self.needs_consent:  # no dialog interrupts the speaker
            self._connect().save()

    def typist(self, kind: FieldKind, private_text: str = "") -> Typist:
        if not private_text:
            return _Typist(True, partial(self._paste, kind), self.press)
        self._ready()
        self._strokes_for(private_text)  # to fail before anything is erased
        return _Typist(False, self._type, self.press)

    def write(self, text: str) -> None:
        self._paste(FieldKind.UNKNOWN, text)

    def press(self, chord: Chord, times: int = 1) -> None:
        self._ready()
        stroke = stroke_for_chord(self._portal, chord)
        for _ in range(times):
            self._strike(stroke)

    def hand_over_clipboard(self) -> None:
        if self._control:
            hand_over(self._control)

    def close(self) -> None:
        self.hand_over_clipboard()
        self._portal.close()
        if self._control:
            self._control.close()
        if self._kwin:
            self._kwin.close()

    @property
    def _is_connected(self) -> bool:
        return self._is_started and not self._portal.is_lost

    def _paste(self, kind: FieldKind, text: str) -> None:
        key = self._paste_key()
        # Some terminals take Shift+Insert from the primary selection, which only Plasma gives us.
        if key == "Paste":
            key = "Shift+Insert" if self._control else _PASTE_KEYS.get(kind, key)
        paster = self._ready()
        stroke = _PASTE if key == "Paste" else stroke_for_chord(self._portal, parse_keystroke(key))
        paster.paste(text, lambda: self._strike(stroke))

    def _type(self, text: str) -> None:
        self._ready()
        for stroke in self._strokes_for(text):
            self._strike(stroke)

    def _strokes_for(self, text: str) -> list[Stroke]:
        if not self._kwin:  # a modifier that is still down would make shortcuts of the letters
            cause = "this app is not connected to the input method"
        elif is_caps_lock_on():
            cause = "Caps Lock is on"
        elif (strokes := strokes_for_text(self._portal, text)) is None:
            cause = "your keyboard layout lacks a character of it"
        else:
            return strokes
        raise DictationError(
            f"Private text is kept off the clipboard, and cannot be typed since {cause}.",
            "Copy it from Dictation's window, or turn private mode off and say “insert that”.",
        )

    def _ready(self) -> Paster:
        asks = self.needs_consent
        paster = self._connect()
        if asks:
            time.sleep(_AFTER_DIALOG_S)
        return paster

    def _connect(self, parent_window: Callable[[], str] = str) -> Paster:
        """While another app is typed into, a dialog on our own window would be out of sight."""
        with self._connecting:
            if not self._is_connected:
                self._open_session(parent_window())
            assert self._paster
            return self._paster

    def _open_session(self, parent_window: str) -> None:
        self._is_started = False
        if self._portal.is_lost:
            lost, self._portal = self._portal, Portal(self._on_signal)
            lost.close()
        self._session = session = self._portal.create_session("RemoteDesktop")
        if not self._control:
            # The clipboard's first signal can come before the session has started.
            self._clipboard = PortalClipboard(self._portal, session)
            self._paster = Paster(self._clipboard)
        try:
            self._is_started = self._start(session, parent_window)
        finally:
            if not self._is_started:
                self._portal.close_session(session)
        if not self._is_started:
            raise NotAllowedError(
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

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
_ATTEMPTS, _RETRY_S = 4, 0.25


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
            self._connect()
            if self._paster:
                self._paster.save()

    def wait_for_modifiers(self, *, is_private: bool) -> None:
        if is_private or (self._is_connected and not self._paster):
            self._modifiers.wait_until_all_are_up()

    def typist(self, kind: FieldKind, text: str, *, is_private: bool) -> Typist:
        if text:
            self._ready()
        if not text or (self._paster and not is_private):
            return _Typist(True, partial(self._paste, kind), self.press)
        self._modifiers.wait_until_all_are_up()
        self._strokes_for(text)  # to fail before anything is erased
        return _Typist(False, self._type, self.press)

    def write(self, text: str) -> None:
        self.typist(FieldKind.UNKNOWN, text, is_private=False).write(text)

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
        self._ready()
        if not (paster := self._paster):
            self._type(text)
            return
        stroke = _PASTE if key == "Paste" else stroke_for_chord(self._portal, parse_keystroke(key))
        paster.paste(text, lambda: self._strike(stroke))

    def _type(self, text: str) -> None:
        self._ready()
        for stroke in self._strokes_for(text):
            self._strike(stroke)

    def _strokes_for(self, text: str) -> list[Stroke]:
        if is_caps_lock_on():
            cause = "Caps Lock is on"
        elif (strokes := strokes_for_text(self._portal, text)) is None:
            cause = "your keyboard layout lacks a character of it"
        else:
            return strokes
        if self._paster:
            raise DictationError(
                f"Private text is kept off the clipboard, and cannot be typed since {cause}.",
                "Copy it from Dictation's window, or turn private mode off and say “insert that”.",
            )
        raise DictationError(
            f"The portal has lost its clipboard, and the text cannot be typed since {cause}.",
            "Log in again, or run “systemctl --user restart xdg-desktop-portal”.",
        )

    def _ready(self) -> None:
        asks = self.needs_consent
        self._connect()
        if asks:
            time.sleep(_AFTER_DIALOG_S)

    def _connect(self, parent_window: Callable[[], str] = str) -> None:
        """While another app is typed into, a dialog on our own window would be out of sight."""
        with self._connecting:
            if not self._is_connected:
                self._open_session(parent_window())

    def _create_session(self) -> str:
        """GNOME's back end refuses for a moment after it has been restarted."""
        for _ in range(_ATTEMPTS):
            with suppress(DictationError):
                return self._live_portal().create_session("RemoteDesktop")
            time.sleep(_RETRY_S)
        return self._live_portal().create_session("RemoteDesktop")

    def _live_portal(self) -> Portal:
        if self._portal.is_lost:
            lost, self._portal = self._portal, Portal(self._on_signal)
            lost.close()
        return self._portal

    def _open_session(self, parent_window: str) -> None:
        self._is_started = False
        self._session = session = self._create_session()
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
            try:
                portal.call("Clipboard.RequestClipboard", "oa{sv}", session, {})
            except DictationError:  # a portal that has outlived its back end refuses for good
                self._clipboard = self._paster = None
        token = ""
        try:
            portal.request("RemoteDesktop.SelectDevices", "o", session, options=options)
            _, results = portal.request(
                "RemoteDesktop.Start", "os", session, parent_window, options={}
            )
            has_clipboard = not self._clipboard or results.get("clipboard_enabled")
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

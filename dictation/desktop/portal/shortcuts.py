"""Hotkeys through the GlobalShortcuts portal."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from dictation.chord import Chord, check_for_wayland
from dictation.desktop.portal.bus import LOST, Portal
from dictation.desktop.portal.gnome import wait_for_shell
from dictation.desktop.portal.held_keys import HeldKeys
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.portal.shortcut_session import (
    INTERFACE,
    KeyTakenError,
    ShortcutSession,
    name_of,
)
from dictation.desktop.protocols import KeyAction, KeyEvent, OnKey
from dictation.desktop.wayland.seat import KeyRepeat, key_repeat
from dictation.errors import DictationError

_RESTARTING_S = 1.0
_BY_HAND = (
    "Bind keys to “dictation toggle” and “dictation cancel” in your desktop's settings. In sway: "
    "“bindsym --no-repeat F9 exec dictation start” and “bindsym --release F9 exec dictation stop”."
)


class PortalHotkeys:
    title = "GlobalShortcuts portal"
    asks_the_user = True
    other_inputs = None

    def __init__(self, modifiers: Modifiers, parent_window: Callable[[], str]) -> None:
        self._modifiers = modifiers
        self._chords: Mapping[str, Chord] = {}
        self._on_key: OnKey = lambda _event: None
        self._on_change: Callable[[], None] = lambda: None
        self._held = HeldKeys(self._pass_on, self._repeat, self._catch_up)
        missing = DictationError("This desktop does not let apps have global hotkeys.", _BY_HAND)
        try:
            self._session = ShortcutSession(Portal(self._on_signal), parent_window)
        except DictationError as error:
            raise missing from error
        if not self._session.portal.version(INTERFACE):
            self.close()
            raise missing

    @property
    def held(self) -> bool:
        return bool(self._held)

    def watch(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        for chord in chords.values():
            check_for_wayland(chord)
        self._on_key = on_key
        if chords != self._chords or not self._session.path:
            self._chords = chords
            self._session.close()
            self._held.release_all()
            if chords:
                self._ask_for(chords)
        return {name: self._session.trigger(name) for name in chords}

    def rely_on(self, is_seen_down: Callable[[], bool]) -> None:
        """For an input method, which sees the modifiers go up and then calls `release_all`."""
        self._held.is_seen_down = is_seen_down

    def release_all(self) -> None:
        self._held.release_all()

    def close(self) -> None:
        self._on_change = lambda: None
        self._session.portal.close()

    def _ask_for(self, chords: Mapping[str, Chord]) -> None:
        session = self._session
        if (old := session.portal).is_lost:
            session.portal = Portal(self._on_signal)
            old.close()
        try:
            session.ask_for(chords)
        except KeyTakenError:
            self._on_change()  # to have the others' triggers read
            raise

    def _pass_on(self, event: KeyEvent) -> None:
        if event.action is KeyAction.UP and self._has_modifiers(event.name):
            self._modifiers.note_missed_release()  # which changes nothing if it was reported
        self._on_key(event)

    def _has_modifiers(self, name: str) -> bool:
        return "+" in self._session.trigger(name)

    def _repeat(self, name: str) -> KeyRepeat | None:
        with suppress(DictationError):
            if self._has_modifiers(name):
                wait_for_shell(self._session.portal)  # any other desktop fails here
                return key_repeat()
        return None

    def _catch_up(self) -> None:
        """Each answer comes after the keys that its sender had: the shell's, then the portal's."""
        with suppress(DictationError):
            wait_for_shell(self._session.portal)
            self._session.catch_up()

    def _on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if not self._chords or (signal != LOST and arguments[:1] != (self._session.path,)):
            return
        if signal == f"{INTERFACE}.Activated":
            self._held.press(name_of(arguments[1]), arguments[2])
        elif signal == f"{INTERFACE}.Deactivated":
            if self._has_modifiers(name := name_of(arguments[1])):
                self._modifiers.note_release(
                    self._session.portal, self._session.trigger(name).count("+")
                )
            self._held.release(name, arguments[2])
        elif signal == f"{INTERFACE}.ShortcutsChanged":
            self._session.note_change(arguments[1])
            self._on_change()
        elif signal in (LOST, "Session.Closed") and self._session.path:
            self._session.path = None
            self._held.release_all()
            again = threading.Timer(_RESTARTING_S, lambda: self._on_change())
            again.daemon = True
            again.start()

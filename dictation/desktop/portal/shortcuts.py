"""Hotkeys through the GlobalShortcuts portal."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from dictation.chord import Chord, check_for_wayland
from dictation.desktop.portal.bus import LOST, Options, Portal, plain
from dictation.desktop.portal.gnome import wait_for_shell
from dictation.desktop.portal.held_keys import HeldKeys
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.portal.triggers import key_name, preferred_trigger
from dictation.desktop.protocols import OnKey
from dictation.desktop.wayland.key_repeat import KeyRepeat, key_repeat
from dictation.errors import DictationError

_INTERFACE = "GlobalShortcuts"
_RESTARTING_S = 1.0
_BY_HAND = (
    "Bind keys to “dictation toggle” and “dictation cancel” in your desktop's settings. In sway: "
    "“bindsym --no-repeat F9 exec dictation start” and “bindsym --release F9 exec dictation stop”."
)

Shortcuts = Sequence[tuple[str, Options]]


class PortalHotkeys:
    title = "GlobalShortcuts portal"
    asks_the_user = True
    other_inputs = 0

    def __init__(self, modifiers: Modifiers, parent_window: Callable[[], str]) -> None:
        self._modifiers = modifiers
        self._parent_window = parent_window
        self._session: str | None = None
        self._chords: Mapping[str, Chord] = {}
        self._triggers: Mapping[str, str] = {}
        """By the shortcut's id."""
        self._on_key: OnKey = lambda _name, _down: None
        self._on_change: Callable[[], None] = lambda: None
        self._held = HeldKeys(lambda name, down: self._on_key(name, down), self._catch_up)
        missing = DictationError("This desktop does not let apps have global hotkeys.", _BY_HAND)
        try:
            self._portal = Portal(self._on_signal)
        except DictationError as error:
            raise missing from error
        if not self._portal.version(_INTERFACE):
            self._portal.close()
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
        if chords != self._chords or not self._session:
            self._close_session()
            self._chords = chords
            if chords:
                self._ask_for({_id(name, chord): chord for name, chord in chords.items()})
        return {name: self._triggers.get(_id(name, chord), "") for name, chord in chords.items()}

    def release_all(self) -> None:
        self._held.release_all()

    def close(self) -> None:
        self._on_change = lambda: None
        self._portal.close()

    def _ask_for(self, wanted: Mapping[str, Chord]) -> None:
        if self._portal.is_lost:
            lost, self._portal = self._portal, Portal(self._on_signal)
            lost.close()
        # Only Plasma lists anything before a bind: the shortcuts of the last run.
        known = self._open_session()
        if _old_ones_hold_keys(known, wanted):
            # A bind drops the others only after it has handed out keys. An empty one crashes.
            self._bind(dict.fromkeys(known.keys() & wanted.keys() or ["unused"]))
            known = self._open_session()
        # Its first version has them working already, and opens System Settings at each bind.
        is_first_version = self._portal.version(_INTERFACE) == 1
        if is_first_version and known.keys() == wanted.keys():
            self._triggers = known
            return
        self._triggers = self._bind(wanted)
        if not self._triggers:
            self._close_session()
            if self._portal.is_lost:
                return  # they are asked for again
            raise DictationError(
                "The desktop was not allowed to give Dictation its hotkeys.",
                "To be asked again, choose another hotkey or start Dictation again.",
            )
        if is_first_version:
            self._check_granted(wanted)

    def _check_granted(self, wanted: Mapping[str, Chord]) -> None:
        """Plasma's answer names even a key that is taken. Only its next session tells."""
        other = self._portal.create_session(_INTERFACE)
        is_plasma = bool(self._list(other))
        self._portal.close_session(other)
        if is_plasma:
            self._triggers = self._open_session()
            if taken := [chord for name, chord in wanted.items() if not self._triggers.get(name)]:
                self._on_change()  # the other key works
                raise DictationError(
                    f"The desktop uses {taken[0]} for something else.", "Choose another key."
                )

    def _open_session(self) -> dict[str, str]:
        """A session can be bound only once. Gives the triggers that it begins with."""
        self._close_session()
        self._session = self._portal.create_session(_INTERFACE)
        return self._list(self._session)

    def _close_session(self) -> None:
        session, self._session, self._triggers = self._session, None, {}
        self._held.release_all()
        if session:
            self._portal.close_session(session)

    def _list(self, session: str) -> dict[str, str]:
        answer = self._portal.request(f"{_INTERFACE}.ListShortcuts", "o", session, options={})
        return _triggers(answer.results.get("shortcuts", ()))

    def _bind(self, chords: Mapping[str, Chord | None]) -> dict[str, str]:
        shortcuts = [(shortcut, _details(shortcut, chord)) for shortcut, chord in chords.items()]
        arguments = (self._session, shortcuts, self._parent_window())
        answer = self._portal.request(
            f"{_INTERFACE}.BindShortcuts", "oa(sa{sv})s", *arguments, options={}
        )
        # GNOME 48 says that it failed even when it worked, so only the list counts.
        return _triggers(answer.results.get("shortcuts", ()))

    def _repeat(self, shortcut: str) -> KeyRepeat | None:
        with suppress(DictationError):
            if self._has_modifiers(shortcut):
                wait_for_shell(self._portal)  # any other desktop fails here
                return key_repeat()
        return None

    def _has_modifiers(self, shortcut: str) -> bool:
        return "+" in self._triggers.get(shortcut, "")

    def _catch_up(self) -> None:
        """Each answer comes after the keys that its sender had: the shell's, then the portal's."""
        with suppress(DictationError):
            wait_for_shell(self._portal)
            if session := self._session:
                self._list(session)

    def _on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal != LOST and arguments[:1] != (self._session,):
            return
        if signal == f"{_INTERFACE}.Activated":
            self._held.press(_name(arguments[1]), partial(self._repeat, arguments[1]))
        elif signal == f"{_INTERFACE}.Deactivated":
            if self._has_modifiers(arguments[1]):
                self._modifiers.note_release(self._portal)
            self._held.release(_name(arguments[1]))
        elif signal == f"{_INTERFACE}.ShortcutsChanged":
            self._triggers = _triggers(arguments[1])
            self._on_change()
        elif signal in (LOST, "Session.Closed") and self._session:
            self._session = None
            self._held.release_all()
            again = threading.Timer(_RESTARTING_S, lambda: self._on_change())
            again.daemon = True
            again.start()


def _id(name: str, chord: Chord) -> str:
    """Desktops keep the first key that an id was given, so each key has an id of its own."""
    return f"{name}:{chord}"


def _name(shortcut: str) -> str:
    return shortcut.partition(":")[0]


def _details(shortcut: str, chord: Chord | None) -> Options:
    details = {"description": ("s", _name(shortcut).capitalize())}
    return details | {"preferred_trigger": ("s", preferred_trigger(chord))} if chord else details


def _old_ones_hold_keys(known: Mapping[str, str], wanted: Mapping[str, Chord]) -> bool:
    keys = set(map(str, wanted.values()))
    return any({known[old], old.partition(":")[2]} & keys for old in known.keys() - wanted.keys())


def _triggers(shortcuts: Shortcuts) -> dict[str, str]:
    return {
        shortcut: key_name(plain(details).get("trigger_description", ""))
        for shortcut, details in shortcuts
    }

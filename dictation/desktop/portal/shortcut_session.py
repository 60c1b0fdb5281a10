"""Gets shortcuts from the GlobalShortcuts portal, which each desktop answers in its own way."""

from collections.abc import Callable, Mapping, Sequence

from jeepney import message_bus

from dictation.chord import Chord
from dictation.desktop.portal.bus import Options, Portal, plain
from dictation.desktop.portal.triggers import key_name, preferred_trigger
from dictation.errors import DictationError

INTERFACE = "GlobalShortcuts"

_HYPRLAND = "org.freedesktop.impl.portal.desktop.hyprland"

Shortcuts = Sequence[tuple[str, Options]]


class KeyTakenError(DictationError):
    """The session's other keys work."""


class ShortcutSession:
    def __init__(self, portal: Portal, parent_window: Callable[[], str]) -> None:
        self.portal = portal
        self.path: str | None = None
        self._parent_window = parent_window
        self._triggers: Mapping[str, str] = {}
        """By the shortcut's id."""

    def trigger(self, name: str) -> str:
        return next((key for each, key in self._triggers.items() if name_of(each) == name), "")

    def note_change(self, shortcuts: Shortcuts) -> None:
        self._triggers = _triggers(shortcuts)

    def ask_for(self, chords: Mapping[str, Chord]) -> None:
        self._reopen()
        if self.portal.send(message_bus.NameHasOwner(_HYPRLAND))[0]:
            # Its users bind keys to these names themselves.
            self._triggers = dict.fromkeys(self._bind(chords), "the key in hyprland.conf")
        else:
            # Desktops keep the first key that an id was given, so each key has an id of its own.
            self._ask_by_id({f"{name}:{chord}": chord for name, chord in chords.items()})

    def catch_up(self) -> None:
        """Wait until the presses that the back end has sent so far have been handled."""
        if path := self.path:
            self._list(path)

    def close(self) -> None:
        path, self.path, self._triggers = self.path, None, {}
        if path:
            self.portal.close_session(path)

    def _ask_by_id(self, wanted: Mapping[str, Chord]) -> None:
        known = self._triggers
        if _old_ones_hold_keys(known, wanted):
            # A bind drops the others only after it has handed out keys. An empty one crashes.
            self._bind(dict.fromkeys(known.keys() & wanted.keys() or ["unused"]))
            self._reopen()
        # Plasma's first version has known ones working, and opens System Settings at each bind.
        is_first_version = self.portal.version(INTERFACE) == 1
        if is_first_version and self._triggers.keys() == wanted.keys():
            return
        self._triggers = self._bind(wanted)
        if not self._triggers:
            self.close()
            raise DictationError(
                "The desktop did not give Dictation its hotkeys.",
                "To be asked again, choose another hotkey or start Dictation again.",
            )
        if is_first_version:
            self._check_granted(wanted)

    def _check_granted(self, wanted: Mapping[str, Chord]) -> None:
        """Plasma's answer names even a key that is taken. Only its next session tells."""
        other = self.portal.create_session(INTERFACE)
        is_plasma = bool(self._list(other))
        self.portal.close_session(other)
        if is_plasma:
            self._reopen()
            if taken := [chord for each, chord in wanted.items() if not self._triggers.get(each)]:
                raise KeyTakenError(
                    f"The desktop uses {taken[0]} for something else.", "Choose another key."
                )

    def _reopen(self) -> None:
        """A session can be bound only once. Only on Plasma does it begin with the last ones."""
        self.close()
        self.path = path = self.portal.create_session(INTERFACE)
        self._triggers = self._list(path)

    def _list(self, path: str) -> dict[str, str]:
        answer = self.portal.request(f"{INTERFACE}.ListShortcuts", "o", path, options={})
        return _triggers(answer.results.get("shortcuts", ()))

    def _bind(self, chords: Mapping[str, Chord | None]) -> dict[str, str]:
        shortcuts = [(shortcut, _details(shortcut, chord)) for shortcut, chord in chords.items()]
        arguments = (self.path, shortcuts, self._parent_window())
        answer = self.portal.request(
            f"{INTERFACE}.BindShortcuts", "oa(sa{sv})s", *arguments, options={}
        )
        # GNOME 48 says that it failed even when it worked, so only the list counts.
        return _triggers(answer.results.get("shortcuts", ()))


def name_of(shortcut: str) -> str:
    return shortcut.partition(":")[0]


def _details(shortcut: str, chord: Chord | None) -> Options:
    details = {"description": ("s", name_of(shortcut).capitalize())}
    return details | {"preferred_trigger": ("s", preferred_trigger(chord))} if chord else details


def _old_ones_hold_keys(known: Mapping[str, str], wanted: Mapping[str, Chord]) -> bool:
    keys = set(map(str, wanted.values()))
    return any({known[old], old.partition(":")[2]} & keys for old in known.keys() - wanted.keys())


def _triggers(shortcuts: Shortcuts) -> dict[str, str]:
    return {
        shortcut: key_name(plain(details).get("trigger_description", ""))
        for shortcut, details in shortcuts
    }

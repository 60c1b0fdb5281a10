"""Presses keys through the RemoteDesktop portal, which goes by the user's own layout."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jeepney import DBusAddress, new_method_call

from dictation.chord import Chord
from dictation.desktop.linux_keys import MODIFIER_CODES, US_CODES
from dictation.desktop.portal.bus import Portal
from dictation.desktop.protocols import no_such_key
from dictation.desktop.wayland.seat import Layout, layouts
from dictation.errors import DictationError

_PLASMA = DBusAddress("/Layouts", "org.kde.keyboard", "org.kde.KeyboardLayouts")
_UNICODE_KEYSYMS = 0x1000000


class Keysym(NamedTuple):
    value: int


Stroke = Sequence[int | Keysym]
"""Keys that go down in this order, and up in the other. A plain number is a key's code."""


def strike(portal: Portal, session: str, stroke: Stroke) -> None:
    for key, state in [(each, 1) for each in stroke] + [(each, 0) for each in reversed(stroke)]:
        kind, number = ("Keysym", key.value) if isinstance(key, Keysym) else ("Keycode", key)
        portal.call(f"RemoteDesktop.NotifyKeyboard{kind}", "oa{sv}iu", session, {}, number, state)


def stroke_for_chord(portal: Portal, chord: Chord) -> Stroke:
    key: Stroke | None = None
    if len(chord.key) == 1:
        possible = _possible_layouts(portal)
        key = _stroke_for(chord.keysym, [each for each in possible if "a" in each])
    if key is None and chord.key not in US_CODES:
        raise no_such_key(chord)
    modifiers = [code for name, code in MODIFIER_CODES.items() if name in chord.modifiers]
    return list(dict.fromkeys([*modifiers, *(key or [US_CODES[chord.key]])]))


def strokes_for_text(portal: Portal, text: str) -> list[Stroke] | None:
    """None if the layout may lack a character, which the desktop would drop in silence."""
    possible = _possible_layouts(portal)
    # In a chat, Enter alone would send the message.
    line_break = (MODIFIER_CODES["Shift"], US_CODES["Enter"])
    strokes = [line_break if each == "\n" else _stroke_for(each, possible) for each in text]
    return None if None in strokes else list(filter(None, strokes))


def is_caps_lock_on() -> bool:
    """Wayland tells only the window with the focus, but anyone can read the key's light."""
    with suppress(OSError):
        lights = Path("/sys/class/leds").glob("*::capslock/brightness")
        return any(light.read_text().strip() != "0" for light in lights)
    return False


def _stroke_for(character: str, possible: Sequence[Layout]) -> Stroke | None:
    places = {layout.get(character) for layout in possible}
    if not places or None in places:
        return None
    if len(places) == 1:
        return places.pop()
    # GNOME looks a keysym up in the layout in use.
    return [Keysym(ord(character) + (_UNICODE_KEYSYMS if character > "\xff" else 0))]


def _possible_layouts(portal: Portal) -> list[Layout]:
    """Plasma tells which is in use. Its portal would look a keysym up in the first."""
    all_of_them = layouts()
    with suppress(DictationError, IndexError):
        return [all_of_them[portal.send(new_method_call(_PLASMA, "getLayout"))[0]]]
    return all_of_them

"""A hotkey as the portal wants it written, and as it describes it."""

import re
from contextlib import suppress

from dictation.chord import MODIFIERS, Chord, parse_chord
from dictation.errors import DictationError

_PORTAL_NAMES = dict(zip(MODIFIERS, ("CTRL", "ALT", "SHIFT", "LOGO"), strict=True))
_GTK_NAMES = {"control": "ctrl", "primary": "ctrl", "mod1": "alt", "mod4": "super"}
# GNOME answers with a translated sentence, such as "Press <Control><Alt>space" or "Press F9".
_GTK_KEY = re.compile(
    r"((?:<\w+>)+)(\w+)|(?<!\w)(?:F\d+|XF86\w+|Pause|Scroll_Lock|Insert|Menu)(?!\w)", re.ASCII
)


def preferred_trigger(chord: Chord) -> str:
    held = (name for modifier, name in _PORTAL_NAMES.items() if modifier in chord.modifiers)
    return "+".join([*held, chord.keysym])


def key_name(description: str) -> str:
    """The first key in a `trigger_description`, written as in our settings."""
    if "+" in description or not (found := _GTK_KEY.search(description)):
        name = description.split(", ")[0]  # KDE lists the keys' plain names
        with suppress(DictationError):
            name = str(parse_chord(name))
        return name
    held = {_GTK_NAMES.get(name, name) for name in re.findall(r"\w+", (found[1] or "").lower())}
    key = (found[2] or found[0]).removeprefix("XF86").replace("_", "")
    modifiers = [name for name in (*MODIFIERS, "Meta", "Hyper") if name.lower() in held]
    return "+".join([*modifiers, key[:1].upper() + key[1:]])

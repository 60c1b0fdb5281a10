"""Keys as people write them: Ctrl+Shift+Space, Page Down, Right Ctrl or Mouse Back."""

import re
import string
import sys
from dataclasses import dataclass

from dictation.errors import DictationError

MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")
LONE_MODIFIERS = (*(f"{side} {name}" for side in ("Right", "Left") for name in MODIFIERS), "Fn")
CAPS_LOCK = "Caps Lock"
MOUSE_BUTTONS = ("Mouse Middle", "Mouse Back", "Mouse Forward")
FUNCTION_KEYS = tuple(f"F{number}" for number in range(1, 21))
_SPARE_KEYS = (*FUNCTION_KEYS, "Pause", "ScrollLock", "Insert", "Menu", CAPS_LOCK, *MOUSE_BUTTONS)
KEYS = (*string.ascii_uppercase, *string.digits, "Space", "Escape", *_SPARE_KEYS)
"""The keys that can be part of a hotkey."""
EDITING_KEYS = (
    *("Enter", "Tab", "Backspace", "Delete"),
    *("Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown"),
)
PRIMARY = "Super" if sys.platform == "darwin" else "Ctrl"
"""The modifier with which apps save, copy and undo."""

_KEYSYMS = {
    "Space": "space",
    "Enter": "Return",
    "Backspace": "BackSpace",
    "PageUp": "Prior",
    "PageDown": "Next",
    "ScrollLock": "Scroll_Lock",
    CAPS_LOCK: "Caps_Lock",
} | {
    f"{side} {name}": f"{name.replace('Ctrl', 'Control')}_{side[0]}"
    for side in ("Right", "Left")
    for name in MODIFIERS
}
_MODIFIER_NAMES = {name.lower(): name for name in MODIFIERS} | {
    "control": "Ctrl",
    "option": "Alt",
    "meta": "Super",
    "win": "Super",
    "cmd": "Super",
    "command": "Super",
    "primary": PRIMARY,
}
_NAMES = (
    {name.lower().replace(" ", ""): name for name in (*KEYS, *EDITING_KEYS, *LONE_MODIFIERS)}
    | _MODIFIER_NAMES
    | {
        f"{side.lower()}{written}": f"{side} {name}"
        for side in ("Right", "Left")
        for written, name in _MODIFIER_NAMES.items()
    }
    | {"esc": "Escape", "ins": "Insert", "altgr": "Right Alt", "caps": CAPS_LOCK}
    | {"return": "Enter", "del": "Delete", "pgup": "PageUp", "pgdn": "PageDown", "plus": "+"}
    | {mark: mark for mark in string.punctuation}
    | dict(zip(("mouse3", "mouse4", "mouse5"), MOUSE_BUTTONS, strict=True))
)


@dataclass(frozen=True)
class Chord:
    modifiers: frozenset[str]
    key: str

    def __str__(self) -> str:
        return "+".join([*(name for name in MODIFIERS if name in self.modifiers), self.key])

    @property
    def is_lone_modifier(self) -> bool:
        """Such a key is only watched, so that shortcuts with it go on working."""
        return self.key in LONE_MODIFIERS

    @property
    def is_ordinary(self) -> bool:
        """Whether a desktop's own list of shortcuts could hold it."""
        return self.key not in (*LONE_MODIFIERS, CAPS_LOCK, *MOUSE_BUTTONS)

    @property
    def keysym(self) -> str:
        """The key's name in XKB."""
        return self.key.lower() if len(self.key) == 1 else _KEYSYMS.get(self.key, self.key)


ENTER, TAB, BACKSPACE, DELETE, SPACE = (
    Chord(frozenset(), key) for key in ("Enter", "Tab", "Backspace", "Delete", "Space")
)


def parse_keystroke(text: str) -> Chord:
    """A key to press in an app, such as "Escape", "Primary+S" or "Ctrl+Shift+Left"."""
    *modifiers, key = map(_name_of, re.split(r"\+(?=\s*\S)", text))
    is_key = key and key not in (*MODIFIERS, *LONE_MODIFIERS, *MOUSE_BUTTONS)
    if not (is_key and set(modifiers) <= set(MODIFIERS)):
        raise DictationError(
            f"“{text[:40]}” is not a key that can be pressed.",
            "Write one key after any of Ctrl, Alt, Shift and Super, such as Ctrl+S or Page Down.",
        )
    return Chord(frozenset(modifiers), key)


def parse_chord(text: str) -> Chord:
    """Parse a hotkey, such as "Ctrl+Shift+Space"."""
    *modifiers, key = map(_name_of, text.split("+"))
    if key in LONE_MODIFIERS and not modifiers:
        return Chord(frozenset(), key)
    if key not in KEYS or not set(modifiers) <= set(MODIFIERS):
        raise DictationError(f"“{text[:40]}” cannot be a hotkey.", _remedy(modifiers, key))
    chord = Chord(frozenset(modifiers), key)
    writes = len(key) == 1 and chord.modifiers == {"Shift"}
    if writes or (key not in _SPARE_KEYS and not modifiers):
        raise DictationError(
            f"With {chord} as a hotkey, no other app would get that key.", "Add Ctrl, Alt or Super."
        )
    return chord


def is_lone_modifier(text: str) -> bool:
    return _name_of(text) in LONE_MODIFIERS


def check_keys(hotkey: str, cancel_key: str) -> None:
    """Raise if the two keys cannot be used together. Either may be empty."""
    chords = [parse_chord(text) for text in (hotkey, cancel_key) if text]
    if len(set(chords)) < len(chords):
        raise DictationError("One key cannot both dictate and cancel.", "Change one of them.")
    if is_lone_modifier(cancel_key):
        raise DictationError(
            f"With {chords[-1]} as the cancel key, every shortcut with it would drop your words.",
            "Choose another cancel key.",
        )


def check_for_wayland(chord: Chord) -> None:
    if not chord.is_ordinary:
        raise DictationError(
            f"On Wayland, the desktop does not let an app have {chord} as its hotkey.",
            "Choose a key such as F9 or Ctrl+Shift+Space.",
        )


def _name_of(written: str) -> str:
    return _NAMES.get(re.sub(r"\s|(?<=\w)_", "", written).lower(), "")


def _remedy(modifiers: list[str], key: str) -> str:
    if key in MODIFIERS and not modifiers:
        return f"Say which one: Left {key} or Right {key}."
    if set(LONE_MODIFIERS).intersection([*modifiers, key]):
        return "Use that modifier by itself, or write Ctrl, Alt, Shift or Super with no side."
    return (
        "Use Ctrl, Alt, Shift or Super with a letter, a digit, Space or Escape; or by itself F1 to "
        "F20, Pause, ScrollLock, Insert, Menu, Caps Lock, a modifier such as Right Ctrl, or Mouse "
        "Middle, Mouse Back or Mouse Forward."
    )

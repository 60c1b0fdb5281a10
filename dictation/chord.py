"""A key with its modifiers, as people write it: Ctrl+Alt+Space."""

import string
from dataclasses import dataclass

from dictation.errors import DictationError

MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")
FUNCTION_KEYS = tuple(f"F{number}" for number in range(1, 21))
_SPARE_KEYS = (*FUNCTION_KEYS, "Pause", "ScrollLock", "Insert", "Menu")
KEYS = (*string.ascii_uppercase, *string.digits, "Space", "Escape", *_SPARE_KEYS)

_NAMES = {name.lower(): name for name in (*MODIFIERS, *KEYS)} | {
    "control": "Ctrl",
    "option": "Alt",
    "meta": "Super",
    "win": "Super",
    "cmd": "Super",
    "command": "Super",
    "esc": "Escape",
    "ins": "Insert",
}


@dataclass(frozen=True)
class Chord:
    modifiers: frozenset[str]
    key: str

    def __str__(self) -> str:
        return "+".join([*(name for name in MODIFIERS if name in self.modifiers), self.key])

    @property
    def keysym(self) -> str:
        """The key's name in XKB."""
        lower = len(self.key) == 1 or self.key == "Space"
        return self.key.lower() if lower else self.key.replace("ScrollLock", "Scroll_Lock")


def parse_chord(text: str) -> Chord:
    *modifiers, key = (_NAMES.get(part.strip().lower(), "") for part in text.split("+"))
    if key not in KEYS or not set(modifiers) <= set(MODIFIERS):
        raise DictationError(
            f"“{text[:40]}” cannot be a hotkey.",
            "Use Ctrl, Alt, Shift or Super with a letter, a digit, Space or Escape; or F1 to F20, "
            "Pause, ScrollLock, Insert or Menu.",
        )
    chord = Chord(frozenset(modifiers), key)
    writes = len(key) == 1 and chord.modifiers == {"Shift"}
    if writes or (key not in _SPARE_KEYS and not modifiers):
        raise DictationError(
            f"With {chord} as a hotkey, no other app would get that key.", "Add Ctrl, Alt or Super."
        )
    return chord


def check_keys(hotkey: str, cancel_key: str) -> None:
    """Either may be empty."""
    chords = [parse_chord(text) for text in (hotkey, cancel_key) if text]
    if len(set(chords)) < len(chords):
        raise DictationError("One key cannot both dictate and cancel.", "Change one of them.")

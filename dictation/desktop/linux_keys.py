"""Linux's two numbers for a key: its keysym says what it means, and its code where it is."""

from Xlib import XK

from dictation.chord import Chord

X11_OFFSET = 8
"""X11 and XKB add this to each code."""
MODIFIER_CODES = {"Ctrl": 29, "Alt": 56, "Shift": 42, "Super": 125}
MODIFIER_MASKS = {"Shift": 1, "Ctrl": 1 << 2, "Alt": 1 << 3, "Super": 1 << 6}

_US_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"}
_RUNS = {
    1: "Escape",
    14: "Backspace Tab",
    28: "Enter",
    57: "Space",
    59: "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10",
    70: "ScrollLock",
    87: "F11 F12",
    102: "Home Up PageUp Left Right End Down PageDown Insert Delete",
    119: "Pause",
    127: "Menu",
    183: "F13 F14 F15 F16 F17 F18 F19 F20",
}
US_CODES = (
    {key: code for first, row in _US_ROWS.items() for code, key in enumerate(row, first)}
    | {key: code for first, run in _RUNS.items() for code, key in enumerate(run.split(), first)}
    | {"Caps Lock": 58, "Right Alt": 100}
)
"""Where a US keyboard has each key. Apps go by this under a layout without Latin letters."""


def keysym_of(chord: Chord) -> int:
    """0 for a key that XKB does not have."""
    return ord(chord.keysym) if len(chord.key) == 1 else int(XK.string_to_keysym(chord.keysym))

"""The keys with which apps move the caret, format and use the clipboard on this system."""

import sys

from dictation.chord import Chord, parse_keystroke
from dictation.text.commands import Action


def _key(usual: str, on_macos: str = "") -> Chord:
    return parse_keystroke(on_macos if sys.platform == "darwin" and on_macos else usual)


STEPS = {
    ("character", "back"): _key("Left"),
    ("character", "forward"): _key("Right"),
    ("word", "back"): _key("Ctrl+Left", "Alt+Left"),
    ("word", "forward"): _key("Ctrl+Right", "Alt+Right"),
    ("line", "back"): _key("Up"),
    ("line", "forward"): _key("Down"),
    ("paragraph", "back"): _key("Ctrl+Up", "Alt+Up"),
    ("paragraph", "forward"): _key("Ctrl+Down", "Alt+Down"),
}
EDGES = {
    ("line", "back"): _key("Home", "Super+Left"),
    ("line", "forward"): _key("End", "Super+Right"),
    ("document", "back"): _key("Ctrl+Home", "Super+Up"),
    ("document", "forward"): _key("Ctrl+End", "Super+Down"),
}
SHORTCUTS = {
    Action.SELECT_ALL: _key("Primary+A"),
    Action.CUT: _key("Primary+X"),
    Action.COPY: _key("Primary+C"),
    Action.PASTE: _key("Primary+V"),
    Action.BOLD: _key("Primary+B"),
    Action.ITALIC: _key("Primary+I"),
    Action.UNDO: _key("Primary+Z"),
    Action.REDO: _key("Ctrl+Y" if sys.platform == "win32" else "Primary+Shift+Z"),
}
IN_TERMINALS = {
    Action.COPY: _key("Ctrl+Shift+C", "Super+C"),
    Action.PASTE: _key("Ctrl+Shift+V", "Super+V"),
}
"""There the usual ones would stop or suspend a program."""

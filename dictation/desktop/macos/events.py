"""What the other parts know of events."""

from typing import Any

from dictation.chord import FUNCTION_KEYS

OURS = 0xD1C7  # marks the events that we post
PERMISSION = (
    "Allow it in System Settings › Privacy & Security › Accessibility, then start again. If it is "
    "on already, that is for an earlier version: remove it from the list, and add it again."
)


# Key codes are places on a US keyboard. These are the first 51, in order.
_PLACES = "ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM.  `"
_FUNCTION_CODES = "122 120 99 118 96 97 98 100 101 109 103 111 105 107 113 106 64 79 80 90"
TYPING_KEYS = {key: code for code, key in enumerate(_PLACES) if key != " "}
NAMED_KEYS = (
    dict(zip(FUNCTION_KEYS, map(int, _FUNCTION_CODES.split()), strict=True))
    | {"Enter": 36, "Tab": 48, "Space": 49, "Backspace": 51, "Escape": 53}
    | {"Home": 115, "PageUp": 116, "Delete": 117, "End": 119, "PageDown": 121}
    | {"Left": 123, "Right": 124, "Down": 125, "Up": 126}
)


def held_modifiers(quartz: Any, flags: int) -> frozenset[str]:
    return frozenset(name for name, mask in modifier_masks(quartz).items() if flags & mask)


def modifier_masks(quartz: Any) -> dict[str, int]:
    return {
        "Shift": quartz.kCGEventFlagMaskShift,
        "Ctrl": quartz.kCGEventFlagMaskControl,
        "Alt": quartz.kCGEventFlagMaskAlternate,
        "Super": quartz.kCGEventFlagMaskCommand,
    }


def front_process(quartz: Any) -> tuple[int, str]:
    """The id and name of the app that gets the keys. Quartz passes on AppKit's names."""
    app = quartz.NSWorkspace.sharedWorkspace().frontmostApplication()
    return (int(app.processIdentifier()), str(app.localizedName() or "")) if app else (0, "")

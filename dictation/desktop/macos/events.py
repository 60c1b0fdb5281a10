"""What the other parts know of events."""

from typing import Any

OURS = 0xD1C7  # marks the events that we post
PERMISSION = (
    "Allow it in System Settings › Privacy & Security › Accessibility, then start again. If it is "
    "on already, that is for an earlier version: remove it from the list, and add it again."
)


def held_modifiers(quartz: Any, flags: int) -> frozenset[str]:
    masks = {
        "Shift": quartz.kCGEventFlagMaskShift,
        "Ctrl": quartz.kCGEventFlagMaskControl,
        "Alt": quartz.kCGEventFlagMaskAlternate,
        "Super": quartz.kCGEventFlagMaskCommand,
    }
    return frozenset(name for name, mask in masks.items() if flags & mask)

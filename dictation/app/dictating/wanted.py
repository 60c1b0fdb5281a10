"""Whether the user wants to dictate, and how each command and key changes that.

Listening begins as the hotkey goes down, before it is known to be a tap, a hold or a shortcut.
"""

from enum import Enum, auto

from dictation.chord import is_lone_modifier
from dictation.desktop.protocols import KeyAction, KeyEvent
from dictation.storage.settings import HOLD, HOLD_OR_TAP, Settings

# Too short to say a word in.
LONGEST_TAP_S = 0.4


class Wanted(Enum):
    NOTHING = auto()
    UNCONFIRMED = auto()
    """A hotkey such as Ctrl alone is down, and may be the start of a shortcut. Nothing shows."""
    WHILE_HELD = auto()
    HANDS_FREE = auto()
    UNTIL_RELEASE = auto()
    """It was hands-free, and the hotkey is down to end that."""


class Signal(Enum):
    START = auto()
    STOP = auto()
    KEY_DOWN = auto()
    """In a mode in which a tap switches listening on and off."""
    HOLD_DOWN = auto()
    """In the mode in which the key must be held."""
    MODIFIER_DOWN = auto()
    SHORTCUT = auto()
    """Another key went down while the modifier was."""
    NO_SHORTCUT = auto()
    """No other key went down for a while."""
    TAP = auto()
    RELEASE = auto()


_KEY_IS_DOWN = {
    Signal.SHORTCUT: Wanted.NOTHING,
    Signal.TAP: Wanted.HANDS_FREE,
    Signal.RELEASE: Wanted.NOTHING,
    Signal.STOP: Wanted.NOTHING,
    # The desktop has lost the release.
    Signal.KEY_DOWN: Wanted.NOTHING,
    Signal.MODIFIER_DOWN: Wanted.UNTIL_RELEASE,
}
TRANSITIONS: dict[Wanted, dict[Signal, Wanted]] = {
    Wanted.NOTHING: {
        Signal.START: Wanted.HANDS_FREE,
        Signal.KEY_DOWN: Wanted.WHILE_HELD,
        Signal.HOLD_DOWN: Wanted.WHILE_HELD,
        Signal.MODIFIER_DOWN: Wanted.UNCONFIRMED,
    },
    Wanted.UNCONFIRMED: _KEY_IS_DOWN | {Signal.NO_SHORTCUT: Wanted.WHILE_HELD},
    Wanted.WHILE_HELD: _KEY_IS_DOWN,
    Wanted.HANDS_FREE: {
        Signal.STOP: Wanted.NOTHING,
        Signal.KEY_DOWN: Wanted.NOTHING,
        Signal.HOLD_DOWN: Wanted.UNTIL_RELEASE,
        Signal.MODIFIER_DOWN: Wanted.UNTIL_RELEASE,
    },
    Wanted.UNTIL_RELEASE: {
        Signal.SHORTCUT: Wanted.HANDS_FREE,
        Signal.TAP: Wanted.NOTHING,
        Signal.RELEASE: Wanted.NOTHING,
        Signal.STOP: Wanted.NOTHING,
        Signal.KEY_DOWN: Wanted.NOTHING,
    },
}
"""Any other signal changes nothing."""


def signal_of(event: KeyEvent, settings: Settings) -> Signal:
    """What an event of the hotkey means in the present mode."""
    if event.action is KeyAction.DOWN:
        if is_lone_modifier(settings.hotkey):
            return Signal.MODIFIER_DOWN
        return Signal.HOLD_DOWN if settings.mode == HOLD else Signal.KEY_DOWN
    if event.action is not KeyAction.UP:
        return Signal.SHORTCUT
    is_long = settings.mode == HOLD_OR_TAP and event.held_s > LONGEST_TAP_S
    return Signal.RELEASE if settings.mode == HOLD or is_long else Signal.TAP

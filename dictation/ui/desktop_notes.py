"""What the window says where the desktop has the last word on keys and typing."""

from dictation.app.state import State
from dictation.ui.widgets import on_wayland

ALLOW_TYPING = "Allow typing…"
WHY_CONSENT = (
    "To type into other apps, Dictation needs your desktop's permission. The desktop calls it "
    "remote control or remote interaction, but nothing leaves this computer."
)


def bound_key_note(state: State) -> str:
    """Empty if the key that works is the one in our settings."""
    if not on_wayland() or state.hotkey == state.settings.hotkey:
        return ""
    if state.hotkey:
        return f"Your desktop uses {state.hotkey} instead."
    return "Your desktop has not given Dictation this key."

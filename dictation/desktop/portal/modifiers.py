"""Guesses whether the hotkey's modifiers are still down, which would spoil a paste.

Only the app with the focus is told of keys. But the release is reported as the first key goes
up, and the desktop tells anyone when there is input. So the next input is the others going up.
"""

import threading
import time
from contextlib import suppress

from dictation.desktop.portal import gnome
from dictation.desktop.portal.bus import Portal
from dictation.desktop.wayland import activity
from dictation.errors import DictationError

# Keys that go up at the very same time give no further input.
_LONGEST_S = 3.0
_BETWEEN_FINGERS_S = 0.15


class Modifiers:
    def __init__(self) -> None:
        self._waiter: threading.Thread | None = None

    @property
    def held(self) -> bool:
        return self._waiter is not None and self._waiter.is_alive()

    def note_release(self, portal: Portal) -> None:
        waiter = threading.Thread(target=_wait, args=(portal,), daemon=True)
        waiter.start()
        self._waiter = waiter


def _wait(portal: Portal) -> None:
    try:
        gnome.wait_for_input(portal, _LONGEST_S)
    except DictationError:
        with suppress(DictationError):
            activity.wait_for_input(_LONGEST_S)
    time.sleep(_BETWEEN_FINGERS_S)

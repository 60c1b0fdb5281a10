"""Guesses whether the hotkey's modifiers are still down, which would turn our keys into shortcuts.

Only the app with the focus is told of keys. But the release is reported as the first key goes
up, and the desktop tells anyone when there is input. So the next inputs are the others going up.
"""

import math
import threading
import time
from contextlib import closing, suppress

from dictation.desktop.portal import gnome
from dictation.desktop.portal.bus import Portal
from dictation.desktop.wayland.activity import IdleWatch
from dictation.errors import DictationError

# Keys that go up at the very same time give no further input.
_LONGEST_S = 3.0
_BETWEEN_FINGERS_S = 0.15


class Modifiers:
    def __init__(self) -> None:
        self._probably_up_at = self._surely_up_at = 0.0

    @property
    def held(self) -> bool:
        """False soon after the next key has gone up. At worst, a paste then fails."""
        return time.monotonic() < self._probably_up_at

    def wait_until_all_are_up(self) -> None:
        """Before letters are typed, any of which could be a harmful shortcut."""
        while time.monotonic() < self._surely_up_at:
            time.sleep(0.01)

    def note_missed_release(self) -> None:
        self._surely_up_at = time.monotonic() + _LONGEST_S

    def note_release(self, portal: Portal, count: int) -> None:
        """Of a hotkey with `count` modifiers."""
        self._surely_up_at, self._probably_up_at = time.monotonic() + _LONGEST_S, math.inf
        threading.Thread(target=self._watch, args=(portal, count), daemon=True).start()

    def _watch(self, portal: Portal, count: int) -> None:
        try:
            gnome.wait_for_input(portal, _LONGEST_S)
        except DictationError:
            with suppress(DictationError), closing(IdleWatch()) as watch:
                watch.wait_for_inputs(1, _LONGEST_S)
                self._probably_up_at = time.monotonic() + _BETWEEN_FINGERS_S
                if watch.wait_for_inputs(count, self._surely_up_at - time.monotonic()):
                    self._surely_up_at = time.monotonic() + _BETWEEN_FINGERS_S
        finally:
            self._probably_up_at = min(self._probably_up_at, time.monotonic() + _BETWEEN_FINGERS_S)

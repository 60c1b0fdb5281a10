"""The window in front of which the desktop opens its dialogs."""

import threading

_OPENING_S = 30.0


class ParentWindow:
    def __init__(self) -> None:
        self._handle = ""
        self._is_known = threading.Event()

    def set(self, handle: str) -> None:
        """As the portals write it; empty while no window shows."""
        self._handle = handle
        self._is_known.set()

    def get(self) -> str:
        """At the start this waits for the window, which would otherwise cover the dialog."""
        self._is_known.wait(_OPENING_S)
        return self._handle

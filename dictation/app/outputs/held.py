"""Text that could not be typed. It waits until the user inserts or discards it."""

import threading

from dictation.app.work_thread import Work
from dictation.text.spacing import join


class HeldText:
    """Any thread may use it."""

    def __init__(self, on_change: Work) -> None:
        self.text = ""
        self.is_recorded = True
        """Whether the history has all of it."""
        self._on_change = on_change
        self._lock = threading.Lock()

    def add(self, text: str, *, is_recorded: bool) -> None:
        with self._lock:
            self.text = join([self.text, text])
            self.is_recorded &= is_recorded
        self._on_change()

    def remove(self, start: str | None = None) -> None:
        """All of it, or only what it started with: more may have come since."""
        with self._lock:
            self.text = "" if start is None else self.text.removeprefix(start).lstrip(" ")
            self.is_recorded |= not self.text
        self._on_change()

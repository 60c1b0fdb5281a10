"""Turns the portal's reports into one press and one release for each hold of a key.

GNOME reports no release if a modifier goes up before the key. But it repeats the press for as
long as all are down, so the end of the repeats stands for the release.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from dictation.desktop.protocols import OnKey
from dictation.desktop.wayland.key_repeat import KeyRepeat

_LATE_S = 0.25
_IN_FLIGHT_S = 0.15


@dataclass
class _Hold:
    seen_at: float
    repeats: int = 0
    ended: threading.Event = field(default_factory=threading.Event)


class HeldKeys:
    def __init__(self, on_key: OnKey, catch_up: Callable[[], None]) -> None:
        """`catch_up` waits until a busy desktop has passed on all the keys that it has had."""
        self._on_key = on_key
        self._catch_up = catch_up
        self._lock = threading.Lock()
        self._holds: dict[str, _Hold] = {}
        self._deaf_until = 0.0

    def __bool__(self) -> bool:
        return bool(self._holds)

    def press(self, name: str, repeat: Callable[[], KeyRepeat | None]) -> None:
        """`repeat` says how this key's presses will be repeated, if its release may be missed."""
        now = time.monotonic()
        with self._lock:
            if hold := self._holds.get(name):
                hold.seen_at, hold.repeats = now, hold.repeats + 1
            elif now >= self._deaf_until:
                hold = self._holds[name] = _Hold(now)
                self._on_key(name, True)
                threading.Thread(target=self._watch, args=(name, hold, repeat), daemon=True).start()

    def release(self, name: str) -> None:
        with self._lock:
            self._end(name)

    def release_all(self) -> None:
        """For a release that was seen some other way. A last repeat may still be on its way."""
        with self._lock:
            for name in list(self._holds):
                self._deaf_until = time.monotonic() + _IN_FLIGHT_S
                self._end(name)

    def _end(self, name: str) -> None:
        if hold := self._holds.pop(name, None):
            hold.ended.set()
            self._on_key(name, False)

    def _watch(self, name: str, hold: _Hold, find_repeat: Callable[[], KeyRepeat | None]) -> None:
        if (repeat := find_repeat()) is None:
            return

        def left_s() -> float:
            gap_s = repeat.interval_s if hold.repeats else repeat.delay_s
            return hold.seen_at + gap_s + _LATE_S - time.monotonic()

        while not hold.ended.wait(min(left_s(), _LATE_S)):
            if left_s() <= 0:
                self._catch_up()
                with self._lock:
                    if left_s() <= 0 and not hold.ended.is_set():
                        self._end(name)

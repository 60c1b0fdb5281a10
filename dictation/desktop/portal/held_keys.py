"""Turns the portal's reports into one press and one release for each hold of a key.

GNOME reports no release if a modifier goes up before the key. But it repeats the press for as
long as all are down, so the end of the repeats stands for the release. The repeats
pass through the input method, where they can be held up, so that is asked first.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from dictation.chord import WAS_TAP
from dictation.desktop.protocols import OnKey
from dictation.desktop.wayland.seat import KeyRepeat

_LATE_S = 0.15
_GRACE_S = 0.1
# A repeat can arrive this long after the release, and on a busy machine still later.
_IN_FLIGHT_S, _STRAY_S = 0.3, 2.0
_LONGEST_TAP_S = 0.6
# By the desktop's clock. No finger presses a chord again so soon.
_LONGEST_REPEAT_MS = 150


@dataclass
class _Hold:
    seen_at: float
    may_be_stray: bool
    is_repeated: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class HeldKeys:
    """`repeat_of` says how a key's presses are repeated, if its release may be missed.

    `catch_up` waits until a busy desktop has passed on all the keys that it has had.
    """

    def __init__(
        self,
        on_key: OnKey,
        repeat_of: Callable[[str], KeyRepeat | None],
        catch_up: Callable[[], None],
    ) -> None:
        self.is_seen_down: Callable[[], bool] = lambda: False
        """Whether something that will call `release_all` sees the modifiers still down."""
        self._on_key = on_key
        self._repeat_of = repeat_of
        self._catch_up = catch_up
        self._lock = threading.Lock()
        self._holds: dict[str, _Hold] = {}
        self._forced_up_at = -math.inf
        self._pressed_at_ms: dict[str, int] = {}
        self._forced_up: set[str] = set()
        self._never_repeated: set[str] = set()
        """Keys whose last hold was ended for want of a first repeat."""
        self._unwatched: set[str] = set()
        """Those of them that turned out to be still down."""

    def __bool__(self) -> bool:
        return bool(self._holds)

    def press(self, name: str, at_ms: int = 0) -> None:
        """`at_ms` is when the desktop had it, which may be long before we hear of it."""
        now = time.monotonic()
        with self._lock:
            gap_ms, self._pressed_at_ms[name] = at_ms - self._pressed_at_ms.get(name, at_ms), at_ms
            if name in self._forced_up and at_ms and 0 <= gap_ms <= _LONGEST_REPEAT_MS:
                return
            self._never_repeated.discard(name)
            if hold := self._holds.get(name):
                hold.seen_at, hold.is_repeated = now, True
                self._unwatched.discard(name)
            elif (since_s := now - self._forced_up_at) >= _IN_FLIGHT_S:
                hold = self._holds[name] = _Hold(now, may_be_stray=since_s < _STRAY_S)
                self._forced_up.discard(name)
                self._on_key(name, True)
                if name not in self._unwatched:
                    threading.Thread(target=self._watch, args=(name, hold), daemon=True).start()

    def release(self, name: str) -> None:
        with self._lock:
            self._unwatched |= self._never_repeated & {name}
            self._end(name)

    def release_all(self) -> None:
        """For a release that was seen some other way."""
        with self._lock:
            for name in list(self._holds):
                self._forced_up_at = time.monotonic()
                self._forced_up.add(name)
                self._end(name)

    def _end(self, name: str) -> None:
        if hold := self._holds.pop(name, None):
            hold.ended.set()
            self._on_key(name, False)

    def _watch(self, name: str, hold: _Hold) -> None:
        if (repeat := self._repeat_of(name)) is None:
            return

        def left_s() -> float:
            gap_s = repeat.interval_s if hold.is_repeated else repeat.delay_s
            return hold.seen_at + gap_s + _LATE_S - time.monotonic()

        while not hold.ended.wait(min(left_s(), _LATE_S)):
            if left_s() > 0:
                continue
            if self.is_seen_down():
                hold.seen_at = time.monotonic()
                continue
            self._wait_for_late_keys()
            with self._lock:
                if left_s() > 0 or hold.ended.is_set():
                    continue
                if not hold.is_repeated:
                    self._never_repeated.add(name)
                    if repeat.delay_s <= _LONGEST_TAP_S and not hold.may_be_stray:
                        self._on_key(WAS_TAP, True)
                self._end(name)

    def _wait_for_late_keys(self) -> None:
        """Keys also pass through the input method. A slow answer means that it may be slow too."""
        began_at = time.monotonic()
        self._catch_up()
        time.sleep(max(_GRACE_S, 4 * (time.monotonic() - began_at)))
        self._catch_up()

"""Turns the portal's reports into one press and one release for each hold of a key.

GNOME reports no release if a modifier goes up before the key. But it repeats the press for as
long as all are down, so the end of the repeats stands for the release. The repeats
pass through the input method, where they can be held up, so that is asked first.

Plasma repeats the press too, but gives no times.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from dictation.desktop.protocols import KeyAction, KeyEvent, OnKey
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
    began_at: float
    began_at_ms: int
    """By the desktop's clock; 0 if it gives none."""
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
        self._longest_repeat_delay_s = 0.0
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
                if not hold.is_repeated:
                    delay_s = now - hold.began_at
                    self._longest_repeat_delay_s = max(self._longest_repeat_delay_s, delay_s)
                hold.seen_at, hold.is_repeated = now, True
                self._unwatched.discard(name)
            elif (since_s := now - self._forced_up_at) >= _IN_FLIGHT_S:
                hold = self._holds[name] = _Hold(now, at_ms, now, may_be_stray=since_s < _STRAY_S)
                self._forced_up.discard(name)
                self._on_key(KeyEvent(name, KeyAction.DOWN))
                if name not in self._unwatched:
                    threading.Thread(target=self._watch, args=(name, hold), daemon=True).start()

    def release(self, name: str, at_ms: int = 0) -> None:
        with self._lock:
            self._unwatched |= self._never_repeated & {name}
            if hold := self._holds.get(name):
                self._end(name, self._held_s(hold, at_ms))

    def release_all(self) -> None:
        """For a release that was seen some other way."""
        with self._lock:
            for name, hold in list(self._holds.items()):
                self._forced_up_at = time.monotonic()
                self._forced_up.add(name)
                self._end(name, math.inf if hold.is_repeated else time.monotonic() - hold.began_at)

    def _held_s(self, hold: _Hold, until_ms: int) -> float:
        if hold.began_at_ms and until_ms:
            return (until_ms - hold.began_at_ms) % 2**32 / 1000
        if hold.is_repeated:
            return math.inf
        as_heard_s = time.monotonic() - hold.began_at
        # So long a hold would have been repeated, so it is we who heard of the release late.
        return 0.0 if 0 < self._longest_repeat_delay_s < as_heard_s - _LATE_S else as_heard_s

    def _end(self, name: str, held_s: float) -> None:
        self._holds.pop(name).ended.set()
        self._on_key(KeyEvent(name, KeyAction.UP, held_s))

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
                is_brief = not hold.is_repeated and repeat.delay_s <= _LONGEST_TAP_S
                self._end(name, 0.0 if is_brief and not hold.may_be_stray else math.inf)

    def _wait_for_late_keys(self) -> None:
        """Keys also pass through the input method. A slow answer means that it may be slow too."""
        began_at = time.monotonic()
        self._catch_up()
        time.sleep(max(_GRACE_S, 4 * (time.monotonic() - began_at)))
        self._catch_up()

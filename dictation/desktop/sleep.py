"""Notices the machine's sleep: from logind before it, and on every system from the clocks after."""

import ctypes
import sys
import threading
import time
from contextlib import suppress
from typing import Any

_SHORTEST_SLEEP_S = 1.0
# If the news of waking is lost, or the sleep never comes.
_LONGEST_NOTICE_S = 10.0
_MANAGER = "org.freedesktop.login1.Manager"


class SleepWatch:
    """Any thread may ask it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._count = 0
        self._slept_s = slept_s()
        self._due_until = 0.0
        self._closed = False
        self._bus: Any = None
        if sys.platform == "linux":
            threading.Thread(target=self._hear_logind, name="sleep", daemon=True).start()

    @property
    def count(self) -> int:
        with self._lock:
            if (so_far_s := slept_s()) - self._slept_s > _SHORTEST_SLEEP_S:
                self._slept_s, self._count = so_far_s, self._count + 1
            return self._count

    @property
    def is_due(self) -> bool:
        return time.monotonic() < self._due_until

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._bus:
                self._bus.interrupt()

    def _hear_logind(self) -> None:
        from jeepney import HeaderFields, MatchRule, message_bus
        from jeepney.io.threading import open_dbus_connection

        rule = MatchRule(
            type="signal",
            sender="org.freedesktop.login1",
            interface=_MANAGER,
            member="PrepareForSleep",
        )
        # Without a system bus, or once it is gone, the clocks still tell.
        with suppress(Exception), open_dbus_connection("SYSTEM") as bus:
            try:
                self._bus = bus
                bus.send(message_bus.AddMatch(rule))
                while not self._closed:
                    message = bus.receive()
                    fields = message.header.fields
                    # Anyone may send us a signal, but only logind's broadcast fits the rule.
                    is_broadcast = HeaderFields.destination not in fields
                    if is_broadcast and fields.get(HeaderFields.interface) == _MANAGER:
                        self._note(is_going=message.body[0])
            finally:
                with self._lock:
                    self._bus = None

    def _note(self, is_going: bool) -> None:
        with self._lock:
            self._due_until = time.monotonic() + _LONGEST_NOTICE_S * is_going
            self._count += is_going


def slept_s() -> float:
    """Since the machine started: a clock that runs on in its sleep, less one that does not."""
    if sys.platform == "win32":
        kernel, awake = ctypes.windll.kernel32, ctypes.c_uint64()
        kernel.GetTickCount64.restype = ctypes.c_uint64
        kernel.QueryUnbiasedInterruptTime(ctypes.byref(awake))
        return float(kernel.GetTickCount64() / 1e3 - awake.value / 1e7)
    if sys.platform == "darwin":
        running, stopping = time.CLOCK_MONOTONIC_RAW, time.CLOCK_UPTIME_RAW
    else:
        running, stopping = time.CLOCK_BOOTTIME, time.CLOCK_MONOTONIC
    # In this order, a thread that is held up in between sees less sleep, and never more.
    return time.clock_gettime(running) - time.clock_gettime(stopping)

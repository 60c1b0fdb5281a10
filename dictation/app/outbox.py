"""Keeps reports until there is a front end, so that the model can load while that starts."""

import threading
from collections.abc import Callable

from dictation.app.state import Report


class Outbox:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._early: list[Report] = []
        self._deliver: Callable[[Report], None] = self._early.append

    def put(self, report: Report) -> None:
        with self._lock:
            self._deliver(report)

    def connect(self, deliver: Callable[[Report], None]) -> None:
        with self._lock:
            self._deliver = deliver
            while self._early:
                deliver(self._early.pop(0))

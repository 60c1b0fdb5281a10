"""A microphone that is kept open, so that not even the first sound after the key is lost."""

import queue
import threading
from collections import deque
from collections.abc import Generator

from dictation.audio.microphone import Microphone, until_stopped
from dictation.transcript import SAMPLE_RATE, Floats

# People begin to speak as the key goes down, not after.
_KEPT = round(0.3 * SAMPLE_RATE)


class Standby:
    """Until someone listens, sound goes no further than a third of a second of memory."""

    can_wait = False
    may_be_silent = False

    def __init__(self, name: str | None) -> None:
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._recent: deque[Floats] = deque()
        self._listener: queue.SimpleQueue[Floats] | None = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(name,), name="standby", daemon=True)
        self._thread.start()

    @property
    def is_open(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def blocks(self, stop: threading.Event) -> Generator[Floats, None, None]:
        captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        with self._lock:
            while self._recent:
                captured.put(self._recent.popleft())
            self._listener = captured
        try:
            yield from until_stopped(captured, stop, self._check)
        finally:
            self._listener = None

    def _check(self, _silent_s: float) -> None:
        if self._error:
            raise self._error

    def _run(self, name: str | None) -> None:
        try:
            for block in Microphone(name).blocks(self._closing):
                with self._lock:
                    if listener := self._listener:
                        listener.put(block)
                        continue
                    self._recent.append(block)
                    while sum(map(len, self._recent)) - len(self._recent[0]) >= _KEPT:
                        self._recent.popleft()
        except Exception as error:
            self._error = error

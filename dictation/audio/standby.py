"""A microphone that is kept open, so that not even the first sound after the key is lost."""

import queue
import threading
from collections import deque
from functools import partial

from dictation.audio.capture import take_from, until_stopped
from dictation.audio.microphone import Microphone
from dictation.audio.sources import Blocks, Outage
from dictation.transcript import SAMPLE_RATE, Floats

# People begin to speak as the key goes down, not after.
_KEPT = round(0.3 * SAMPLE_RATE)


class Standby:
    """Until someone listens, sound goes no further than a third of a second of memory."""

    can_wait = False
    may_be_silent = False

    def __init__(self, name: str | None) -> None:
        self._microphone = Microphone(name)
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._recent: deque[Floats] = deque()
        self._listener: queue.SimpleQueue[Floats] | None = None
        self._open()

    @property
    def is_open(self) -> bool:
        return self._error is None

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def blocks(self, stop: threading.Event) -> Blocks:
        captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        with self._lock:
            if self._error:
                self._open()
            while self._recent:
                captured.put(self._recent.popleft())
            self._listener = captured
        told = None
        try:
            for block in until_stopped(partial(take_from, captured), stop):
                if block is not None:
                    yield block
                elif self._error:
                    raise self._error
                elif (outage := self._outage) and outage is not told:
                    yield (told := outage)
        finally:
            with self._lock:
                if self._listener is captured:  # the next may have begun already
                    self._listener = None

    def _open(self) -> None:
        self._recent.clear()
        self._error: Exception | None = None
        self._outage: Outage | None = None
        self._thread = threading.Thread(target=self._run, name="standby", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            for block in self._microphone.blocks(self._closing):
                with self._lock:
                    self._pass_on(block)
        except Exception as error:
            self._error = error

    def _pass_on(self, block: Floats | Outage) -> None:
        if isinstance(block, Outage):
            self._outage = block
            return
        self._outage = None
        if self._listener:
            self._listener.put(block)
            return
        self._recent.append(block)
        while sum(map(len, self._recent)) - len(self._recent[0]) >= _KEPT:
            self._recent.popleft()

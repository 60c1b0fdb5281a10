"""What the recogniser's thread does next: finals first, then at most one guess."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

from dictation.audio.utterance import Utterance
from dictation.runtime import Interrupt

# After a partial, rest for this share of its cost, to leave the machine to its user.
_REST_SHARE = 0.3


class Kind(Enum):
    PARTIAL = auto()
    PREPARE = auto()
    """The speaker has paused, so this will probably be the final."""
    FINAL = auto()


@dataclass(frozen=True)
class Job:
    kind: Kind
    utterance: Utterance
    interrupt: Interrupt = field(default_factory=Interrupt)


class Agenda:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._finals: deque[Job] = deque()
        self._guess: Job | None = None
        self._running: Job | None = None
        self._running_since = 0.0
        self._closed = False

    def add(self, kind: Kind, utterance: Utterance) -> None:
        job = Job(kind, utterance)
        with self._changed:
            if kind is Kind.FINAL:
                self._finals.append(job)
            self._guess = None if kind is Kind.FINAL else job
            if self._running and _outdates(job, self._running):
                self._running.interrupt.trigger()
            self._changed.notify_all()

    def close(self) -> None:
        """No more is coming. The finals are still handed out."""
        with self._changed:
            self._closed = True
            self._guess = None
            self._changed.notify_all()

    def wait_for_room(self, finals: int, timeout_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: len(self._finals) < finals, timeout_s)

    def take(self) -> Job | None:
        """Wait for the next job; None when all is done."""
        with self._changed:
            last, self._running = self._running, None
            if last and last.kind is Kind.PARTIAL:
                rest_s = _REST_SHARE * (time.monotonic() - self._running_since)
                self._changed.wait_for(self._is_urgent, rest_s)
            self._changed.wait_for(lambda: self._is_urgent() or self._guess)
            if self._finals:
                self._running = self._finals.popleft()
            else:
                self._running, self._guess = self._guess, None
            self._running_since = time.monotonic()
            self._changed.notify_all()
            return self._running

    def _is_urgent(self) -> bool:
        pausing = self._guess is not None and self._guess.kind is Kind.PREPARE
        return bool(self._finals) or self._closed or pausing


def _outdates(new: Job, running: Job) -> bool:
    if running.kind is Kind.PARTIAL:
        return new.kind is not Kind.PARTIAL
    return running.kind is Kind.PREPARE and new.utterance.end != running.utterance.end

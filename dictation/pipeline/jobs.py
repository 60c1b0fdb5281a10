"""What the recogniser's thread does next: finals and gaps in order, then the newest partial."""

import math
import threading
import time
from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from dictation.audio.utterance import Utterance
from dictation.pipeline.notices import Notice, Trouble, over
from dictation.pipeline.receiver import Spool
from dictation.runtime import Interrupt

# After a partial, rest for this share of its cost, to leave the machine to its user.
_REST_SHARE = 0.3
_MOST_STALE_S = 0.5


class Kind(Enum):
    PARTIAL = auto()
    PREPARE = auto()
    """The speaker has paused, so this will probably be the final."""
    FINAL = auto()


@dataclass(frozen=True, eq=False)
class Route:
    """Where one utterance goes, and where its sound is kept until then."""

    target: Any
    spool: Spool


@dataclass(frozen=True)
class Job:
    kind: Kind
    utterance: Utterance
    """Without its audio, if that is in the spool."""
    end: int
    route: Route
    due_at: float
    """On the monotonic clock."""
    interrupt: Interrupt = field(default_factory=Interrupt)


@dataclass(frozen=True)
class Gap:
    trouble: Trouble
    text: str
    start: int
    end: int

    def notice(self) -> Notice:
        return over(self.trouble, self.text, self.start, self.end)


class JobQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[Job | Gap] = deque()
        self._unfinished: Job | None = None
        """The newest job for the utterance that is still being spoken."""
        self._running: Job | None = None
        self._running_since = 0.0
        self._trying_since = 0.0
        """The start of the first job after the last one that ran to its end."""
        self._taken_since = math.inf
        """Time spent loading the model, before any job is taken, is no lag."""
        self._opened = self._closed = False

    @property
    def lag_s(self) -> float:
        """How long the oldest final that is not done has been due."""
        with self._changed:
            jobs = (job for job in (self._running, *self._waiting) if isinstance(job, Job))
            oldest = next((job for job in jobs if job.kind is Kind.FINAL), None)
        if oldest is None:
            return 0.0
        return max(0.0, time.monotonic() - max(oldest.due_at, self._taken_since))

    @property
    def samples_in_memory(self) -> int:
        with self._changed:
            return sum(len(job.utterance.audio) for job in self._waiting if isinstance(job, Job))

    def open(self) -> None:
        """The input is open, so jobs may come."""
        with self._changed:
            self._opened = True
            self._changed.notify_all()

    def wait_until_open(self) -> bool:
        """False if it was closed without ever being open."""
        with self._changed:
            self._changed.wait_for(lambda: self._opened or self._closed)
            return self._opened

    def add(
        self,
        kind: Kind,
        utterance: Utterance,
        route: Route,
        *,
        not_before: float = 0.0,
        spooled: bool = False,
    ) -> None:
        """It is due at once, or at `not_before`. If it is `spooled`, its audio is let go."""
        held = replace(utterance, audio=utterance.audio[:0].copy()) if spooled else utterance
        job = Job(kind, held, utterance.end, route, max(time.monotonic(), not_before))
        with self._changed:
            if kind is Kind.FINAL:
                self._waiting.append(job)
            self._unfinished = None if kind is Kind.FINAL else job
            if self._running and self._outdates(job, self._running):
                self._running.interrupt.trigger()
            self._changed.notify_all()

    def add_gap(self, gap: Gap) -> None:
        """It joins one of its kind that comes right before it."""
        with self._changed:
            last = self._waiting[-1] if self._waiting else None
            if isinstance(last, Gap) and last.text == gap.text:
                self._waiting[-1] = replace(last, end=gap.end)
            else:
                self._waiting.append(gap)
            self._unfinished = None
            self._changed.notify_all()

    def skip_finals(self) -> list[Job]:
        """Take out those that are waiting."""
        with self._changed:
            skipped = [job for job in self._waiting if isinstance(job, Job)]
            self._waiting = deque(gap for gap in self._waiting if isinstance(gap, Gap))
            return skipped

    def close(self) -> None:
        """No more is coming. The finals are still handed out."""
        with self._changed:
            self._closed = True
            self._unfinished = None
            self._changed.notify_all()

    def wait_for_room(self, finals: int, timeout_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: len(self._waiting) < finals, timeout_s)

    def take(self) -> Job | Gap | None:
        """Wait for what is next; None when all is done."""
        with self._changed:
            self._taken_since = min(self._taken_since, time.monotonic())
            last, self._running = self._running, None
            if last and last.kind is Kind.PARTIAL:
                rest_s = _REST_SHARE * (time.monotonic() - self._running_since)
                self._changed.wait_for(self._is_urgent, rest_s)
            self._changed.wait_for(lambda: self._is_urgent() or self._unfinished)
            taken: Job | Gap | None
            if self._waiting:
                taken = self._waiting.popleft()
            else:
                taken, self._unfinished = self._unfinished, None
            self._running = taken if isinstance(taken, Job) else None
            self._running_since = time.monotonic()
            if not (last and last.interrupt.is_triggered):
                self._trying_since = self._running_since
            self._changed.notify_all()
            return taken

    def _is_urgent(self) -> bool:
        pausing = self._unfinished is not None and self._unfinished.kind is Kind.PREPARE
        return bool(self._waiting) or self._closed or pausing

    def _outdates(self, new: Job, running: Job) -> bool:
        if running.kind is Kind.FINAL or new.kind is Kind.PARTIAL:
            return False
        if new.utterance.start == running.utterance.start and new.utterance.is_heard_by(
            running.end
        ):
            return False
        # Rests come every second or so, and a slow model must still get to show some words.
        return new.kind is Kind.FINAL or time.monotonic() - self._trying_since < _MOST_STALE_S

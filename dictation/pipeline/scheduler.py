"""Owns a loaded model, and gives it to one piece of work at a time."""

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import TypeVar

from dictation.engines.protocols import Engine
from dictation.errors import CancelledError
from dictation.runtime import Interrupt

T = TypeVar("T")


class Priority(IntEnum):
    DICTATION = auto()
    CAPTIONS = auto()
    FILES = auto()


@dataclass(frozen=True, order=True)
class _Turn:
    priority: Priority
    number: int
    interrupt: Interrupt = field(compare=False)


class Scheduler:
    """The only way to the engine, since DirectML fails if two threads run a graph at once.

    What the model can do stays known while its engine is unloaded.
    """

    def __init__(
        self, engine: Engine, name: str = "", load_again: Callable[[], Engine] | None = None
    ) -> None:
        self.name = name
        self.capabilities = engine.capabilities
        self.tokens = engine.tokens
        self.accelerator = engine.accelerator
        self.last_used_at = time.monotonic()
        self._engine: Engine | None = engine
        self._load_again = load_again or (lambda: engine)
        self._changed = threading.Condition()
        self._numbers = itertools.count()
        self._waiting: list[_Turn] = []
        self._running: _Turn | None = None

    @property
    def is_loaded(self) -> bool:
        return self._engine is not None

    def unload(self) -> None:
        """The next piece of work loads it again."""
        self._engine = None

    def run(self, work: Callable[[Engine], T], priority: Priority, *, is_urgent: bool = True) -> T:
        """Do `work` on the caller's thread, once it is first in line.

        More important work interrupts it, and it is then begun again, so it must change nothing
        before its last graph has run. Work that is not urgent interrupts only files.
        """
        turn = _Turn(priority, next(self._numbers), Interrupt.current() or Interrupt())
        while True:
            self._wait_for(turn, is_urgent)
            try:
                engine = self._engine = self._engine or self._load_again()
                with turn.interrupt.watching():
                    result = work(engine)
                self.accelerator = engine.accelerator
                return result
            except CancelledError:
                if not turn.interrupt.is_paused:
                    raise
            finally:
                with self._changed:
                    turn.interrupt.resume()
                    self._running, self.last_used_at = None, time.monotonic()
                    self._changed.notify_all()

    def _wait_for(self, turn: _Turn, is_urgent: bool) -> None:
        with self._changed:
            self._waiting.append(turn)
            running = self._running
            is_first = running and turn.priority < running.priority
            if running and is_first and (is_urgent or running.priority is Priority.FILES):
                running.interrupt.pause()
            try:
                self._changed.wait_for(lambda: not self._running and min(self._waiting) is turn)
            finally:
                self._waiting.remove(turn)
            self._running = turn

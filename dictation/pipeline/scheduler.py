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
    is_beside: bool = field(compare=False)

    def may_run_with(self, other: "_Turn") -> bool:
        return self.priority is other.priority and self.is_beside != other.is_beside


class Scheduler:
    """The only way to the engine, so that the most important work has the processor to itself.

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
        self._running: list[_Turn] = []
        self._loading = threading.Lock()

    @property
    def is_loaded(self) -> bool:
        return self._engine is not None

    def unload(self) -> None:
        """The next piece of work loads it again."""
        self._engine = None

    def run(
        self,
        work: Callable[[Engine], T],
        priority: Priority,
        *,
        is_urgent: bool = True,
        is_beside: bool = False,
    ) -> T:
        """Do `work` on the caller's thread, once it is first in line.

        More important work interrupts it, and it is then begun again, so it must change nothing
        before its last graph has run. Work that is not urgent interrupts only files. Work that
        `is_beside` runs at the same time as other work of its priority.
        """
        turn = _Turn(priority, next(self._numbers), Interrupt.current() or Interrupt(), is_beside)
        while True:
            self._wait_for(turn, is_urgent)
            try:
                with self._loading:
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
                    self._running.remove(turn)
                    self.last_used_at = time.monotonic()
                    self._changed.notify_all()

    def _wait_for(self, turn: _Turn, is_urgent: bool) -> None:
        def is_free() -> bool:
            before = (each for each in self._waiting if each < turn)
            return all(map(turn.may_run_with, [*self._running, *before]))

        with self._changed:
            self._waiting.append(turn)
            for running in self._running:
                is_first = turn.priority < running.priority
                if is_first and (is_urgent or running.priority is Priority.FILES):
                    running.interrupt.pause()
            try:
                self._changed.wait_for(is_free)
            finally:
                self._waiting.remove(turn)
            self._running.append(turn)

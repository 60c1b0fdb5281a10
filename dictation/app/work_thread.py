"""A thread that does what it is handed, one piece after the other."""

import queue
import threading
import time
from collections.abc import Callable

from dictation.errors import CancelledError, DictationError, explained

Work = Callable[[], object]


class WorkThread:
    """Work that fails is reported, and the next goes on. `after_each` runs either way."""

    def __init__(
        self, name: str, on_error: Callable[[DictationError], None], *after_each: Work
    ) -> None:
        self._on_error = on_error
        self._after_each = after_each
        self._waiting: queue.SimpleQueue[Work | None] = queue.SimpleQueue()
        self._due_at: dict[Work, float] = {}
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def post(self, work: Work) -> None:
        self._waiting.put(work)

    def post_later(self, delay_s: float, work: Work) -> None:
        """Only the thread itself may call this. It replaces an earlier time for the same work."""
        self._due_at[work] = time.monotonic() + delay_s

    def catch_up(self, timeout_s: float) -> None:
        """Wait until what has been posted so far is done."""
        done = threading.Event()
        self.post(done.set)
        done.wait(timeout_s)

    def close(self, timeout_s: float) -> None:
        """What has been posted is still done."""
        self._waiting.put(None)
        self._thread.join(timeout_s)

    def _run(self) -> None:
        while work := self._next():
            for step in (work, *self._after_each):
                try:
                    step()
                except CancelledError:
                    pass
                except Exception as error:
                    self._on_error(explained(error))
            del work, step  # they may hold a model that is to be freed

    def _next(self) -> Work | None:
        if not self._due_at:
            return self._waiting.get()
        first = min(self._due_at, key=self._due_at.__getitem__)
        try:
            return self._waiting.get(timeout=max(0, self._due_at[first] - time.monotonic()))
        except queue.Empty:
            del self._due_at[first]
            return first

"""What the ways of recording have in common."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from dictation.transcript import Floats

_POLL_S = 0.02
# Sound that was spoken before the key may still be in the system's buffers.
_IN_FLIGHT_S = 0.1


class Capture(Protocol):
    """An open stream, in the device's own format. Failures are OSError."""

    rate: int

    def take(self, timeout_s: float) -> Floats | None:
        """All that has come, as [frames, channels]; None if nothing does in time."""

    def is_muted(self) -> bool: ...

    def close(self) -> None: ...


def take_from(captured: queue.SimpleQueue[Floats], timeout_s: float) -> Floats | None:
    try:
        first = captured.get(timeout=timeout_s)
    except queue.Empty:
        return None
    return np.concatenate([first, *(captured.get() for _ in range(captured.qsize()))])


def until_stopped(
    take: Callable[[float], Floats | None], stop: threading.Event
) -> Iterator[Floats | None]:
    """What `take` gives, a little past the moment of `stop`."""
    while not stop.is_set():
        yield take(_POLL_S)
    ends_at = time.monotonic() + _IN_FLIGHT_S
    while (left_s := ends_at - time.monotonic()) > 0:
        yield take(min(left_s, _POLL_S))
    yield take(0)

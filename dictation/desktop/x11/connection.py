"""Connections to the X server."""

import os
import queue
import select
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from Xlib import X, Xatom, display, error

from dictation.errors import DictationError, reason

T = TypeVar("T")

Event = Any
Window = Any


class Connection:
    """For one thread at a time. It has a hidden window, to own and receive selections."""

    def __init__(self) -> None:
        with explained():
            self.display = display.Display()
        # Other programs' windows can vanish at any moment, and requests about them then fail.
        self.display.set_error_handler(lambda *_: None)
        self.root = self.display.screen().root
        self.window = self.root.create_window(
            0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask
        )
        self._put_aside: list[Event] = []

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def client_of(self, window: int) -> int:
        """Windows of one program differ only in their low bits."""
        return window & ~int(self.display.display.info.resource_id_mask)

    def is_down(self, *keycodes: int) -> bool:
        """Whether any of them is."""
        keys = self.display.query_keymap()
        return any(keys[code // 8] >> code % 8 & 1 for code in keycodes)

    def events(self) -> Iterator[Event]:
        """Those that have come."""
        while self._put_aside or self.display.pending_events():
            yield self._put_aside.pop(0) if self._put_aside else self.display.next_event()

    def upcoming(self) -> list[Event]:
        """All that the server has sent so far. They are still to come from `events`."""
        self.display.sync()
        while self.display.pending_events():
            self._put_aside.append(self.display.next_event())
        return self._put_aside

    def wait_for(self, wanted: Callable[[Event], bool], timeout_s: float) -> Event | None:
        """Other events are kept for `events`."""
        deadline = time.monotonic() + timeout_s
        self.display.flush()
        while True:
            while self.display.pending_events():
                if wanted(event := self.display.next_event()):
                    return event
                self._put_aside.append(event)
            if not select.select([self.display], [], [], max(0, deadline - time.monotonic()))[0]:
                return None

    def now(self) -> int:
        """The server's time, which it tells only in events."""
        clock = self.atom("DICTATION_CLOCK")
        self.window.change_property(clock, Xatom.STRING, 8, b"")
        event = self.wait_for(lambda e: e.type == X.PropertyNotify and e.atom == clock, 5)
        return int(event.time) if event else X.CurrentTime


class EventLoop:
    """Gives a connection a thread, which sleeps until the server or `call` has something."""

    def __init__(self, connection: Connection, on_event: Callable[[Event], None]) -> None:
        self._connection = connection
        self._on_event = on_event
        self._calls: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._calls = queue.SimpleQueue()
        self._woken, self._wake = os.pipe()
        self._thread = threading.Thread(target=self._run, name="x11", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], T]) -> T:
        result: Future[T] = Future()
        self._calls.put((work, result))
        os.write(self._wake, b".")
        with explained():
            return result.result(timeout=10)

    def close(self) -> None:
        self._calls.put(None)
        os.write(self._wake, b".")
        self._thread.join(2)
        os.close(self._wake)

    def _run(self) -> None:
        try:
            while self._serve():
                pass
            self._connection.display.close()
        except error.ConnectionClosedError:
            pass  # the desktop is gone, and `call` says so
        finally:
            os.close(self._woken)

    def _serve(self) -> bool:
        server = self._connection.display
        for event in self._connection.events():
            self._on_event(event)
        server.flush()
        # Flushing also reads, so the socket may be empty although events are waiting.
        patience_s = 0 if server.pending_events() else None
        if self._woken not in select.select([server, self._woken], [], [], patience_s)[0]:
            return True
        os.read(self._woken, 1)
        if (call := self._calls.get()) is None:
            return False
        work, result = call
        try:
            result.set_result(work())
        except Exception as failure:
            result.set_exception(failure)
        return True


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (error.DisplayError, error.ConnectionClosedError, error.XError, OSError) as failure:
        raise DictationError(
            f"The X server does not answer as it should ({reason(failure)}).",
            "Check that DISPLAY names your desktop, then start Dictation again.",
        ) from failure

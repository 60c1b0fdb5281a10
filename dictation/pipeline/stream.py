"""A live session as an iterator, for callers without an event loop."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress

from dictation.audio.sources import Source
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.session import Session

_POLL_S = 0.02
# A reader that is further behind holds up the model, and so counts as overload.
_MOST_UNREAD = 1000


def live_events(
    source: Source,
    recognizer: Recognizer,
    vad: str,
    pause_s: float,
    stop: threading.Event | None = None,
) -> Iterator[Event]:
    """If the input fails, its error is raised after the last final."""
    reports: queue.Queue[Event | Exception | None] = queue.Queue(_MOST_UNREAD)
    is_unwanted = threading.Event()

    def report(what: Event | Exception | None) -> None:
        while not is_unwanted.is_set():
            with suppress(queue.Full):
                reports.put(what, timeout=10 * _POLL_S)
                break

    session = Session(source, recognizer, on_event=report, on_end=report, vad=vad, pause_s=pause_s)
    recognizer.warm_up()
    session.recognise(recognizer)
    session.listen()
    try:
        while True:
            if stop and stop.is_set():
                session.stop()
            try:
                event = reports.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if event is None:
                return
            if isinstance(event, Exception):
                raise event
            yield event
    finally:
        is_unwanted.set()
        session.abandon()
        session.wait()

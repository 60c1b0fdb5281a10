"""A live session as an iterator, for callers without an event loop."""

import queue
import threading
from collections.abc import Iterator

from dictation.audio.sources import Source
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.session import Session

_POLL_S = 0.02


def live_events(
    source: Source,
    recognizer: Recognizer,
    vad: str,
    pause_s: float,
    stop: threading.Event | None = None,
) -> Iterator[Event]:
    """If the input fails, its error is raised after the last final."""
    reports: queue.SimpleQueue[Event | Exception | None] = queue.SimpleQueue()
    session = Session(
        source, recognizer, on_event=reports.put, on_end=reports.put, vad=vad, pause_s=pause_s
    )
    recognizer.warm_up()
    session.start()
    try:
        while True:
            if stop and stop.is_set():
                session.stop()
            try:
                report = reports.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if report is None:
                return
            if isinstance(report, Exception):
                raise report
            yield report
    finally:
        session.stop()
        session.wait()

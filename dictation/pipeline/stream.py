"""A live session as an iterator, for callers without an event loop."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress

from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.notices import Notice
from dictation.pipeline.receiver import NoSpool, Recipient
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.session import Session, live_segmenter
from dictation.transcript import Segment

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
    events = _EventQueue(recognizer, live_segmenter(recognizer.engine.capabilities, vad, pause_s))
    session = Session(source, events)
    recognizer.warm_up()
    recognizer.reset()
    session.start()
    try:
        while True:
            if stop and stop.is_set():
                session.stop()
            try:
                event = events.unread.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if event is None:
                return
            if isinstance(event, Exception):
                raise event
            yield event
    finally:
        events.is_wanted = False
        session.abandon()
        session.wait()


class _EventQueue:
    """The session's receiver, and the recipient of all its utterances."""

    def __init__(self, recognizer: Recognizer, segmenter: Segmenter) -> None:
        self.unread: queue.Queue[Event | Exception | None] = queue.Queue(_MOST_UNREAD)
        self.is_wanted = True
        self.spool = NoSpool()
        self._recognizer = recognizer
        self._segmenter = segmenter

    def segmenter(self) -> Segmenter:
        return self._segmenter

    def recognizer(self) -> Recognizer:
        return self._recognizer

    def prepare(self) -> None:
        pass

    def level(self, rms: float) -> None:
        pass

    def input_opened(self, *, again: bool) -> None:
        if not again:
            self._put(Event(type="listening"))

    def speech_began(self, *, was_cut: bool) -> Recipient:
        return self

    def partial(self, event: Event) -> None:
        self._put(event)

    def read_ahead(self, utterance: Utterance) -> None:
        pass

    def final(self, utterance: Utterance, segment: Segment) -> None:
        self._put(event_of(segment))

    def finished(self) -> None:
        pass

    def notice(self, notice: Notice) -> None:
        self._put(notice)

    def ended(self, error: Exception | None) -> None:
        self._put(error)

    def _put(self, what: Event | Exception | None) -> None:
        while self.is_wanted:
            with suppress(queue.Full):
                self.unread.put(what, timeout=10 * _POLL_S)
                break

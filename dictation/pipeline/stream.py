"""A live session as an iterator, for callers without an event loop."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.notices import Notice
from dictation.pipeline.options import Options
from dictation.pipeline.receiver import Receiver, Spool
from dictation.pipeline.recognizer import Final, warm_up
from dictation.pipeline.session import Session, live_segmenter
from dictation.speakers.tracker import Tracker

_POLL_S = 0.02
# A reader that is further behind holds up the model, and so counts as overload.
_MOST_UNREAD = 1000


def live_events(
    source: Source,
    options: Callable[[], Options],
    vad: str,
    pause_s: float,
    stop: threading.Event | None = None,
    *,
    speakers: bool = False,
) -> Iterator[Event]:
    """`options` is asked for each utterance. A failed input raises after the last final.

    With `speakers`, each word has its speaker.
    """
    first = options()
    events = _EventQueue(options, live_segmenter(first.model.capabilities, vad, pause_s))
    session = Session(source, events, speakers=Tracker() if speakers else None)
    first.model.run(lambda engine: warm_up(engine, first.languages), first.priority)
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


class _EventQueue(Receiver[None]):
    def __init__(self, options: Callable[[], Options], segmenter: Segmenter) -> None:
        self.unread: queue.Queue[Event | Exception | None] = queue.Queue(_MOST_UNREAD)
        self.is_wanted = True
        self._options = options
        self._segmenter = segmenter

    def segmenter(self) -> Segmenter:
        return self._segmenter

    def input_opened(self, *, again: bool) -> None:
        if not again:
            self._put(Event(type="listening"))

    def speech_began(self, *, was_cut: bool) -> tuple[None, Spool]:
        return None, Spool()

    def options_for(self, target: None) -> Options:
        return self._options()

    def partial(self, target: None, event: Event) -> None:
        self._put(event)

    def final(self, target: None, utterance: Utterance, final: Final | None) -> None:
        if final:
            self._put(event_of(final.segment))

    def notice(self, notice: Notice) -> None:
        self._put(notice)

    def ended(self, error: Exception | None) -> None:
        self._put(error)

    def _put(self, what: Event | Exception | None) -> None:
        while self.is_wanted:
            with suppress(queue.Full):
                self.unread.put(what, timeout=10 * _POLL_S)
                break

"""Live captions from the microphone, the system's sound, or both."""

import threading
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from dictation.app.captions.record import CaptionRecord
from dictation.app.context import Context
from dictation.app.spooling import DiskSpool
from dictation.app.state import Caption, CaptionHealth, Health
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting
from dictation.audio.system import system_audio
from dictation.engines.protocols import Engine
from dictation.errors import DictationError, explained
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import Session
from dictation.storage.settings import BOTH, SYSTEM, Settings

_MICROPHONE, _SYSTEM = "Mic", "System"
_SOURCES = {BOTH: [_MICROPHONE, _SYSTEM], SYSTEM: [_SYSTEM]}
_PROBLEMS = {
    Trouble.NO_SIGNAL: "The microphone is muted, or sends nothing.",
    Trouble.FELL_SILENT: "The microphone is muted, or sends nothing.",
    Trouble.NO_INPUT: "The sound source is muted or gone. Waiting for it.",
}
_TICK_S = 0.5
_RETRY_S = 2.0  # for a source that could not be opened in the first place
_QUIET_S = 3.0
_LAGGING_S = 4.0


@dataclass
class _Feed:
    name: str
    is_labelled: bool
    recognizer: Recognizer
    spool: DiskSpool | None = None
    session: Session | None = None
    opened_at: float = -_RETRY_S
    """Like every time here, in seconds since the captions began."""
    is_open: bool = False
    problem: str = ""


class Captioning:
    """It belongs to the controller's thread."""

    def __init__(self, context: Context) -> None:
        self.record = CaptionRecord()
        self.stopping = False
        self._context = context
        self._settings, self._post, self._report = context.settings, context.post, context.report
        self._began = time.monotonic()
        self._feeds: list[_Feed] = []
        self._closing: list[_Feed] = []
        """Those whose sources were replaced, and which still have speech to finish."""
        self._setup: object = None
        self._spoke_at = -_QUIET_S
        self._health: CaptionHealth | None = None
        self._ticking = False

    @property
    def recognizers(self) -> list[Recognizer]:
        return [feed.recognizer for feed in self._feeds]

    @property
    def sessions(self) -> list[Session]:
        return [feed.session for feed in self._closing + self._feeds if feed.session]

    def recognise(self) -> None:
        """Its recognisers are tuned."""
        for feed in () if self._closing else self._feeds:
            if feed.session:
                feed.session.recognise(feed.recognizer)

    def reconcile(self, engine: Engine | None) -> None:
        """Open, close and reopen the sources, as the model and the settings require."""
        settings = self._settings()
        setup = (engine, settings.caption_source, settings.microphone, settings.vad, settings.pause)
        if self.stopping or setup != self._setup:
            for session in self.sessions:
                session.stop()
            self._closing += self._feeds
            self._feeds, self._setup = [], None
        self._closing = [feed for feed in self._closing if feed.session]
        if self._closing and (oldest := self._closing[0]).session:
            oldest.session.recognise(oldest.recognizer)
        if self.stopping:
            return
        if engine and not self._feeds:
            names = _SOURCES.get(settings.caption_source, [_MICROPHONE])
            self._feeds = [
                _Feed(name, len(names) > 1, Recognizer(engine, Options(aligned=True)))
                for name in names
            ]
            self._setup = setup
        for feed in self._feeds:
            if feed.session is None and self._now() - feed.opened_at >= _RETRY_S:
                self._open(feed, settings)
        if (health := self._measure_health()) != self._health:
            self._health = health
            self._report(health)
        if not self._ticking:
            self._ticking = True
            timer = threading.Timer(
                _TICK_S, self._post, [partial(setattr, self, "_ticking", False)]
            )
            timer.daemon = True
            timer.start()

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _open(self, feed: _Feed, settings: Settings) -> None:
        feed.opened_at = self._now()
        feed.spool = DiskSpool(self._context.pending, self._post)
        try:
            source = (
                system_audio() if feed.name == _SYSTEM else Microphone(settings.microphone or None)
            )
            feed.session = Session(
                Reconnecting(source, self._context.sleeps),
                feed.recognizer,
                on_event=lambda event: self._post(
                    partial(self._on_event, feed, event, self._now())
                ),
                on_end=lambda error: self._post(partial(self._on_end, feed, error)),
                vad=settings.vad,
                pause_s=settings.pause,
                spool=feed.spool,
                stays_live=True,
            )
        except DictationError as error:
            self._on_end(feed, error)
        else:
            feed.session.listen()

    def _on_end(self, feed: _Feed, error: Exception | None) -> None:
        feed.session, feed.is_open = None, False
        if feed.spool:
            feed.spool.close(discard=False)
        if error:
            problem, is_news = explained(error), not feed.problem
            feed.problem = problem.cause
            if is_news:
                self._report(problem)

    def _on_event(self, feed: _Feed, event: Event, at: float) -> None:
        if event.type == "listening":
            feed.opened_at, feed.is_open, feed.problem = at, True, ""
        elif isinstance(event, Notice):
            self._on_notice(feed, event)
        else:
            self._spoke_at = at
            self._show(feed, event)

    def _on_notice(self, feed: _Feed, notice: Notice) -> None:
        if notice.trouble in _PROBLEMS:
            feed.problem = "" if notice.is_over else _PROBLEMS[notice.trouble]
        if notice.trouble is Trouble.MISSED:
            self._context.on_pending()
        self._report(notice)
        if notice.mark:
            self._show(feed, notice.mark)

    def _show(self, feed: _Feed, event: Event) -> None:
        caption = Caption(feed.name if feed.is_labelled else "", _later(event, feed.opened_at))
        try:
            self.record.add(caption, self._settings())
        finally:
            self._report(caption)

    def _measure_health(self) -> CaptionHealth:
        for feed in self._feeds:
            if feed.problem:
                return CaptionHealth(Health.DEAD, feed.problem)
        if not self._feeds or not all(feed.is_open for feed in self._feeds):
            return CaptionHealth(Health.STARTING, "Getting ready…")
        if (lag_s := max(session.lag_s for session in self.sessions)) > _LAGGING_S:
            return CaptionHealth(
                Health.LAGGING, f"{lag_s:.0f} s behind. A smaller model may keep up."
            )
        if self._now() - self._spoke_at > _QUIET_S:
            return CaptionHealth(Health.QUIET, "Quiet")
        return CaptionHealth(Health.LIVE, "Live")


def _later(event: Event, by_s: float) -> Event:
    def span(start: float, end: float) -> dict[str, Any]:
        return {"start": round(start + by_s, 3), "end": round(end + by_s, 3)}

    words = tuple(replace(word, **span(word.start, word.end)) for word in event.words)
    return replace(event, words=words, **span(event.start, event.end))

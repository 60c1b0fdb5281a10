"""Live captions from the microphone, the system's sound, or both. A failed source is retried."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from dictation.app.caption_record import CaptionRecord
from dictation.app.state import Caption, CaptionHealth, Health, Report
from dictation.audio.microphone import Microphone
from dictation.audio.sources import Source
from dictation.audio.system import system_audio
from dictation.engines.protocols import Engine
from dictation.errors import DictationError, explained
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import NO_SIGNAL, Session
from dictation.storage.settings import BOTH, SYSTEM, Settings

_MICROPHONE, _SYSTEM = "Mic", "System"
_TICK_S = 0.5
_RETRY_S = 2.0
_QUIET_S = 3.0
_LAGGING_S = 4.0


@dataclass
class _Feed:
    name: str
    recognizer: Recognizer
    session: Session | None = None
    opened_at: float = -_RETRY_S
    """Like every time here, in seconds since the captions began."""
    is_open: bool = False
    problem: str = ""


class Captioning:
    """It belongs to one thread, to which `post` hands work."""

    def __init__(
        self,
        settings: Callable[[], Settings],
        post: Callable[[Callable[[], None]], None],
        report: Callable[[Report], None],
    ) -> None:
        self.record = CaptionRecord()
        self.stopping = False
        self._settings = settings
        self._post = post
        self._report = report
        self._began = time.monotonic()
        self._feeds: list[_Feed] = []
        self._setup: object = None
        self._spoke_at = -_QUIET_S
        self._health: CaptionHealth | None = None
        self._ticking = False

    @property
    def recognizers(self) -> list[Recognizer]:
        return [feed.recognizer for feed in self._feeds]

    @property
    def sessions(self) -> list[Session]:
        return [feed.session for feed in self._feeds if feed.session]

    def reconcile(self, engine: Engine | None) -> None:
        """Open, close and reopen the sources, as the model and the settings require."""
        settings = self._settings()
        setup = (engine, settings.caption_source, settings.microphone, settings.vad, settings.pause)
        if self.stopping or setup != self._setup:
            for session in self.sessions:
                session.stop()
            if self.stopping or self.sessions:
                return
            names = {BOTH: [_MICROPHONE, _SYSTEM], SYSTEM: [_SYSTEM]}.get(
                settings.caption_source, [_MICROPHONE]
            )
            self._feeds = (
                [_Feed(n, Recognizer(engine, Options(aligned=True))) for n in names]
                if engine
                else []
            )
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
        try:
            source: Source = (
                system_audio() if feed.name == _SYSTEM else Microphone(settings.microphone or None)
            )
            feed.session = Session(
                source,
                feed.recognizer,
                on_event=lambda event: self._post(
                    partial(self._on_event, feed, event, self._now())
                ),
                on_end=lambda error: self._post(partial(self._on_end, feed, error)),
                vad=settings.vad,
                pause_s=settings.pause,
            )
        except DictationError as error:
            self._on_end(feed, error)
        else:
            feed.session.start()

    def _on_end(self, feed: _Feed, error: Exception | None) -> None:
        feed.session, feed.is_open = None, False
        if error:
            problem, is_news = explained(error), not feed.problem
            feed.problem = problem.cause
            if is_news:
                self._report(problem)

    def _on_event(self, feed: _Feed, event: Event, at: float) -> None:
        if event.type == "listening":
            feed.opened_at, feed.is_open, feed.problem = at, True, ""
        elif event.type == "warning":
            if event.text != NO_SIGNAL:  # the health shows that
                self._report(event)
        else:
            self._spoke_at = at
            caption = Caption(
                feed.name if len(self._feeds) > 1 else "", _later(event, feed.opened_at)
            )
            try:
                self.record.add(caption, self._settings())
            finally:
                self._report(caption)

    def _measure_health(self) -> CaptionHealth:
        for feed in self._feeds:
            if feed.problem:
                return CaptionHealth(Health.DEAD, feed.problem)
            if feed.session and feed.session.has_no_signal:
                return CaptionHealth(Health.DEAD, "The microphone is muted, or sends nothing.")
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

"""One source of captions: its session, and the output that its text goes to."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from dictation.app.captions.hearing import MarkingRecognizer, SoundWatch
from dictation.app.captions.obs_file import ObsFile
from dictation.app.captions.record import CaptionRecord
from dictation.app.captions.steadying import Steadier
from dictation.app.outputs.speech import Speech
from dictation.app.outputs.target import Position, Target
from dictation.app.recognizers import RecognizerCache
from dictation.app.services import Services
from dictation.app.spooling import DiskSpool, MemorySpool
from dictation.app.state import Caption
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting
from dictation.audio.segmenter import Segmenter
from dictation.audio.system import system_audio
from dictation.errors import DictationError, explained
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.receiver import Recipient
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import Session, live_segmenter
from dictation.text.edit import Edit
from dictation.text.polishing import polish_segment
from dictation.text.style import Style
from dictation.transcript import Segment

MICROPHONE, SYSTEM = "Mic", "System"
# A long pause gives time to think when dictating. Here it would hold back a phrase's last words.
_LONGEST_PAUSE_S = 1.0
_PROBLEMS = {
    Trouble.NO_SIGNAL: "The microphone is muted, or sends nothing.",
    Trouble.FELL_SILENT: "The microphone is muted, or sends nothing.",
    Trouble.NO_INPUT: "The sound source is muted or gone. Waiting for it.",
}


class CaptionOutput:
    """Captions are timed words and are never edited, so it takes the segment and not the edit."""

    is_ours = True

    def __init__(
        self, services: Services, record: CaptionRecord, obs_file: ObsFile, label: str
    ) -> None:
        self.opened_at = time.monotonic()
        self.spoke_at = float("-inf")
        self._services = services
        self._record = record
        self._obs_file = obs_file
        self._label = label
        self._steadier = Steadier()
        self._style_for: Callable[[str], Style] = lambda _: Style()

    def show(self, partial: Event) -> None:
        self.spoke_at = time.monotonic()
        self._caption(partial)

    def reach(self, target: Target) -> Position:
        self._style_for = target.style
        return Position(identity=object())

    def apply(self, edit: Edit, segment: Segment) -> None:
        style = self._style_for(segment.language)
        if polished := polish_segment(replace(segment, language=style.language), style.parts):
            self._caption(event_of(replace(polished, language=segment.language)))

    def _caption(self, event: Event) -> None:
        steady = self._steadier.steady(event)
        caption = Caption(self._label, _later(steady, self.opened_at - self._record.began_at))
        for write in (self._record.add, self._obs_file.show):
            try:
                write(caption, self._services.preferences.settings)
            except DictationError as error:
                self._services.report(error)
        self._services.report(caption)


class Feed:
    """Its session's `Receiver`. Its state is changed on the controller's thread."""

    def __init__(
        self, services: Services, output: CaptionOutput, source: str, earlier: list["Feed"]
    ) -> None:
        """Its speech is recognised once that of the `earlier` feeds has been."""
        self.output = output
        self.session: Session | None = None
        self.tried_at = float("-inf")
        self.is_open = False
        self.problem = ""
        self.sound = SoundWatch()
        self._services = services
        self._source = source
        self._earlier = [feed.session for feed in earlier if feed.session]
        self._spool = DiskSpool(services.pending, services.road.then)
        self._recognizers = RecognizerCache(
            services, lambda engine: MarkingRecognizer(engine, Options(aligned=True))
        )

    def open(self) -> None:
        services = self._services
        self.tried_at = time.monotonic()
        self._spool = DiskSpool(services.pending, services.road.then)
        name = services.preferences.settings.microphone or None
        try:
            source = system_audio() if self._source == SYSTEM else Microphone(name)
        except DictationError as error:
            self._show_end(error)
        else:
            self.session = Session(Reconnecting(source, services.sleeps), self, stays_live=True)
            self.session.start()

    # The rest is called on the session's threads.

    def segmenter(self) -> Segmenter:
        settings, model = self._services.preferences.settings, self._services.loader.model_in_use()
        return live_segmenter(
            model.capabilities, settings.vad, min(settings.pause, _LONGEST_PAUSE_S)
        )

    def input_opened(self, *, again: bool) -> None:
        if not again:
            self.output.opened_at = time.monotonic()
            self._services.control.post(self._show_open)

    def prepare(self) -> None:
        self._recognizers.prepare(self._target())

    def speech_began(self, *, was_cut: bool) -> Recipient:
        target = self._target()
        spool = MemorySpool(self._services.pending) if target.is_private else self._spool
        return Speech(target, self._services.road, spool, self._recognizer_for)

    def level(self, rms: float) -> None:
        self.sound.hear(rms, time.monotonic())

    def notice(self, notice: Notice) -> None:
        self._services.report(notice)
        self._services.control.post(partial(self._show_trouble, notice))
        if notice.mark:
            self._services.road.mark_gap(self._target(), notice.mark)

    def ended(self, error: Exception | None) -> None:
        self._recognizers.clear()
        road, control = self._services.road, self._services.control
        road.then(partial(self._spool.close, discard=False))
        road.then(partial(control.post, partial(self._show_end, error)))

    def _target(self) -> Target:
        target = self._services.target(self.output)
        settings = replace(target.settings, polish=target.settings.caption_polish)
        return replace(target, settings=settings, commands={}, is_recorded=False)

    def _recognizer_for(self, target: Target) -> Recognizer:
        while self._earlier:
            self._earlier.pop().wait()
        return self._recognizers.get(target)

    # These run on the controller's thread.

    def _show_open(self) -> None:
        self.is_open, self.problem = True, ""

    def _show_trouble(self, notice: Notice) -> None:
        if notice.trouble in _PROBLEMS:
            self.problem = "" if notice.is_over else _PROBLEMS[notice.trouble]

    def _show_end(self, error: Exception | None) -> None:
        self.session, self.is_open = None, False
        if error:
            problem, is_news = explained(error), not self.problem
            self.problem = problem.cause
            if is_news:
                self._services.report(problem)


def _later(event: Event, by_s: float) -> Event:
    def span(start: float, end: float) -> dict[str, Any]:
        return {"start": round(start + by_s, 3), "end": round(end + by_s, 3)}

    words = tuple(replace(word, **span(word.start, word.end)) for word in event.words)
    return replace(event, words=words, **span(event.start, event.end))

"""One source of captions: its session, and the way from its text to the readers."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from dictation.app.captions.echoes import SYSTEM
from dictation.app.captions.figures import Figures
from dictation.app.captions.hearing import SoundWatch, with_missed_speech_marked
from dictation.app.captions.meeting import Meeting
from dictation.app.captions.muting import MutedWhile
from dictation.app.captions.steadying import Steadier
from dictation.app.outputs.target import Target
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.spooling import DiskSpool
from dictation.app.state import Caption, Destination
from dictation.app.work_thread import WorkThread
from dictation.audio.echo import WithoutEcho
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.system import system_audio
from dictation.audio.utterance import Utterance
from dictation.errors import DictationError, explained
from dictation.pipeline.events import Event, event_of, with_words
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.options import Options
from dictation.pipeline.receiver import Receiver, Spool
from dictation.pipeline.recognizer import Final
from dictation.pipeline.scheduler import Priority
from dictation.pipeline.session import Session, live_segmenter
from dictation.speakers.tracker import Tracker
from dictation.text.style import Part
from dictation.transcript import SAMPLE_RATE, Floats

# A long pause gives time to think when dictating. Here it would hold back a phrase's last words.
_LONGEST_PAUSE_S = 1.0
_PROBLEMS = {
    Trouble.NO_SIGNAL: "The microphone is muted, or sends nothing.",
    Trouble.FELL_SILENT: "The microphone is muted, or sends nothing.",
    Trouble.NO_INPUT: "The sound source is muted or gone. Waiting for it.",
}


class Feed(Receiver[Target]):
    """Captions from one source. Its state is changed on the controller's thread."""

    def __init__(
        self,
        services: Services,
        source: str,
        *,
        label: str,
        began_at: float,
        thread: WorkThread,
        publish: Callable[[Caption], None],
        after: Session | None,
        meeting: Meeting | None,
    ) -> None:
        """`publish` is called on `thread`, with times that count from `began_at`."""
        self.session: Session | None = None
        self.tried_at = self.spoke_at = float("-inf")
        self.is_open = False
        self.problem = ""
        self.sound = SoundWatch()
        self._services = services
        self._source = source
        self._label = label
        self._began_at = self._opened_at = began_at
        self._thread = thread
        self._publish = publish
        self._after = after
        self._meeting = meeting
        self._steadier, self._figures = Steadier(), Figures()
        self._speakers = Tracker(services.voices.known, label)
        self._spool = DiskSpool(services.pending, thread.post)
        self._options = OptionsCache(services, Priority.CAPTIONS)

    def open(self) -> None:
        services = self._services
        self.tried_at = time.monotonic()
        self._spool = DiskSpool(services.pending, self._thread.post)
        try:
            source = self._input()
        except DictationError as error:
            self._show_end(error)
        else:
            lasting: Source = Reconnecting(source, services.sleeps)
            if self._source != SYSTEM:
                lasting = MutedWhile(lasting, services.dictating)
            speakers = self._speakers if services.preferences.settings.caption_speakers else None
            self.session = Session(
                lasting, self, after=self._after, stays_live=True, speakers=speakers
            )
            self.session.start()

    def _input(self) -> Source:
        if self._source == SYSTEM:
            return system_audio()
        microphone = Microphone(self._services.preferences.settings.microphone or None)
        if self._label:  # the speakers' sound has captions of its own
            with suppress(DictationError):
                return WithoutEcho(microphone, system_audio())
        return microphone

    # The rest is called on the session's threads.

    def segmenter(self) -> Segmenter:
        settings, model = self._services.preferences.settings, self._services.loader.model_in_use()
        return live_segmenter(
            model.capabilities, settings.vad, min(settings.pause, _LONGEST_PAUSE_S)
        )

    def input_opened(self, *, again: bool) -> None:
        if not again:
            self._opened_at = time.monotonic()
            self._services.control.post(self._show_open)

    def prepare(self) -> None:
        self._options.prepare(self._target())

    def heard(self, start: int, block: Floats) -> None:
        if self._meeting:
            offset = round((self._opened_at - self._began_at) * SAMPLE_RATE)
            self._meeting.hear(self._source, offset + start, block)

    def level(self, rms: float) -> None:
        self.sound.hear(rms, time.monotonic())

    def speech_began(self, *, was_cut: bool) -> tuple[Target, Spool]:
        target = self._target()
        return target, self._spool.unless(is_private=target.is_private)

    def options_for(self, target: Target) -> Options:
        return replace(self._options.get(target), wants_times=True, reads_across_pauses=False)

    def partial(self, target: Target, event: Event) -> None:
        self.spoke_at = time.monotonic()
        self._thread.post(lambda: self._show(event, target))

    def final(self, target: Target, utterance: Utterance, final: Final | None) -> None:
        heard = final.segment if final else None
        # A translation has its own order of words, and its own number of them.
        if not (heard and target.is_translated):
            heard = with_missed_speech_marked(heard, utterance)
        if marked := heard:
            self.spoke_at = time.monotonic()
            self._thread.post(lambda: self._show(event_of(marked), target))

    def notice(self, notice: Notice) -> None:
        self._services.report(notice)
        self._services.control.post(partial(self._show_trouble, notice))
        if self._meeting and notice.trouble is Trouble.MISSED:
            self._meeting.is_whole = False
        if notice.mark:
            self._thread.post(partial(self._publish_event, event_of(notice.mark)))

    def ended(self, error: Exception | None) -> None:
        self._options.clear()
        self._thread.post(partial(self._spool.close, discard=False))
        self._thread.post(partial(self._services.control.post, partial(self._show_end, error)))

    def _target(self) -> Target:
        target = self._services.outputs.target(Destination.TRANSCRIPT)
        settings = replace(target.settings, polish=target.settings.caption_polish)
        return replace(target, settings=settings, commands={})

    # These run on the captions' thread.

    def _show(self, event: Event, target: Target) -> None:
        finishing = Finishing(translated=target.is_translated, language=target.settings.language)
        steady = self._steadier.steady(finishing.event(event))
        figures = replace(finishing, polish=True, parts=frozenset({Part.WRITTEN_FORMS}))
        shown = self._figures.written(steady, figures.segment)
        if event.type == "final" and target.parts:
            polishing = replace(finishing, polish=True, parts=target.parts, judge=target.judge)
            shown = _polished(event, polishing)
        self._publish_event(shown)

    def _publish_event(self, event: Event) -> None:
        self._publish(Caption(self._label, _later(event, self._opened_at - self._began_at)))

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


def _polished(final: Event, finishing: Finishing) -> Event:
    """Polish each speaker's turn alone, so that one's "no" does not retract another's words."""
    turns = ((finishing.segment(turn), turn.speaker) for turn in final.turns())
    words = tuple(word for turn, who in turns if turn for word in turn.spoken_by(who).words)
    polished = replace(with_words(final, words), settled=len(words))
    return polished if words else replace(polished, type="partial")  # which withdraws the last


def _later(event: Event, by_s: float) -> Event:
    def span(start: float, end: float) -> dict[str, Any]:
        return {"start": round(start + by_s, 3), "end": round(end + by_s, 3)}

    words = tuple(replace(word, **span(word.start, word.end)) for word in event.words)
    return replace(event, words=words, **span(event.start, event.end))

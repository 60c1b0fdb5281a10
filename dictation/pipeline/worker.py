"""A session's second thread: runs the model. No failure of it ends the session."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from dictation.audio.utterance import Utterance
from dictation.errors import explained
from dictation.pipeline.events import Event
from dictation.pipeline.jobs import Gap, Job, JobQueue, Kind
from dictation.pipeline.overload import NO_PARTIALS_S, ONE_BEAM_S, missed
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.spool import Spool
from dictation.transcript import SAMPLE_RATE, Segment

_NOTHING_SHOWN = ("", 0)


class Worker:
    def __init__(
        self,
        recognizer: Recognizer,
        jobs: JobQueue,
        spool: Spool,
        on_event: Callable[[Event], None],
    ) -> None:
        self.recognizer = recognizer
        """Another thread may replace it. That counts from the next utterance."""
        self.may_begin = threading.Event()
        self.is_abandoned = False
        self._in_use: Recognizer | None = None
        self._jobs = jobs
        self._spool = spool
        self._on_event = on_event
        self._shown = _NOTHING_SHOWN
        self._guesses_from = 0.0

    def run(self) -> None:
        while job := self._jobs.take():
            self.may_begin.wait()
            if self.is_abandoned:
                continue
            if isinstance(job, Gap):
                self._withdraw(job.start, job.end)
                self._on_event(job.notice())
            elif job.kind is Kind.FINAL:
                self._finalise(job)
            elif time.monotonic() >= self._guesses_from:
                self._guess(job)

    def _current(self) -> Recognizer:
        recognizer = self._in_use
        if recognizer is None or (recognizer is not self.recognizer and not self._shown[0]):
            recognizer = self._in_use = self.recognizer
            recognizer.reset()
        return recognizer

    def _guess(self, job: Job) -> None:
        # If the model fails here, it is reported when the final fails too.
        with suppress(Exception), job.interrupt.watching():
            resting = job.kind is Kind.PREPARE
            segment, settled = self._current().partial(job.utterance, resting=resting)
            if segment and (segment.text, settled) != self._shown:
                self._shown = (segment.text, settled)
                self._on_event(_event(segment, settled))

    def _finalise(self, job: Job) -> None:
        utterance = job.utterance
        try:
            if not len(utterance.audio):
                utterance = replace(utterance, audio=self._spool.load(utterance.start))
            segment = self._read(utterance, hurried=time.monotonic() - job.due_at > ONE_BEAM_S)
        except Exception as error:
            is_kept = self._spool.keep(utterance.start, utterance.audio)
            self._withdraw(utterance.start, job.end)
            self._on_event(
                missed(str(explained(error)), is_kept, utterance.start, job.end).notice()
            )
            return
        if segment:
            self._shown = _NOTHING_SHOWN
            self._on_event(_event(segment, settled=None))
        else:
            self._withdraw(utterance.start, job.end)
        self._spool.done(utterance.start)
        if (lag_s := time.monotonic() - job.due_at) > NO_PARTIALS_S:
            self._guesses_from = time.monotonic() + min(lag_s, 2 * NO_PARTIALS_S)

    def _read(self, utterance: Utterance, *, hurried: bool) -> Segment | None:
        recognizer = self._current()
        recognizer.hurried = hurried
        try:
            with suppress(Exception):  # memory may be short for a moment only
                return recognizer.final(utterance)
            return recognizer.final(utterance)
        finally:
            recognizer.hurried = False

    def _withdraw(self, start: int, end: int) -> None:
        if self._shown[0]:
            self._on_event(Event(type="partial", start=start / SAMPLE_RATE, end=end / SAMPLE_RATE))
        self._shown = _NOTHING_SHOWN


def _event(segment: Segment, settled: int | None) -> Event:
    """A partial, or without `settled` a final."""
    return Event(
        type="final" if settled is None else "partial",
        text=segment.text,
        start=segment.start,
        end=segment.end,
        words=segment.words,
        language=segment.language,
        settled=len(segment.words) if settled is None else settled,
    )

"""A session's second thread: runs the model. No failure of it ends the session."""

import time
from contextlib import suppress
from dataclasses import replace

from dictation.audio.utterance import Utterance
from dictation.errors import CancelledError, explained
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.jobs import Gap, Job, JobQueue, Kind
from dictation.pipeline.notices import Trouble, begun
from dictation.pipeline.overload import NO_PARTIALS_S, ONE_BEAM_S, missed
from dictation.pipeline.receiver import Receiver, Recipient
from dictation.pipeline.recognizer import Recognizer
from dictation.transcript import SAMPLE_RATE, Segment


class Worker:
    def __init__(self, jobs: JobQueue, receiver: Receiver) -> None:
        self.is_abandoned = False
        self._jobs = jobs
        self._receiver = receiver
        self._in_use: tuple[Recipient, Recognizer] | None = None
        self._shown: tuple[Recipient, str, int] | None = None
        """The last partial, until a final replaces it."""
        self._partials_from = 0.0
        self._has_told_failure = False

    def run(self) -> None:
        # Loading a model holds up other threads, so the input is opened first.
        if self._jobs.wait_until_open():
            self._receiver.prepare()
        while job := self._jobs.take():
            if self.is_abandoned:
                continue
            if isinstance(job, Gap):
                self._withdraw(job.start, job.end)
                self._receiver.notice(job.notice())
            elif job.kind is Kind.FINAL:
                self._finalise(job)
                job.recipient.finished()
            elif time.monotonic() >= self._partials_from:
                self._read_unfinished(job)
        self._in_use = None  # the model may be unloaded while someone still holds the session

    def _recognizer_for(self, recipient: Recipient) -> Recognizer:
        """It is asked for once, so an utterance keeps its model, language and hotwords."""
        if self._in_use is None or self._in_use[0] is not recipient:
            self._in_use = (recipient, recipient.recognizer())
        return self._in_use[1]

    def _read_unfinished(self, job: Job) -> None:
        try:
            recognizer = self._recognizer_for(job.recipient)
            with job.interrupt.watching():
                segment, settled = recognizer.partial(
                    job.utterance, resting=job.kind is Kind.PREPARE
                )
        except CancelledError:
            return
        except Exception as error:
            if not self._has_told_failure:
                self._has_told_failure = True
                text = f"The live words cannot be shown. {explained(error)}"
                self._receiver.notice(begun(Trouble.NO_PARTIALS, text, job.end))
            return
        if segment and (shown := (job.recipient, segment.text, settled)) != self._shown:
            self._shown = shown
            job.recipient.partial(event_of(segment, settled))
        with job.interrupt.watching():
            job.recipient.read_ahead(job.utterance)

    def _finalise(self, job: Job) -> None:
        utterance, spool = job.utterance, job.recipient.spool
        try:
            if not len(utterance.audio):
                utterance = replace(utterance, audio=spool.load(utterance.start))
            segment = self._read(utterance, job)
        except Exception as error:
            if not self.is_abandoned:
                is_kept = spool.keep(utterance.start, utterance.audio)
                self._withdraw(utterance.start, job.end)
                gap = missed(str(explained(error)), is_kept, utterance.start, job.end)
                self._receiver.notice(gap.notice())
            return
        if (lag_s := self._jobs.lag_s) > NO_PARTIALS_S:
            self._partials_from = time.monotonic() + min(lag_s, 2 * NO_PARTIALS_S)
        if segment:
            self._shown = None
            job.recipient.final(utterance, segment)
        else:
            self._withdraw(utterance.start, job.end)
        spool.done(utterance.start)

    def _read(self, utterance: Utterance, job: Job) -> Segment | None:
        recognizer = self._recognizer_for(job.recipient)
        recognizer.hurried = self._jobs.lag_s > ONE_BEAM_S
        try:
            with suppress(Exception):  # memory may be short for a moment only
                return recognizer.final(utterance)
            return recognizer.final(utterance)
        finally:
            recognizer.hurried = False

    def _withdraw(self, start: int, end: int) -> None:
        if shown := self._shown:
            self._shown = None
            shown[0].partial(
                Event(type="partial", start=start / SAMPLE_RATE, end=end / SAMPLE_RATE)
            )

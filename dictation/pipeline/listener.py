"""A session's first thread: cuts the sound into work, and watches the input."""

import threading
import time
from contextlib import closing
from typing import Any

from dictation.audio.segmenter import LEAD_S
from dictation.audio.sources import Outage, Source
from dictation.audio.utterance import Utterance
from dictation.pipeline.jobs import Gap, JobQueue, Kind, Route
from dictation.pipeline.notices import Trouble, begun
from dictation.pipeline.overload import Backlog
from dictation.pipeline.receiver import Receiver
from dictation.pipeline.silence import SilenceWatch
from dictation.transcript import SAMPLE_RATE, Floats

_PARTIAL_EVERY = SAMPLE_RATE // 4
# An utterance begins with a lead of silence, which holds no word to show.
_LEAD = round(LEAD_S * SAMPLE_RATE)
_MOST_WAITING_FINALS = 4
# Between utterances, live sound is taken in batches: waking up costs more than the detector does.
_DOZE_S = 0.2
# A block that took longer to come may have been held up, and so lack the sound before the release.
_FRESH_S = 0.05


class Listener:
    def __init__(
        self, source: Source, jobs: JobQueue, receiver: Receiver[Any], *, stays_live: bool
    ) -> None:
        self._source = source
        self._segmenter = receiver.segmenter()
        self._jobs = jobs
        self._receiver = receiver
        self._route: Route | None = None
        """Of the unfinished utterance."""
        self._backlog = Backlog(
            jobs, receiver.notice, stays_live=stays_live, may_run_ahead=source.can_wait
        )
        self._silence = SilenceWatch(source)
        self._heard = 0
        self._heard_at = time.time()  # the monotonic clock may stand still in the machine's sleep
        self._is_out = False
        self._handed_in = _LEAD
        """The length of the unfinished utterance when it last became a job."""
        self._prepared_end = 0

    def run(self, stop: threading.Event) -> None:
        """Whatever ends the input, what was said until then is handed in."""
        try:
            with closing(self._source.blocks(stop)) as blocks:
                asked_at = time.monotonic()
                for index, block in enumerate(blocks):
                    is_last = stop.is_set() and time.monotonic() - asked_at < _FRESH_S
                    if index == 0:
                        self._receiver.input_opened(again=False)
                        self._jobs.open()
                    if isinstance(block, Outage):
                        self._begin_outage(block)
                    else:
                        self._hear(block)
                        # A microphone stays open a moment longer, which only a voice needs.
                        if is_last and len(block) and self._segmenter.ends_in_quiet:
                            self._hand_in(self._segmenter.flush())  # closing can take a while
                            return
                        self._pause(stop)
                    asked_at = time.monotonic()
        finally:
            self._hand_in(self._segmenter.flush())
            self._end_outage()

    def _begin_outage(self, outage: Outage) -> None:
        self._is_out = True
        self._hand_in(self._segmenter.flush())
        self._tell_silence_is_over()
        self._receiver.notice(begun(Trouble.NO_INPUT, outage.message, self._heard))
        self._receiver.level(0)

    def _end_outage(self) -> None:
        if self._is_out:
            start, self._is_out = self._heard, False
            self._heard += round(max(0, time.time() - self._heard_at) * SAMPLE_RATE)
            self._segmenter.resume_at(self._heard)
            self._tell_silence_is_over()
            self._jobs.add_gap(Gap(Trouble.NO_INPUT, "No sound came for {}.", start, self._heard))

    def _tell_silence_is_over(self) -> None:
        for notice in self._silence.interrupt(self._heard):
            self._receiver.notice(notice)

    def _hear(self, block: Floats) -> None:
        if self._is_out:
            self._end_outage()
            self._receiver.input_opened(again=True)
        if len(block):
            self._receiver.heard(self._heard, block)
            self._receiver.level(float(block.std()))
        for notice in self._silence.hear(block, self._heard):
            self._receiver.notice(notice)
        self._heard, self._heard_at = self._heard + len(block), time.time()
        self._hand_in(self._segmenter.push(block))
        if self._segmenter.open_samples:
            self._hand_in_unfinished(self._open_route())

    def _open_route(self) -> Route:
        self._route = self._route or Route(*self._receiver.speech_began(was_cut=False))
        return self._route

    def _hand_in(self, finished: list[Utterance]) -> None:
        if not finished:
            return
        self._handed_in = _LEAD
        addressed = []
        for utterance in finished:
            addressed.append((utterance, self._open_route()))
            self._route = None
        # The latest first: saving an utterance that was cut takes the rest off its end.
        if rest := self._segmenter.current():
            self._route = Route(*self._receiver.speech_began(was_cut=True))
            self._route.spool.save(rest.start, rest.audio)
        saved = [to.spool.save(each.start, each.audio) for each, to in reversed(addressed)]
        for utterance, route in addressed:
            self._backlog.add(utterance, route, saved.pop())

    def _hand_in_unfinished(self, route: Route) -> None:
        """A partial at steady steps while the voice goes on, and the final in each rest."""
        is_resting, length = self._segmenter.resting, self._segmenter.open_samples
        is_due = is_resting or length >= self._handed_in + _PARTIAL_EVERY
        current = self._segmenter.current() if is_due else None
        if current is None or current.is_heard_by(self._prepared_end):
            return
        self._handed_in = length
        if is_resting:
            self._prepared_end = current.end
        route.spool.save(current.start, current.audio)
        self._jobs.add(Kind.PREPARE if is_resting else Kind.PARTIAL, current, route)

    def _pause(self, stop: threading.Event) -> None:
        self._backlog.watch(self._heard)
        if self._source.can_wait:
            while not (stop.is_set() or self._jobs.wait_for_room(_MOST_WAITING_FINALS, 0.1)):
                self._backlog.watch(self._heard)
        elif not self._segmenter.open_samples:
            stop.wait(_DOZE_S)

"""Live recognition: one thread listens, and another runs the model."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dictation.audio.detectors import FrameSkippingDetector, make_detector
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.engines.protocols import Capabilities
from dictation.errors import CancelledError, DictationError, explained
from dictation.pipeline.events import Event, event_of
from dictation.pipeline.jobs import Gap, Job, JobQueue, Kind, Route
from dictation.pipeline.language import LanguageTracker
from dictation.pipeline.listener import Listener
from dictation.pipeline.notices import Trouble, begun
from dictation.pipeline.options import Options
from dictation.pipeline.overload import NO_PARTIALS_S, ONE_BEAM_S, missed
from dictation.pipeline.receiver import Receiver
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.speakers.tracker import Tracker
from dictation.transcript import SAMPLE_RATE

DEFAULT_PAUSE_S = 0.5
SHORTEST_PAUSE_S = 0.1
LONGEST_PAUSE_S = 10.0
_LONGEST_FOR_ANY_MODEL_S = 15.0

_log = logging.getLogger(__name__)


def live_segmenter(capabilities: Capabilities | None, vad: str, pause_s: float | None) -> Segmenter:
    """Without `pause_s`, only the model's limit on its length ends an utterance.

    `capabilities` is None while the model is being loaded.
    """
    if pause_s is not None and not SHORTEST_PAUSE_S <= pause_s <= LONGEST_PAUSE_S:
        raise DictationError(
            f"The pause is {pause_s:g} seconds.",
            f"Use {SHORTEST_PAUSE_S:g} to {LONGEST_PAUSE_S:g} seconds.",
        )
    detector = FrameSkippingDetector(make_detector(vad))
    longest_s = capabilities.longest_s if capabilities else _LONGEST_FOR_ANY_MODEL_S
    return Segmenter(detector, pause_s=pause_s or longest_s, longest_s=longest_s)


class Session:
    """One stretch of listening. No failure of the model ends it."""

    def __init__(
        self,
        source: Source,
        receiver: Receiver[Any],
        *,
        after: "Session | None" = None,
        languages: LanguageTracker | None = None,
        stays_live: bool = False,
        speakers: Tracker | None = None,
    ) -> None:
        """It listens at once, but recognises only `after` that other session has ended.

        One that `stays_live` skips speech when the model is far behind.
        """
        self._receiver = receiver
        self._after = after
        self._speakers = speakers
        self._recognizer = Recognizer(languages)
        self._jobs = JobQueue()
        self._stop = threading.Event()
        self._is_abandoned = False
        self._error: Exception | None = None
        self._in_use: tuple[Route, Options] | None = None
        self._shown: tuple[Route, object, int] | None = None
        """The last partial, until a final replaces it."""
        self._partials_from = 0.0
        self._has_told_failure = False
        self._listening = threading.Thread(
            target=self._listen, args=(source, stays_live), name="listener", daemon=True
        )
        self._working = threading.Thread(target=self._work, name="recogniser", daemon=True)

    @property
    def lag_s(self) -> float:
        """How far the model is behind the sound."""
        return self._jobs.lag_s

    def start(self) -> None:
        self._listening.start()
        self._working.start()

    def stop(self) -> None:
        """Like letting go of the key: what was said so far still becomes text."""
        self._stop.set()

    def abandon(self) -> None:
        """Stop, and recognise nothing more. What is in the spool stays there."""
        self._is_abandoned = True
        self.stop()

    def wait(self, timeout_s: float | None = None) -> None:
        self._working.join(timeout_s)

    def _listen(self, source: Source, stays_live: bool) -> None:
        try:
            Listener(source, self._jobs, self._receiver, stays_live=stays_live).run(self._stop)
        except Exception as error:
            self._error = error
        finally:
            self._jobs.close()

    def _work(self) -> None:
        if self._after:
            self._after.wait()
        try:
            # Loading a model holds up other threads, so the input is opened first.
            if self._jobs.wait_until_open():
                self._receiver.prepare()
            while job := self._jobs.take():
                if not self._is_abandoned:
                    self._do(job)
        except Exception as error:
            self._error = error
            self.stop()
        # The model may be unloaded while someone still has the session.
        self._after, self._in_use, self._recognizer = None, None, Recognizer()
        self._listening.join()
        self._receiver.ended(self._error)

    def _do(self, job: Job | Gap) -> None:
        if isinstance(job, Gap):
            self._withdraw(job.start, job.end)
            self._receiver.notice(job.notice())
        elif job.kind is Kind.FINAL:
            self._finalise(job)
            self._receiver.finished(job.route.target)
        elif time.monotonic() >= self._partials_from:
            self._read_unfinished(job)

    def _options_for(self, route: Route) -> Options:
        if self._in_use is None or self._in_use[0] is not route:
            self._in_use = (route, self._receiver.options_for(route.target))
        options, lag_s = self._in_use[1], self._jobs.lag_s
        if lag_s > NO_PARTIALS_S:
            options = replace(options, reads_across_pauses=False)
        return replace(options, beam_width=1) if lag_s > ONE_BEAM_S else options

    def _read_unfinished(self, job: Job) -> None:
        try:
            options = self._options_for(job.route)
            with job.interrupt.watching():
                segment, settled = self._recognizer.partial(
                    job.utterance, options, resting=job.kind is Kind.PREPARE
                )
            if segment and self._speakers:
                segment = self._speakers.labelled(segment, job.utterance, settled)
        except CancelledError:
            return
        except Exception as error:
            if not self._has_told_failure:
                self._has_told_failure = True
                text = f"The live words cannot be shown. {explained(error)}"
                self._receiver.notice(begun(Trouble.NO_PARTIALS, text, job.end))
            return
        said = segment and (segment.text, [word.speaker for word in segment.words])
        if segment and (shown := (job.route, said, settled)) != self._shown:
            self._shown = shown
            self._receiver.partial(job.route.target, event_of(segment, settled))
        with job.interrupt.watching(), suppress(Exception):  # it is tried again with the final
            self._recognizer.read_ahead(job.utterance, options)

    def _finalise(self, job: Job) -> None:
        utterance, spool = job.utterance, job.route.spool
        try:
            if not len(utterance.audio):
                utterance = replace(utterance, audio=spool.load(utterance.start))
            final = self._read(utterance, self._options_for(job.route))
            if final and self._speakers:
                final = replace(final, segment=self._speakers.labelled(final.segment, utterance))
        except Exception as error:
            if not self._is_abandoned:
                is_kept = spool.keep(utterance.start, utterance.audio)
                self._do(missed(str(explained(error)), is_kept, utterance.start, job.end))
            return
        if (lag_s := self._jobs.lag_s) > NO_PARTIALS_S:
            self._partials_from = time.monotonic() + min(lag_s, 2 * NO_PARTIALS_S)
        if not final:
            self._withdraw(utterance.start, job.end)
        _log.info(
            "Read %.1f s of sound as %d words, %.2f s after it was due",
            *(utterance.duration_s, len(final.segment.words) if final else 0, lag_s),
        )
        self._shown = None
        self._receiver.final(job.route.target, utterance, final)
        spool.done(utterance.start)

    def _read(self, utterance: Utterance, options: Options) -> Final | None:
        with suppress(Exception):  # memory may be short for a moment only
            return self._recognizer.final(utterance, options)
        return self._recognizer.final(utterance, options)

    def _withdraw(self, start: int, end: int) -> None:
        if shown := self._shown:
            self._shown = None
            nothing = Event(type="partial", start=start / SAMPLE_RATE, end=end / SAMPLE_RATE)
            self._receiver.partial(shown[0].target, nothing)

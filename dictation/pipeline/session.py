"""Live recognition: one thread listens, and another runs the model."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress

import numpy as np

from dictation.audio.detectors import Thrifty, make_detector
from dictation.audio.segmenter import LEAD_S, Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.errors import CancelledError, DictationError
from dictation.pipeline.agenda import Agenda, Job, Kind
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import EARLIEST_LIVE_CUT, Recognizer
from dictation.transcript import SAMPLE_RATE, Floats, Segment

DEFAULT_PAUSE_S = 0.5
SHORTEST_PAUSE_S = 0.1
LONGEST_PAUSE_S = 10.0
NO_SIGNAL = "The input is completely silent. Check that it is not muted or blocked."

_PARTIAL_EVERY = SAMPLE_RATE // 4
# An utterance begins with a lead of silence, which holds no word to show.
_NOT_GUESSED = (Kind.PARTIAL, round(LEAD_S * SAMPLE_RATE))
_NO_SIGNAL_AFTER = 2 * SAMPLE_RATE
_SIGNAL_LOST_AFTER = 5 * SAMPLE_RATE
_MOST_WAITING_FINALS = 4
# Between utterances, live sound is taken in batches: waking up costs more than the detector does.
_DOZE_S = 0.2


def live_segmenter(recognizer: Recognizer, vad: str, pause_s: float) -> Segmenter:
    longest_s = recognizer.engine.capabilities.longest_s
    return Segmenter(
        Thrifty(make_detector(vad)),
        pause_s=pause_s,
        longest_s=longest_s,
        earliest_cut=EARLIEST_LIVE_CUT,
    )


class Session:
    """One stretch of listening. The callbacks come from its threads; `on_end` comes last."""

    def __init__(
        self,
        source: Source,
        recognizer: Recognizer,
        *,
        on_event: Callable[[Event], None],
        on_end: Callable[[Exception | None], None],
        on_level: Callable[[float], None] | None = None,
        vad: str = "silero",
        pause_s: float = DEFAULT_PAUSE_S,
    ) -> None:
        if not SHORTEST_PAUSE_S <= pause_s <= LONGEST_PAUSE_S:
            raise DictationError(
                f"The pause is {pause_s:g} seconds.",
                f"Use {SHORTEST_PAUSE_S:g} to {LONGEST_PAUSE_S:g} seconds.",
            )
        self._source = source
        self._recognizer = recognizer
        self._on_event = on_event
        self._on_end = on_end
        self._on_level = on_level
        self._segmenter = live_segmenter(recognizer, vad, pause_s)
        self._agenda = Agenda()
        self._stop = threading.Event()
        self._error: Exception | None = None
        self._heard = 0
        self._signal_at = 0
        self._working_on: int | None = None
        self._guessed = _NOT_GUESSED
        self._shown = ("", 0)
        self._listener = threading.Thread(target=self._listen, name="listener", daemon=True)
        self._worker = threading.Thread(target=self._recognise, name="recogniser", daemon=True)

    @property
    def has_no_signal(self) -> bool:
        # Noise gates give perfect silence between sentences, so a later one must last longer.
        patience = _SIGNAL_LOST_AFTER if self._signal_at else _NO_SIGNAL_AFTER
        return not self._source.may_be_silent and self._heard - self._signal_at >= patience

    @property
    def lag_s(self) -> float:
        """How far the model is behind the sound."""
        end = self._working_on
        return 0.0 if end is None else (self._heard - end) / SAMPLE_RATE

    def start(self) -> None:
        self._recognizer.reset()
        self._listener.start()
        self._worker.start()

    def stop(self) -> None:
        """Like letting go of the key: what was said so far still becomes text."""
        self._stop.set()

    def wait(self, timeout_s: float | None = None) -> None:
        self._worker.join(timeout_s)

    def _listen(self) -> None:
        try:
            with closing(self._source.blocks(self._stop)) as blocks:
                for index, block in enumerate(blocks):
                    if index == 0:
                        self._on_event(Event(type="listening"))
                    self._watch_signal(block)
                    self._cut(block)
                    self._let_the_model_catch_up()
                    if not (self._source.can_wait or self._segmenter.open_samples):
                        self._stop.wait(_DOZE_S)
        except Exception as error:
            self._error = error
        finally:
            for utterance in self._segmenter.flush():
                self._agenda.add(Kind.FINAL, utterance)
            self._agenda.close()

    def _let_the_model_catch_up(self) -> None:
        while self._source.can_wait and not self._stop.is_set():
            if self._agenda.wait_for_room(_MOST_WAITING_FINALS, timeout_s=0.1):
                return

    def _watch_signal(self, block: Floats) -> None:
        if self._on_level and len(block):
            self._on_level(float(block.std()))
        had_signal = not self.has_no_signal
        self._heard += len(block)
        if np.any(block):
            self._signal_at = self._heard
        if had_signal and self.has_no_signal and not self._signal_at:
            self._on_event(Event(type="warning", text=NO_SIGNAL, end=self._heard / SAMPLE_RATE))

    def _cut(self, block: Floats) -> None:
        for utterance in self._segmenter.push(block):
            self._agenda.add(Kind.FINAL, utterance)
            self._guessed = _NOT_GUESSED
        kind = Kind.PREPARE if self._segmenter.resting else Kind.PARTIAL
        last_kind, last_length = self._guessed
        length = self._segmenter.open_samples
        is_due = kind is not last_kind or length >= last_length + _PARTIAL_EVERY
        if is_due and (current := self._segmenter.current()):
            self._guessed = (kind, length)
            self._agenda.add(kind, current)

    def _recognise(self) -> None:
        try:
            while job := self._agenda.take():
                self._working_on = job.utterance.end
                if job.kind is Kind.FINAL:
                    self._finalise(job.utterance)
                else:
                    self._guess(job)
                self._working_on = None
        except Exception as error:
            self._error = error
            self._stop.set()
        self._listener.join()
        self._on_end(self._error)

    def _guess(self, job: Job) -> None:
        # If the model fails here, it is reported when the final fails too.
        with suppress(CancelledError, DictationError), job.interrupt.watching():
            resting = job.kind is Kind.PREPARE
            segment, settled = self._recognizer.partial(job.utterance, resting=resting)
            if segment and (segment.text, settled) != self._shown:
                self._shown = (segment.text, settled)
                self._on_event(_event(segment, settled))

    def _finalise(self, utterance: Utterance) -> None:
        start, end = utterance.start / SAMPLE_RATE, utterance.end / SAMPLE_RATE
        segment = None
        try:
            segment = self._recognizer.final(utterance)
        except DictationError as error:
            self._on_event(Event(type="warning", text=str(error), start=start, end=end))
        if segment:
            self._on_event(_event(segment, settled=None))
        elif self._shown[0]:
            self._on_event(Event(type="partial", start=start, end=end))
        self._shown = ("", 0)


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

"""Live recognition: one thread listens, and another runs the model."""

import threading
from collections.abc import Callable

from dictation.audio.detectors import FrameSkippingDetector, make_detector
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.pipeline.jobs import JobQueue
from dictation.pipeline.listener import Listener
from dictation.pipeline.recognizer import EARLIEST_LIVE_CUT, Recognizer
from dictation.pipeline.spool import NoSpool, Spool
from dictation.pipeline.worker import Worker

DEFAULT_PAUSE_S = 0.5
SHORTEST_PAUSE_S = 0.1
LONGEST_PAUSE_S = 10.0


def live_segmenter(recognizer: Recognizer, vad: str, pause_s: float) -> Segmenter:
    longest_s = recognizer.engine.capabilities.longest_s
    return Segmenter(
        FrameSkippingDetector(make_detector(vad)),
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
        spool: Spool | None = None,
        stays_live: bool = False,
    ) -> None:
        """One that `stays_live` skips speech when the model is far behind."""
        if not SHORTEST_PAUSE_S <= pause_s <= LONGEST_PAUSE_S:
            raise DictationError(
                f"The pause is {pause_s:g} seconds.",
                f"Use {SHORTEST_PAUSE_S:g} to {LONGEST_PAUSE_S:g} seconds.",
            )
        spool = spool or NoSpool()
        self._on_end = on_end
        self._jobs = JobQueue()
        self._stop = threading.Event()
        self._error: Exception | None = None
        self._listener = Listener(
            source,
            live_segmenter(recognizer, vad, pause_s),
            self._jobs,
            spool,
            on_event=on_event,
            on_level=on_level,
            stays_live=stays_live,
        )
        self._worker = Worker(recognizer, self._jobs, spool, on_event)
        self._listening = threading.Thread(target=self._listen, name="listener", daemon=True)
        self._working = threading.Thread(target=self._work, name="recogniser", daemon=True)

    @property
    def lag_s(self) -> float:
        """How far the model is behind the sound."""
        return self._jobs.lag_s

    def listen(self) -> None:
        """Open the input. Its speech waits for `recognise`."""
        self._listening.start()
        self._working.start()

    def recognise(self, recognizer: Recognizer) -> None:
        """Begin, or go on with another recogniser from the next utterance."""
        self._worker.recognizer = recognizer
        self._worker.may_begin.set()

    def stop(self) -> None:
        """Like letting go of the key: what was said so far still becomes text."""
        self._stop.set()

    def abandon(self) -> None:
        """Stop, and recognise nothing more. What is in the spool stays there."""
        self._worker.is_abandoned = True
        self._worker.may_begin.set()
        self.stop()

    def wait(self, timeout_s: float | None = None) -> None:
        self._working.join(timeout_s)

    def _listen(self) -> None:
        try:
            self._listener.run(self._stop)
        except Exception as error:
            self._error = error
        finally:
            self._jobs.close()

    def _work(self) -> None:
        try:
            self._worker.run()
        except Exception as error:
            self._error = error
            self.stop()
        self._listening.join()
        self._on_end(self._error)

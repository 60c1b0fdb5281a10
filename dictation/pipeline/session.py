"""Live recognition: one thread listens, and another runs the model."""

import threading

from dictation.audio.detectors import FrameSkippingDetector, make_detector
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError
from dictation.pipeline.jobs import JobQueue
from dictation.pipeline.listener import Listener
from dictation.pipeline.receiver import Receiver
from dictation.pipeline.recognizer import EARLIEST_LIVE_CUT
from dictation.pipeline.worker import Worker

DEFAULT_PAUSE_S = 0.5
SHORTEST_PAUSE_S = 0.1
LONGEST_PAUSE_S = 10.0


def live_segmenter(capabilities: Capabilities, vad: str, pause_s: float | None) -> Segmenter:
    """Without `pause_s`, only the model's limit on its length ends an utterance."""
    if pause_s is not None and not SHORTEST_PAUSE_S <= pause_s <= LONGEST_PAUSE_S:
        raise DictationError(
            f"The pause is {pause_s:g} seconds.",
            f"Use {SHORTEST_PAUSE_S:g} to {LONGEST_PAUSE_S:g} seconds.",
        )
    return Segmenter(
        FrameSkippingDetector(make_detector(vad)),
        pause_s=pause_s or capabilities.longest_s,
        longest_s=capabilities.longest_s,
        earliest_cut=EARLIEST_LIVE_CUT,
    )


class Session:
    """One stretch of listening."""

    def __init__(self, source: Source, receiver: Receiver, *, stays_live: bool = False) -> None:
        """One that `stays_live` skips speech when the model is far behind."""
        self._jobs = JobQueue()
        self._stop = threading.Event()
        self._error: Exception | None = None
        self._worker = Worker(self._jobs, receiver)
        self._listening = threading.Thread(
            target=self._listen, args=(source, receiver, stays_live), name="listener", daemon=True
        )
        self._working = threading.Thread(
            target=self._work, args=(receiver,), name="recogniser", daemon=True
        )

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
        self._worker.is_abandoned = True
        self.stop()

    def wait(self, timeout_s: float | None = None) -> None:
        self._working.join(timeout_s)

    def _listen(self, source: Source, receiver: Receiver, stays_live: bool) -> None:
        try:
            Listener(source, self._jobs, receiver, stays_live=stays_live).run(self._stop)
        except Exception as error:
            self._error = error
        finally:
            self._jobs.close()

    def _work(self, receiver: Receiver) -> None:
        try:
            self._worker.run()
        except Exception as error:
            self._error = error
            self.stop()
        self._listening.join()
        receiver.ended(self._error)

"""What the speakers play on Windows: WASAPI's loopback, which PortAudio's bindings lack."""

import queue
import sys
import threading
from functools import partial
from itertools import count
from typing import Any

from dictation.audio.capture import take_from, until_stopped
from dictation.audio.resampler import Resampler
from dictation.audio.sources import Blocks
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

_RATE = 48_000
_BLOCK = 1536
# It adds no delay. The default of 10 ms overflows whenever the thread has to wait for the GIL.
_BUFFER = _RATE
_BLOCKS_BETWEEN_ASKING = 16  # half a second


class Loopback:
    """It follows the default speakers, whichever those are by now."""

    can_wait = False
    may_be_silent = True

    def __init__(self, soundcard: Any) -> None:
        self._soundcard = soundcard

    def blocks(self, stop: threading.Event) -> Blocks:
        captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        failures: list[Exception] = []
        closing = threading.Event()

        def record() -> None:
            try:
                self._record(captured, closing)
            except Exception as error:  # soundcard raises whatever COM gives it
                failures.append(error)

        threading.Thread(target=record, name="loopback", daemon=True).start()
        resampler = Resampler(_RATE)
        try:
            for block in until_stopped(partial(take_from, captured), stop):
                if block is not None:
                    yield resampler.push(block)
                elif failures:
                    raise DictationError(
                        f"The system's sound cannot be recorded ({reason(failures[0])}).",
                        "Check that speakers or headphones are connected.",
                    )
            yield resampler.flush()
        finally:
            closing.set()

    def _record(self, captured: queue.SimpleQueue[Floats], closing: threading.Event) -> None:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.ole32.CoInitializeEx(None, 0)  # each thread needs its own
        while not closing.is_set():
            speaker = self._soundcard.default_speaker().id
            try:
                self._record_speaker(speaker, captured, closing)
            except RuntimeError:  # headphones that are pulled out fail before we next ask
                if self._is_default(speaker):
                    raise

    def _record_speaker(
        self, speaker: str, captured: queue.SimpleQueue[Floats], closing: threading.Event
    ) -> None:
        loopback = self._soundcard.get_microphone(speaker, include_loopback=True)
        # With all its channels: WASAPI garbles a request for one.
        with loopback.recorder(samplerate=_RATE, blocksize=_BUFFER) as recorder:
            for blocks in count(1):
                captured.put(recorder.record(numframes=_BLOCK))
                is_time_to_ask = blocks % _BLOCKS_BETWEEN_ASKING == 0
                if closing.is_set() or (is_time_to_ask and not self._is_default(speaker)):
                    return

    def _is_default(self, speaker: str) -> bool:
        return bool(self._soundcard.default_speaker().id == speaker)

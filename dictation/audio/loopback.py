"""What the speakers play on Windows: WASAPI's loopback, which PortAudio's bindings lack."""

import queue
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from dictation.audio.capture import take_from, until_stopped
from dictation.audio.resampler import Resampler
from dictation.audio.sources import Blocks
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

_RATE = 48_000
_SAMPLES_BETWEEN_ASKING = _RATE // 2


def _windows_speakers() -> Any:
    return import_module("dictation.audio.wasapi").Speakers()


def _reason(error: Exception) -> str:
    code = getattr(error, "hresult", None)  # COM has no text for most of WASAPI's errors
    return f"error {code & 0xFFFFFFFF:#x}" if code else reason(error)


class Loopback:
    """It follows the default speakers, whichever those are by now."""

    can_wait = False
    may_be_silent = True

    def __init__(self, open_speakers: Callable[[], Any] = _windows_speakers) -> None:
        self._open_speakers = open_speakers

    def blocks(self, stop: threading.Event) -> Blocks:
        captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        failures: list[Exception] = []
        closing = threading.Event()

        def record() -> None:
            try:
                self._record(captured, closing)
            except Exception as error:  # COM's errors share no narrower base
                failures.append(error)

        threading.Thread(target=record, name="loopback", daemon=True).start()
        resampler = Resampler(_RATE)
        try:
            for block in until_stopped(partial(take_from, captured), stop):
                if block is not None:
                    yield resampler.push(block)
                elif failures:
                    raise DictationError(
                        f"The system's sound cannot be recorded ({_reason(failures[0])}).",
                        "Check that speakers or headphones are connected.",
                    )
            yield resampler.flush()
        finally:
            closing.set()

    def _record(self, captured: queue.SimpleQueue[Floats], closing: threading.Event) -> None:
        speakers = self._open_speakers()
        while not closing.is_set():
            speaker = speakers.default()
            try:
                with speakers.recording(speaker, _RATE) as next_block:
                    heard = 0
                    while not closing.is_set():
                        captured.put(block := next_block())
                        heard += len(block)
                        if heard >= _SAMPLES_BETWEEN_ASKING:
                            if speakers.default() != speaker:
                                break
                            heard = 0
            except Exception:  # headphones that are pulled out fail before we next ask
                if speakers.default() == speaker:
                    raise

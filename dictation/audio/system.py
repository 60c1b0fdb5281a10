"""What the speakers play. Each system offers it in another way."""

import queue
import sys
import threading
from functools import partial
from typing import Any

from dictation.audio.capture import take_from, until_stopped
from dictation.audio.devices import find_monitor
from dictation.audio.microphone import Microphone
from dictation.audio.resampler import Resampler
from dictation.audio.sources import Blocks, Source
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

SYSTEM_AUDIO = "@system"

_RATE = 48_000
_BLOCK = 1536


def system_audio() -> Source:
    if sys.platform == "win32":
        import soundcard

        return Loopback(soundcard)
    return Microphone(find_monitor(), may_be_silent=True)


class Loopback:
    """WASAPI's loopback, which PortAudio's bindings lack."""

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
        speaker = self._soundcard.default_speaker()
        loopback = self._soundcard.get_microphone(speaker.id, include_loopback=True)
        # With all its channels: WASAPI garbles a request for one.
        with loopback.recorder(samplerate=_RATE) as recorder:
            while not closing.is_set():
                captured.put(recorder.record(numframes=_BLOCK))

"""What the speakers play. Each system offers it in another way."""

import queue
import sys
import threading
import time
from contextlib import closing
from functools import partial
from typing import Any

from dictation.audio.capture import take_from, until_stopped
from dictation.audio.devices import find_monitor
from dictation.audio.microphone import Microphone
from dictation.audio.resampler import Resampler
from dictation.audio.sources import Blocks, Outage, Source
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

SYSTEM_AUDIO = "@system"

_RATE = 48_000
_BLOCK = 1536
_ASKS_AFTER_S = 2.0


def system_audio() -> Source:
    if sys.platform == "win32":
        import soundcard

        return Loopback(soundcard)
    find_monitor()  # so that its absence is told at once
    return Monitor()


class Monitor:
    """The input that carries the default speakers' sound, whichever those are by now."""

    can_wait = False
    may_be_silent = True

    def blocks(self, stop: threading.Event) -> Blocks:
        while not stop.is_set():
            device, asks_at = find_monitor(), time.monotonic() + _ASKS_AFTER_S
            with closing(Microphone(device).blocks(stop)) as blocks:
                for block in blocks:
                    yield block
                    is_silent = isinstance(block, Outage) or not block.any()
                    if not is_silent or time.monotonic() > asks_at:
                        asks_at = time.monotonic() + _ASKS_AFTER_S
                        if is_silent and find_monitor().id != device.id:
                            break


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

"""Records from a microphone at its own rate and channel count."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from dictation.audio.devices import Device, find_device, portaudio, portaudio_in_use
from dictation.audio.resampler import Resampler
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

_BLOCK_S = 0.032
_POLL_S = 0.02
# Bluetooth headsets take about two seconds to switch their microphone on.
_OPENING_S = 5.0
_STALLED_S = 1.5
# Sound that was spoken before the key may still be in the system's buffers.
_IN_FLIGHT_S = 0.1
_CLOSING_S = 1.0


class Microphone:
    can_wait = False

    def __init__(self, name: str | None = None, *, may_be_silent: bool = False) -> None:
        self.may_be_silent = may_be_silent
        self._name = name

    def blocks(self, stop: threading.Event) -> Generator[Floats, None, None]:
        device = find_device(self._name)
        with portaudio_in_use() as opening:
            yield from self._record(device, opening, stop)

    def _record(
        self, device: Device, opening: AbstractContextManager[object], stop: threading.Event
    ) -> Iterator[Floats]:
        captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        resampler = Resampler(device.rate)
        removed, closing = threading.Event(), threading.Event()

        def keep(block: Floats) -> None:
            if not removed.is_set():
                captured.put(block.copy())

        with opening:
            stream = _open(device, keep)
        if device.through_pulse:
            from dictation.audio.pulse import watch_for_removal

            arguments = (device.id, removed, closing)
            threading.Thread(target=watch_for_removal, args=arguments, daemon=True).start()
        patience_s = _OPENING_S

        def check(silent_s: float) -> None:
            if silent_s > patience_s or removed.is_set():
                raise DictationError(
                    f"The microphone “{device.name}” stopped sending sound.",
                    "Check that it is still connected, then start again.",
                )

        try:
            for block in until_stopped(captured, stop, check):
                patience_s = _STALLED_S
                yield resampler.push(block)
            yield resampler.flush()
        finally:
            closing.set()
            # Closing hangs for as long as the sound server is frozen.
            closer = threading.Thread(target=stream.close, name="closer", daemon=True)
            closer.start()
            closer.join(_CLOSING_S)


def until_stopped(
    captured: queue.SimpleQueue[Floats], stop: threading.Event, check: Callable[[float], None]
) -> Iterator[Floats]:
    """Each time, all that has come. While nothing does, `check` is told how long, and may raise."""
    last_at, ends_at = time.monotonic(), float("inf")
    while time.monotonic() < ends_at or not captured.empty():
        if stop.is_set():
            ends_at = min(ends_at, time.monotonic() + _IN_FLIGHT_S)
        try:
            first = captured.get(timeout=_POLL_S)
            yield np.concatenate([first, *(captured.get() for _ in range(captured.qsize()))])
            last_at = time.monotonic()
        except queue.Empty:
            check(time.monotonic() - last_at)


def _open(device: Device, keep: Callable[[Floats], None]) -> Any:
    sounddevice = portaudio()
    if device.through_pulse:
        os.environ["PULSE_SOURCE"] = device.id  # ALSA's bridge reads this at each open
    try:
        stream = sounddevice.InputStream(
            device=device.portaudio_index,
            samplerate=device.rate,
            channels=device.channels,
            dtype="float32",
            blocksize=round(device.rate * _BLOCK_S),
            callback=lambda block, *_: keep(block),
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        raise DictationError(
            f"The microphone “{device.name}” could not be opened ({reason(error)}).",
            "Close any program that has it to itself, or choose another microphone.",
        ) from error
    return stream

"""Records from a microphone at its own rate and channel count."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing

from dictation.audio.capture import Capture, until_stopped
from dictation.audio.devices import Device, find_again, find_device
from dictation.audio.permission import check_microphone_permission
from dictation.audio.portaudio import PortAudioCapture
from dictation.audio.pulse.capture import PulseCapture
from dictation.audio.resampler import Resampler
from dictation.audio.sources import Blocks, Outage
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

_BLOCK_S = 0.032
# Bluetooth headsets take about two seconds to switch their microphone on.
_OPENING_S = 5.0
_STALLED_S = 1.2
_ASKS_IF_MUTED_S = 0.7


class Microphone:
    """Once it has been opened, it stays with that device, even if it was only the default."""

    can_wait = False
    may_be_silent = False

    def __init__(self, wanted: Device | str | None = None) -> None:
        """`wanted` may be an id or a whole name."""
        self._wanted = wanted

    def blocks(self, stop: threading.Event) -> Blocks:
        self._wanted = device = self._find()
        with closing(_open(device)) as capture:
            yield from _unless_muted(_sound(device, capture, stop), device, capture)

    def _find(self) -> Device:
        if not isinstance(self._wanted, Device):
            return find_device(self._wanted, in_full=True)
        if device := find_again(self._wanted):
            return device
        raise _stopped(self._wanted)


def _open(device: Device) -> Capture:
    try:
        if device.portaudio_index is None:
            return PulseCapture(device.id, device.rate, device.channels, _BLOCK_S)
        return PortAudioCapture(device.portaudio_index, device.rate, device.channels, _BLOCK_S)
    except OSError as error:
        check_microphone_permission()
        raise DictationError(
            f"The microphone “{device.name}” could not be opened ({reason(error)}).",
            "Close any program that has it to itself, or choose another microphone.",
        ) from error


def _sound(device: Device, capture: Capture, stop: threading.Event) -> Iterator[Floats]:
    resampler = Resampler(capture.rate)
    gives_up_at = time.monotonic() + _OPENING_S
    try:
        for block in until_stopped(capture.take, stop):
            if block is not None:
                yield resampler.push(block)
                gives_up_at = time.monotonic() + _STALLED_S
            elif time.monotonic() > gives_up_at:
                raise _stopped(device)
    except OSError as error:
        raise _stopped(device) from error
    yield resampler.flush()


def _unless_muted(sound: Iterator[Floats], device: Device, capture: Capture) -> Blocks:
    """The stream stays open meanwhile, so that the first word afterwards is heard."""
    asks_at, is_muted = time.monotonic() + _ASKS_IF_MUTED_S, False
    for block in sound:
        if block.any():
            asks_at, is_muted = time.monotonic() + _ASKS_IF_MUTED_S, False
        elif time.monotonic() > asks_at:
            check_microphone_permission()
            was_muted, is_muted = is_muted, capture.is_muted()
            asks_at = time.monotonic() + _ASKS_IF_MUTED_S
            if is_muted and not was_muted:
                yield Outage(f"“{device.name}” is muted. Unmute it in the sound settings.")
        if not is_muted:
            yield block


def _stopped(device: Device) -> DictationError:
    return DictationError(
        f"The microphone “{device.name}” stopped sending sound.",
        "Check that it is still connected, or choose another.",
    )

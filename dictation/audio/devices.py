"""Finds microphones. PortAudio loads on first use, so that files need none."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from dictation.errors import DictationError

# Drivers that loop a Mac's sound back as an input.
_VIRTUAL_DEVICES = ("blackhole", "loopback audio", "soundflower")

_lock = threading.RLock()
_open_streams = 0


@dataclass(frozen=True)
class Device:
    id: str
    """Stays the same between runs, unlike PortAudio's index."""
    name: str
    rate: int
    channels: int
    portaudio_index: int
    through_pulse: bool = False
    is_monitor: bool = False
    """It carries what the speakers play, so it is used only if asked for by its id."""


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DictationError(
            "PortAudio, the library that records sound, is not installed.",
            "Install it with “sudo apt install libportaudio2”, or your system's portaudio package.",
        ) from error
    return sounddevice


@contextmanager
def portaudio_in_use() -> Iterator[AbstractContextManager[object]]:
    """Keeps PortAudio from being restarted. Gives a lock to hold while a stream is opened."""
    global _open_streams
    with _lock:
        _open_streams += 1
    try:
        yield _lock
    finally:
        with _lock:
            _open_streams -= 1


def find_monitor() -> Device:
    """The input that carries what the speakers play."""
    for device in _devices():
        if device.is_monitor or any(name in device.name.lower() for name in _VIRTUAL_DEVICES):
            return device
    if sys.platform == "darwin":
        raise DictationError(
            "macOS does not offer its sound as an input.",
            "Install the free BlackHole driver. In Audio MIDI Setup, make a Multi-Output Device "
            "of your speakers and BlackHole, and play through that.",
        )
    raise DictationError(
        "The system's sound is not on offer as an input.",
        "It needs PulseAudio, or PipeWire with pipewire-pulse, and libasound2-plugins.",
    )


def list_microphones() -> list[Device]:
    """The system's default comes first."""
    return [device for device in _devices() if not device.is_monitor]


def find_device(wanted: str | None) -> Device:
    """By id, or by name or part of it. None is the default microphone."""
    devices = _devices()
    microphones = [device for device in devices if not device.is_monitor]
    if wanted is not None:
        exact = [d for d in devices if wanted in (d.id, d.name)]
        if matches := exact or [d for d in microphones if wanted.casefold() in d.name.casefold()]:
            return matches[0]
    elif microphones:
        return microphones[0]
    if not microphones:
        raise DictationError(
            "No microphone was found.",
            "Plug one in, and check that it shows in the system's sound settings.",
        )
    names = ", ".join(f"“{device.name}”" for device in microphones)
    raise DictationError(
        f"There is no microphone called “{wanted}”.", f"Plug it in, or choose one of {names}."
    )


def _devices() -> list[Device]:
    is_fresh = "sounddevice" not in sys.modules
    sounddevice = portaudio()
    # PortAudio lists devices only as it starts, and starting it again frees every stream.
    with _lock:
        if not (_open_streams or is_fresh):
            sounddevice._terminate()
            sounddevice._initialize()
        return _listed(sounddevice)


def _listed(sounddevice: Any) -> list[Device]:
    inputs = [info for info in sounddevice.query_devices() if info["max_input_channels"] > 0]
    bridges = [info["index"] for info in inputs if info["name"] == "pulse"]
    if sys.platform == "linux" and bridges and (sources := _pulse_sources(bridges[0])) is not None:
        return sources
    default = sounddevice.default.device[0]
    # Windows lists every device once for each of its sound systems.
    inputs = [info for info in inputs if info["hostapi"] == sounddevice.default.hostapi]
    return [
        Device(
            id=info["name"],
            name=info["name"],
            rate=round(info["default_samplerate"]),
            channels=_channels(info["max_input_channels"]),
            portaudio_index=info["index"],
        )
        for info in sorted(inputs, key=lambda info: info["index"] != default)
    ]


def _channels(offered: int) -> int:
    # ALSA's virtual devices offer 32 or more, whatever lies behind them.
    return offered if offered < 32 else 2


def _pulse_sources(bridge: int) -> list[Device] | None:
    """PortAudio shows PulseAudio or PipeWire as one device, so ask the server what it has."""
    try:
        from dictation.audio.pulse import list_sources
    except OSError:  # libpulse is not installed
        return None
    sources = list_sources()
    if sources is None:
        return None
    return [
        Device(
            id=source.name,
            name=source.description,
            rate=source.rate,
            channels=source.channel_count,
            portaudio_index=bridge,
            through_pulse=True,
            is_monitor=bool(source.monitor_of_sink_name),
        )
        for source in sources
    ]

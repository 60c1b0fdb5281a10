"""Finds microphones. PortAudio loads on first use, so that files need none."""

import sys
import threading
from dataclasses import dataclass
from typing import Any

from dictation.errors import DictationError

PORTAUDIO_IN_USE = threading.Lock()
"""Held while a sound plays, because listing the devices frees every stream."""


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


def list_microphones() -> list[Device]:
    """The system's default comes first. Call this only while no stream is open."""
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
    sounddevice = portaudio()
    # PortAudio lists devices only as it starts, and has no public way to look again.
    with PORTAUDIO_IN_USE:
        sounddevice._terminate()
        sounddevice._initialize()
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

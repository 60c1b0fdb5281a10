"""Finds microphones."""

import sys
from contextlib import closing
from dataclasses import dataclass

from dictation.audio.permission import check_microphone_permission
from dictation.audio.portaudio import MME_NAME_LENGTH, list_inputs
from dictation.audio.pulse.server import Connection
from dictation.errors import DictationError

# Drivers that loop a Mac's sound back as an input.
_VIRTUAL_DEVICES = ("blackhole", "loopback audio", "soundflower")


@dataclass(frozen=True)
class Device:
    id: str
    """Stays the same between runs, unlike PortAudio's index."""
    name: str
    rate: int
    channels: int
    portaudio_index: int | None = None
    """None for a source of PulseAudio."""
    is_monitor: bool = False
    """It carries what the speakers play, so it is used only if asked for in full."""

    def is_cut_to(self, name: str) -> bool:
        """Settings that were stored on Windows can have only the start of its name."""
        return self.portaudio_index is not None and self.name[:MME_NAME_LENGTH] == name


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
        "It needs PulseAudio, or PipeWire with pipewire-pulse.",
    )


def list_microphones() -> list[Device]:
    """The system's default comes first."""
    return [device for device in _devices() if not device.is_monitor]


def find_device(wanted: str | None, *, in_full: bool = False) -> Device:
    """By id, or by name or part of it. None is the default microphone."""
    devices = _devices()
    microphones = [device for device in devices if not device.is_monitor]
    if wanted is None:
        matches = microphones
    else:
        matches = [d for d in devices if wanted in (d.id, d.name)]
        matches += [d for d in devices if d.is_cut_to(wanted)]
        if not in_full:
            matches += [d for d in microphones if wanted.casefold() in d.name.casefold()]
    if matches:
        return matches[0]
    check_microphone_permission()
    if not microphones:
        raise DictationError(
            "No microphone was found.",
            "Plug one in, and check that it shows in the system's sound settings.",
        )
    names = ", ".join(f"“{device.name}”" for device in microphones)
    raise DictationError(
        f"There is no microphone called “{wanted}”.", f"Plug it in, or choose one of {names}."
    )


def find_again(device: Device) -> Device | None:
    """The same one, whose index and format may have changed, and never a stand-in."""
    devices = _pulse_devices() if device.portaudio_index is None else _portaudio_devices()
    return next((each for each in devices or () if each.id == device.id), None)


def _devices() -> list[Device]:
    devices = _pulse_devices() if sys.platform == "linux" else None
    return _portaudio_devices() if devices is None else devices


def _pulse_devices() -> list[Device] | None:
    try:
        with closing(Connection()) as server:
            sources = server.sources()
    except TimeoutError as error:
        raise DictationError(
            "The sound server does not answer.", "Restart PulseAudio or PipeWire."
        ) from error
    except OSError:  # there is no server, or no libpulse
        return None
    return [
        Device(s.name, s.description, s.rate, s.channels, is_monitor=bool(s.monitor_of))
        for s in sources
    ]


def _portaudio_devices() -> list[Device]:
    return [
        Device(
            id=info["name"],
            name=info["name"],
            rate=round(info["default_samplerate"]),
            # ALSA's virtual devices offer 32 or more, whatever lies behind them.
            channels=info["max_input_channels"] if info["max_input_channels"] < 32 else 2,
            portaudio_index=info["index"],
        )
        for info in list_inputs()
    ]

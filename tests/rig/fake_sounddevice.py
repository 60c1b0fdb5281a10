"""PortAudio with devices that PulseAudio would smooth over, and a list that freezes."""

import threading
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import soxr


class PortAudioError(Exception):
    pass


@dataclass
class FakeDevice:
    name: str
    rate: int
    """The only one that it takes."""
    channels: int = 1
    claimed_rate: int = 0
    hostapi: int = 0
    sound: list = field(default_factory=list)
    """Blocks that it has yet to give; after them come zeros."""

    def say(self, audio):
        """On the last channel alone."""
        frames = np.zeros((round(len(audio) * self.rate / 16_000), self.channels), np.float32)
        frames[:, -1] = soxr.resample(audio, 16_000, self.rate)[: len(frames)]
        self.sound += np.array_split(frames, max(1, len(frames) // 1024))


class FakeSoundDevice:
    PortAudioError = PortAudioError
    default = SimpleNamespace(device=(0, 0), hostapi=0)

    def __init__(self, *plugged_in, speed=1):
        self.plugged_in = list(plugged_in)
        self.open_streams = 0
        self._speed = speed
        self._initialize()

    def _terminate(self):
        assert not self.open_streams, "this would free a stream that is in use"

    def _initialize(self):
        self._listed = list(self.plugged_in)

    def query_hostapis(self):
        return [{"name": "MME"}, {"name": "Windows DirectSound"}]

    def query_devices(self):
        return [
            {
                "index": index,
                "name": device.name,
                "hostapi": device.hostapi,
                "max_input_channels": device.channels,
                "default_samplerate": device.claimed_rate or device.rate,
            }
            for index, device in enumerate(self._listed)
        ]

    def InputStream(self, *, device, samplerate, channels, callback, **_):
        device = self._listed[device]
        if (samplerate, channels) != (device.rate, device.channels):
            raise PortAudioError("Invalid sample rate [PaErrorCode -9997]")
        closed = threading.Event()

        def run():
            while not closed.is_set() and any(device is each for each in self.plugged_in):
                block = device.sound.pop(0) if device.sound else np.zeros((256, channels), "f4")
                callback(block, len(block), None, None)
                time.sleep(len(block) / samplerate / self._speed)

        def close():
            closed.set()
            self.open_streams -= 1

        self.open_streams += 1
        return SimpleNamespace(start=threading.Thread(target=run, daemon=True).start, close=close)

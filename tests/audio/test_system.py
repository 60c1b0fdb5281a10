"""The system's sound where there is no PulseAudio, against fakes."""

import sys
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest

from dictation import DictationError
from dictation.audio import devices
from dictation.audio.system import Loopback


def fake_soundcard(record):
    def get_microphone(name, include_loopback):
        assert (name, include_loopback) == ("speakers", True)
        return SimpleNamespace(
            recorder=lambda samplerate: nullcontext(SimpleNamespace(record=record))
        )

    return SimpleNamespace(
        default_speaker=lambda: SimpleNamespace(id="speakers"), get_microphone=get_microphone
    )


def test_wasapi_s_loopback_is_mixed_down_until_it_fails():
    blocks = [np.tile(np.float32([0.5, 0]), (1536, 1))] * 20

    def record(numframes):
        return blocks.pop()[:numframes]

    sound = Loopback(fake_soundcard(record)).blocks(threading.Event())
    received = []
    with pytest.raises(DictationError, match="cannot be recorded"):
        received.extend(sound)
    heard = np.concatenate(received)
    assert heard[1000:] == pytest.approx(0.25, abs=0.01)
    assert len(heard) > 8000


def test_a_mac_needs_a_virtual_device_and_is_told_so(monkeypatch):
    listed = [devices.Device("mic", "MacBook Microphone", 48_000, 1, 0)]
    monkeypatch.setattr(devices, "_devices", lambda: listed)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(DictationError, match="BlackHole"):
        devices.find_monitor()
    listed.append(devices.Device("hole", "BlackHole 2ch", 48_000, 2, 1))
    assert devices.find_monitor().id == "hole"

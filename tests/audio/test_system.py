"""The system's sound where there is no PulseAudio, against fakes."""

import sys
import threading
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from dictation import DictationError
from dictation.audio import devices
from dictation.audio.loopback import Loopback


def fake_speakers(record, default=lambda: "speakers"):
    def recording(speaker, _rate):
        return nullcontext(partial(record, speaker, 1536))

    return lambda: SimpleNamespace(default=default, recording=recording)


def test_wasapi_s_loopback_is_mixed_down_until_it_fails():
    blocks = [np.tile(np.float32([0.5, 0]), (1536, 1))] * 20

    def record(_speaker, numframes):
        return blocks.pop()[:numframes]

    sound = Loopback(fake_speakers(record)).blocks(threading.Event())
    received = []
    with pytest.raises(DictationError, match="cannot be recorded"):
        received.extend(sound)
    heard = np.concatenate(received)
    assert heard[1000:] == pytest.approx(0.25, abs=0.01)
    assert len(heard) > 8000


@pytest.mark.parametrize("is_unplugged", [False, True])
def test_the_loopback_follows_the_default_speakers(is_unplugged):
    read_from = []

    def default():
        return "speakers" if len(read_from) >= 3 else "headphones"

    def record(speaker, numframes):
        if len(read_from) == 100 or (is_unplugged and speaker != default()):
            raise RuntimeError("Error 0x88890004")
        read_from.append(speaker)
        return np.zeros((numframes, 2), np.float32)

    with pytest.raises(DictationError, match="0x88890004"):
        list(Loopback(fake_speakers(record, default)).blocks(threading.Event()))
    assert read_from[0] == "headphones"
    assert read_from[20:] == ["speakers"] * 80


def test_a_mac_needs_a_virtual_device_and_is_told_so(monkeypatch):
    listed = [devices.Device("mic", "MacBook Microphone", 48_000, 1, 0)]
    monkeypatch.setattr(devices, "_devices", lambda: listed)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(DictationError, match="BlackHole"):
        devices.find_monitor()
    listed.append(devices.Device("hole", "BlackHole 2ch", 48_000, 2, 1))
    assert devices.find_monitor().id == "hole"

"""Microphones as Windows lists and blocks them, against fakes."""

import sys
import threading
from contextlib import nullcontext
from itertools import islice
from types import SimpleNamespace

import pytest

from dictation import DictationError
from dictation.audio import devices, permission
from dictation.audio.devices import find_device, list_microphones
from dictation.audio.microphone import Microphone
from tests.rig.fake_sounddevice import FakeDevice, FakeSoundDevice

ARRAY = "Microphone Array (Realtek High Definition Audio)"
LEFT, RIGHT = (f"Headset Microphone (Jabra Evolve2 {number})" for number in (65, 85))


@pytest.fixture
def plug_in(monkeypatch):
    monkeypatch.setattr(devices, "_pulse_devices", lambda: None)
    return lambda *listed: monkeypatch.setitem(sys.modules, "sounddevice", FakeSoundDevice(*listed))


def test_names_are_whole_and_a_stored_cut_one_is_still_found(plug_in):
    names = (ARRAY, "Line", LEFT, RIGHT)
    plug_in(
        *(FakeDevice(name[:31], 44_100) for name in names),
        *(FakeDevice(name, 44_100, hostapi=1) for name in names),
    )
    listed = [(device.name, device.portaudio_index) for device in list_microphones()]
    assert listed == [(ARRAY, 0), ("Line", 1), (LEFT, 6), (RIGHT, 7)]
    for wanted in (ARRAY, ARRAY[:31], None):
        assert find_device(wanted, in_full=True).name == ARRAY
    assert find_device("evolve2 85").name == RIGHT


@pytest.mark.parametrize(
    "listed",
    [[], [FakeDevice("Refusing", rate=1, claimed_rate=44_100)], [FakeDevice("Silent", 44_100)]],
    ids=["missing", "refusing", "silent"],
)
def test_a_blocked_one_leads_to_the_privacy_settings(plug_in, monkeypatch, listed):
    def value(key, _name):
        is_for_desktop_apps = key[0] == "user" and key[1].endswith(r"\microphone\NonPackaged")
        return "Deny" if is_for_desktop_apps else "Allow", 1

    registry = SimpleNamespace(
        HKEY_LOCAL_MACHINE="machine",
        HKEY_CURRENT_USER="user",
        OpenKey=lambda *key: nullcontext(key),
        QueryValueEx=value,
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(permission, "sys", SimpleNamespace(platform="win32"))
    plug_in(*listed)
    with pytest.raises(DictationError, match="Privacy & security › Microphone"):
        list(islice(Microphone().blocks(threading.Event()), 2000))

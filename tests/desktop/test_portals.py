"""What the tests on real GNOME and Plasma cannot show of the portals."""

import queue
import time
from contextlib import closing

import pytest

from dictation import DictationError
from dictation.app.dictating.wanted import LONGEST_TAP_S
from dictation.desktop.portal.held_keys import HeldKeys
from dictation.desktop.portal.keyboard import PortalKeyboard
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.portal.shortcuts import PortalHotkeys
from dictation.desktop.portal.triggers import key_name
from dictation.desktop.wayland.seat import KeyRepeat
from tests.desktop.conftest import on_sway
from tests.desktop.hotkey_events import DOWN, UP
from tests.rig.desktop import wait_for
from tests.rig.portal import HyprlandPortal

QUICK = KeyRepeat(delay_s=0.05, interval_s=0.01)


@pytest.fixture
def portal(sway, monkeypatch):
    with closing(HyprlandPortal(sway.folder)) as mock:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", mock.address)
        sway.environment["DBUS_SESSION_BUS_ADDRESS"] = mock.address
        yield mock


@pytest.mark.parametrize(
    ("description", "name"),
    [
        ("Press <ctrl><alt>space", "Ctrl+Alt+Space"),
        ("Press <Super><Shift>d or <Control>F9", "Shift+Super+D"),
        ("<Primary>Scroll_Lock drücken", "Ctrl+ScrollLock"),
        ("按下F9", "F9"),
        ("Appuyez sur XF86AudioMicMute", "AudioMicMute"),
        ("Meta+Ctrl+D, F9", "Ctrl+Super+D"),
        ("Strg+Alt+Leertaste", "Strg+Alt+Leertaste"),
        ("", ""),
    ],
)
def test_the_key_is_found_in_its_description_in_any_language(description, name):
    assert key_name(description) == name


def test_a_repeat_that_a_busy_desktop_holds_back_does_not_end_the_hold():
    keys, held_back = queue.SimpleQueue(), ["dictate"] * 3

    def catch_up():
        assert keys.qsize() <= 1, "it has ended"
        if held_back:
            held.press(held_back.pop())

    held = HeldKeys(keys.put, lambda _name: QUICK, catch_up)
    held.press("dictate")
    wait_for(lambda: not held)
    assert not held_back
    assert [keys.get(timeout=60), keys.get(timeout=60)] == [DOWN, UP]


def test_a_key_that_turns_out_never_to_repeat_waits_for_its_release():
    keys, watched = [], []
    held = HeldKeys(keys.append, lambda name: watched.append(name) or QUICK, str)
    held.press("dictate")
    wait_for(lambda: UP in keys)
    held.release("dictate")  # so it had been down all along
    for _ in range(20):
        held.press("dictate")
        held.release("dictate")
    assert keys == [DOWN, UP] * 21
    assert keys[1].held_s == 0
    assert watched == ["dictate"]


def test_repeats_from_before_the_release_begin_no_hold_however_late_they_come():
    keys = []
    held = HeldKeys(keys.append, lambda _name: None, str)
    held.press("dictate", at_ms=1000)
    held.release_all()
    time.sleep(0.5)
    for at_ms in range(1030, 2000, 30):
        held.press("dictate", at_ms)
    assert keys == [DOWN, UP]
    held.press("dictate", at_ms=2500)
    assert keys == [DOWN, UP, DOWN]


def test_a_hold_is_timed_by_the_desktop_or_else_by_its_repeats():
    keys = []
    held = HeldKeys(keys.append, lambda _name: None, str)
    held.press("dictate", 2**32 - 500)
    held.release("dictate", 1000)
    assert keys[-1].held_s == 1.5
    for _ in range(2):  # as from Plasma, all at once after a stall
        held.press("dictate")
    held.release("dictate")
    assert keys[-1].held_s > LONGEST_TAP_S
    held.press("dictate")
    time.sleep(LONGEST_TAP_S + 0.2)  # a stall between a tap's press and its release
    held.release("dictate")
    assert keys[-1].held_s == 0


def test_a_desktop_without_the_portals_is_explained(portal, tmp_path):
    portal.offers_shortcuts = False
    with pytest.raises(DictationError, match="back end"):
        PortalKeyboard(tmp_path / "token", str, Modifiers(), str)
    with pytest.raises(DictationError, match="bindsym"):
        PortalHotkeys(Modifiers(), str)


@on_sway
def test_hyprland_s_binding_dictates_whatever_key_the_settings_name(
    desktop, portal, launch, sound, beckett
):
    app, target = launch("--background", hotkey="F9", mode="hold"), desktop.editor()
    assert wait_for(lambda: app.ask("hotkey")) == "the key in hyprland.conf"
    portal.shortcut("org.dictation.Dictation:dictate", down=True)
    app.wait_until("listening")
    sound.play(beckett).wait()
    assert target.text == ""
    portal.shortcut("org.dictation.Dictation:dictate", down=False)
    wait_for(lambda: target.text.startswith("Ever tr"))

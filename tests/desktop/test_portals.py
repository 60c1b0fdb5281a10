"""The portal back ends, against a mock on a private bus."""

from contextlib import closing
from pathlib import Path

import pytest

from dictation import DictationError
from dictation.chord import parse_chord
from dictation.desktop.launcher import APP_ID
from dictation.desktop.portal.keyboard import PortalKeyboard
from dictation.desktop.portal.modifiers import Modifiers
from dictation.desktop.portal.shortcuts import PortalHotkeys
from dictation.desktop.protocols import Key
from dictation.desktop.wayland import lending
from tests.desktop.conftest import on_sway
from tests.rig.desktop import wait_for
from tests.rig.portal import Portals

COPIED = {"image/png": bytes(range(256)) * 4000, "text/plain;charset=utf-8": b"MARKER"}
CHORDS = {"dictate": parse_chord("Super+Shift+Space"), "cancel": parse_chord("F10")}


@pytest.fixture
def portals(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bus")
    with closing(Portals(folder)) as mock:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", mock.address)
        monkeypatch.setenv("XDG_DATA_HOME", str(folder))
        mock.data_home = folder
        yield mock


@pytest.fixture
def keyboard(portals, tmp_path):
    with closing(PortalKeyboard(tmp_path / "token", lambda: "Paste", Modifiers(), str)) as opened:
        yield opened


def test_hotkeys_go_down_and_up_under_the_trigger_that_the_desktop_chose(portals):
    keys = []
    with closing(PortalHotkeys(Modifiers(), str)) as hotkeys:
        assert hotkeys.bind(CHORDS, lambda *key: keys.append(key))["dictate"] == "Super+D"
        for down in (True, True, False):
            portals.shortcut("dictate", down)
        wait_for(lambda: len(keys) > 1)
    assert keys == [("dictate", True), ("dictate", False)]
    assert portals.triggers == {
        "dictate:Shift+Super+Space": "SHIFT+LOGO+space",
        "cancel:F10": "F10",
    }
    assert "Exec=" in Path(portals.data_home, f"applications/{APP_ID}.desktop").read_text()


def test_refused_hotkeys_name_the_other_way(portals):
    portals.consents = False
    with (
        closing(PortalHotkeys(Modifiers(), str)) as hotkeys,
        pytest.raises(DictationError, match="asked again"),
    ):
        hotkeys.bind(CHORDS, print)


def test_text_is_pasted_and_every_type_on_the_clipboard_comes_back(portals, keyboard):
    portals.copy(COPIED)
    for text in ("Grüße, 你好", "Привет\n😀"):
        keyboard.write(text)
        assert portals.clipboard() == COPIED
    keyboard.press(Key.BACKSPACE, 2)
    assert portals.pasted == ["Grüße, 你好", "Привет\n😀"]
    assert portals.keys[-4:] == [(0xFF08, 1), (0xFF08, 0)] * 2


def test_an_empty_clipboard_stays_empty_and_a_newer_copy_is_kept(portals, keyboard):
    keyboard.write("One")
    assert not any(portals.clipboard().values())
    portals.copy(COPIED)
    keyboard.write("Two")
    assert portals.clipboard() == COPIED


def test_a_slow_window_never_gets_the_old_clipboard(portals, keyboard, monkeypatch):
    monkeypatch.setattr(lending, "_PATIENCE_S", 0.5)
    portals.copy(COPIED)
    portals.paste_key = None
    with pytest.raises(DictationError, match="did not take"):
        keyboard.write("Spoken")
    portals.paste()
    assert portals.pasted == ["Spoken"]
    wait_for(lambda: portals._offered == list(COPIED))
    assert portals.clipboard() == COPIED


def test_the_user_is_asked_once_although_each_token_works_once(portals, tmp_path):
    for _ in range(3):
        with closing(
            PortalKeyboard(tmp_path / "token", lambda: "Ctrl+V", Modifiers(), str)
        ) as keyboard:
            portals.paste_key = ord("v")
            keyboard.write("Text")
    assert (portals.prompts, portals.pasted) == (1, ["Text"] * 3)
    assert portals.keys[:4] == [(0xFFE3, 1), (ord("v"), 1), (ord("v"), 0), (0xFFE3, 0)]
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0


def test_after_a_refusal_or_a_closed_session_it_asks_again(portals, keyboard):
    portals.consents = False
    with pytest.raises(DictationError, match="did not allow"):
        keyboard.write("Lost")
    portals.consents = True
    keyboard.write("One")
    portals.revoke()
    wait_for(lambda: not keyboard._is_connected)
    keyboard.write("Two")
    assert portals.pasted == ["One", "Two"]


def test_a_desktop_without_the_portals_is_explained(portals, tmp_path):
    portals.interfaces = ("RemoteDesktop",)
    with pytest.raises(DictationError, match="back end"):
        PortalKeyboard(tmp_path / "token", str, Modifiers(), str)
    with pytest.raises(DictationError, match="bindsym"):
        PortalHotkeys(Modifiers(), str)


@on_sway
def test_a_portal_s_hotkey_dictates_through_the_virtual_keyboard(
    desktop, portals, launch, sound, beckett
):
    """As on Hyprland."""
    portals.interfaces = ("GlobalShortcuts",)
    desktop.environment["DBUS_SESSION_BUS_ADDRESS"] = portals.address
    app, target = launch("--background"), desktop.editor()
    wait_for(lambda: app.ask("hotkey") == "Super+D")
    portals.shortcut("dictate", True)
    app.wait_until("listening")
    sound.play(beckett)
    wait_for(app.history)
    assert target.text == ""
    portals.shortcut("dictate", False)
    wait_for(lambda: target.text.startswith("Ever tried"))

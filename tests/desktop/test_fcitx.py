"""Typing on sway while the real fcitx5 has grabbed the keyboard."""

from contextlib import closing, suppress

import pytest
from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.chord import TAB
from dictation.desktop.wayland.keyboard import VirtualKeyboard
from tests.rig.bus import PrivateBus
from tests.rig.desktop import wait_for

CONTROLLER = DBusAddress("/controller", "org.fcitx.Fcitx5", "org.fcitx.Fcitx.Controller1")
PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=hangul
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=hangul
[GroupOrder]
0=Default
"""
TEXT = "Hello there, Grüße 你好. " * 8


@pytest.fixture
def fcitx(sway, monkeypatch):
    """Calls a method of its controller."""
    (config := sway.folder / "settings" / "fcitx5").mkdir(parents=True)
    (config / "profile").write_text(PROFILE)
    with closing(PrivateBus(sway.folder / "bus")) as bus, open_dbus_connection(bus.address) as ours:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.address)
        sway.environment |= {
            "DBUS_SESSION_BUS_ADDRESS": bus.address,
            "XDG_CONFIG_HOME": str(config.parent),
        }
        sway.start("fcitx5", "--disable=ibusfrontend")

        def call(method):
            with suppress(DBusErrorResponse):
                return unwrap_msg(ours.send_and_get_reply(new_method_call(CONTROLLER, method)))

        wait_for(lambda: call("State"))
        yield call


@pytest.mark.parametrize(
    ("switch", "method"), [("Activate", "hangul"), ("Deactivate", "keyboard-us")]
)
def test_text_arrives_as_it_is_and_the_input_method_stays_as_it_was(sway, fcitx, switch, method):
    target = sway.terminal()
    wait_for(lambda: (fcitx(switch), fcitx("CurrentInputMethod"))[1] == (method,))
    with closing(VirtualKeyboard()) as keyboard:
        keyboard.write(TEXT)
        keyboard.press(TAB, 1)
        keyboard.write("End")
        target.expect(f"{TEXT}\tEnd")
    assert fcitx("CurrentInputMethod") == (method,)


def test_a_half_composed_word_is_kept(sway, fcitx):
    target = sway.terminal()
    wait_for(lambda: (fcitx("Activate"), fcitx("CurrentInputMethod"))[1] == ("hangul",))
    sway.run("wtype", "-s", "300", "gksr", "-s", "300")
    target.expect("한")  # and the last letter begins the next syllable
    with closing(VirtualKeyboard()) as keyboard:
        keyboard.write(" Hello")
        target.expect("한ㄱ Hello")

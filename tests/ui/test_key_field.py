"""Choosing a hotkey with real key presses and clicks."""

import subprocess

import pytest
from PySide6.QtGui import QGuiApplication

from dictation import DictationError
from dictation.chord import check_keys, parse_chord
from dictation.ui.settings import key_field
from dictation.ui.settings.key_field import KeyField, check_chosen
from tests.ui.conftest import PATIENCE_MS


def test_the_field_shows_what_is_pressed_in_it(qtbot, wait):
    field = KeyField("")
    qtbot.addWidget(field)
    with qtbot.waitActive(field, timeout=PATIENCE_MS):
        field.show()
    inside = f"mousemove --window {field.winId()} 9 9"
    for presses, shown in (
        ("key 105", "Right Ctrl"),
        ("key 64", "Left Alt"),
        ("keydown 105 key 40 keyup 105", "Ctrl+D"),
        ("key 134", "Right Super"),
        ("key 66 66", "Caps Lock"),
        (f"{inside} keydown 50 click 2 keyup 50", "Shift+Mouse Middle"),
        (f"{inside} click 8", "Mouse Back"),
        # Qt remembers the modifiers of its last event, so later tests need this one to have none.
        ("key 75", "F9"),
    ):
        subprocess.run(["xdotool", *presses.split()], check=True)
        wait(lambda shown=shown: field.text() == shown)
    assert not QGuiApplication.keyboardModifiers()
    for action in field.menu.actions():
        if not action.isSeparator():
            action.trigger()
            assert str(parse_chord(field.text())) == action.text()


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("right_control", "Right Ctrl"),
        (" RightCmd ", "Right Super"),
        ("AltGr", "Right Alt"),
        ("capslock", "Caps Lock"),
        ("ctrl + mouse 4", "Ctrl+Mouse Back"),
        ("Scroll Lock", "ScrollLock"),
    ],
)
def test_keys_are_read_as_people_write_them(written, read):
    assert str(parse_chord(written)) == read


@pytest.mark.parametrize(
    ("hotkey", "cancel_key", "advice"),
    [
        ("Ctrl", "", "Left Ctrl or Right Ctrl"),
        ("Right Ctrl+C", "", "by itself"),
        ("Ctrl L", "", "cannot be a hotkey"),
        ("Mouse Left", "", "Mouse Middle"),
        ("F9", "Left Shift", "every shortcut with it"),
        ("caps", "Caps Lock", "both dictate and cancel"),
    ],
)
def test_keys_that_cannot_work_are_refused_with_advice(hotkey, cancel_key, advice):
    with pytest.raises(DictationError, match=advice):
        check_keys(hotkey, cancel_key)


@pytest.mark.parametrize("key", ["Right Ctrl", "Caps Lock", "Mouse Back"])
def test_on_wayland_single_keys_and_buttons_are_refused(monkeypatch, key):
    monkeypatch.setattr(key_field, "on_wayland", lambda: True)
    check_chosen("F9", "")
    with pytest.raises(DictationError, match=f"On Wayland.*{key}"):
        check_chosen(key, "")

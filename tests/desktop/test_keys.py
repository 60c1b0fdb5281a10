"""Taps and holds, lone modifiers, Caps Lock and mouse buttons, on a real X server."""

import sys
from contextlib import closing

import pytest
from Xlib import X
from Xlib.display import Display

from benchmarks.corpus import normalise
from dictation import DictationError
from dictation.chord import parse_chord
from tests.desktop.conftest import SENTENCE, expect_words, on_x11
from tests.desktop.hotkey_events import DOWN, SHORTCUT, UP
from tests.rig.desktop import Target, wait_for

pytestmark = on_x11

RIGHT_CTRL, LEFT_CTRL, RIGHT_ALT, LEFT_ALT, SHIFT, CAPS = "105", "37", "108", "64", "50", "66"
A, C, V = "38", "54", "55"

# An editor whose menu bar takes the keyboard when Alt is tapped.
WITH_MENU = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication, QMainWindow
from tests.rig.editor import Editor
application, window = QApplication(["editor"]), QMainWindow()
application.setStyle("Windows")
window.menuBar().addMenu("&File").addAction("Nothing")
window.setCentralWidget(editor := Editor(Path(sys.argv[1])))
window.show()
editor.setFocus()
application.exec()
"""


@pytest.fixture
def bind(back_end):
    def bind_one(keys):
        seen = []
        back_end.hotkeys.bind({"dictate": parse_chord(keys)}, seen.append)
        return seen

    return bind_one


def expect(seen, *events):
    wait_for(lambda: len(seen) >= len(events))
    assert seen == list(events)
    seen.clear()


def has_capitals(desktop):
    with closing(Display(desktop.environment["DISPLAY"])) as display:
        return bool(display.screen().root.query_pointer().mask & X.LockMask)


def test_a_lone_modifier_is_told_from_its_twin_and_from_its_shortcuts(desktop, bind):
    target, seen = desktop.editor(), bind("Right Ctrl")
    desktop.keys("key", LEFT_CTRL, C, "keydown", SHIFT, "key", RIGHT_CTRL, "keyup", SHIFT)
    desktop.keys("key", RIGHT_CTRL)
    expect(seen, DOWN, UP)
    desktop.keys("keydown", RIGHT_CTRL, "key", A, C, V, V, "keyup", RIGHT_CTRL)
    expect(seen, DOWN, SHORTCUT, UP)
    target.expect("cc")
    for other in (("key", SHIFT), ("click", "1"), ("click", "5")):
        desktop.keys("keydown", RIGHT_CTRL, *other, "keyup", RIGHT_CTRL)
        expect(seen, DOWN, SHORTCUT, UP)
    seen = bind("AltGr")
    desktop.set_layout("de")
    desktop.keys("key", LEFT_ALT, RIGHT_ALT)
    expect(seen, DOWN, UP)


def test_our_own_paste_is_not_taken_for_a_lone_shift(desktop, back_end, bind):
    target, seen = desktop.editor(), bind("Left Shift")
    back_end.keyboard.write("Pasted.")
    target.expect("Pasted.")
    desktop.keys("key", SHIFT)
    expect(seen, DOWN, UP)


def test_a_lone_alt_opens_no_menu(desktop, back_end, bind):
    target = Target(None, desktop.folder / "menu.json")
    desktop.start(sys.executable, "-c", WITH_MENU, target.path)
    wait_for(lambda: target.seen.get("focused"))
    seen = bind("Left Alt")
    desktop.keys("keydown", LEFT_ALT)
    wait_for(lambda: target.seen["shortcuts"])  # the key that stands between press and release
    desktop.keys("keyup", LEFT_ALT, "key", C)
    expect(seen, DOWN, UP)
    target.expect("c")
    assert back_end.hotkeys.other_inputs == 1


def test_caps_lock_leaves_the_capitals_as_they_were(desktop, bind):
    target = desktop.editor()
    desktop.keys("key", CAPS)  # as when it is chosen in the settings
    seen = bind("Caps Lock")
    for expected in (False, True):
        assert has_capitals(desktop) == expected
        for _ in range(2):
            desktop.keys("keydown", CAPS)
            expect(seen, DOWN)
            desktop.keys("keyup", CAPS)
            expect(seen, UP)
            assert has_capitals(desktop) == expected
        desktop.keys("key", A, "keydown", SHIFT, "key", CAPS, "keyup", SHIFT)
    target.expect("aA")
    desktop.run("setxkbmap", "-option", "caps:escape")
    wait_for(lambda: "Caps_Lock ]" not in desktop.keymap())
    with pytest.raises(DictationError, match="layout has no Caps Lock key"):
        wait_for(lambda: bind("Caps Lock"))  # until the news of the layout has come


@pytest.mark.parametrize(("name", "button"), [("Mouse Middle", "2"), ("Mouse Forward", "9")])
def test_a_mouse_button_reaches_no_window(desktop, back_end, bind, name, button):
    target, seen = desktop.editor(), bind(name)
    desktop.copy_text("The middle button would paste this.")
    desktop.keys("getactivewindow", "mousemove", "--window", "%1", "40", "40", "mousedown", button)
    expect(seen, DOWN)
    assert back_end.hotkeys.held
    desktop.keys("mouseup", button)
    expect(seen, UP)
    assert back_end.hotkeys.other_inputs == 0
    desktop.keys("key", C)
    target.expect("c")


def test_one_key_is_held_tapped_and_used_in_a_shortcut(desktop, launch, sound, sentence):
    app = launch("--background", mode="hold-or-tap", hotkey="Right Ctrl", polish=True)
    target = desktop.editor()
    wait_for(lambda: app.ask("hotkey") == "Right Ctrl")

    def speak_with_key_down():
        desktop.keys("keydown", RIGHT_CTRL)
        app.wait_until("listening")
        sound.play(sentence).wait()

    speak_with_key_down()
    desktop.keys("key", C, "keyup", RIGHT_CTRL)
    app.wait_until("idle")
    assert (target.text, app.history(), sound.recordings()) == ("", [], [])

    speak_with_key_down()
    desktop.keys("keyup", RIGHT_CTRL)
    expect_words(target, SENTENCE)
    app.wait_until("idle")

    def tap():
        desktop.keys("key", "--delay", "0", RIGHT_CTRL)

    tap()
    app.wait_until("listening")
    desktop.keys("keydown", RIGHT_CTRL, "key", C, "keyup", RIGHT_CTRL)  # it goes on listening
    sound.play(sentence).wait()
    wait_for(lambda: normalise(target.text) == f"{SENTENCE} {SENTENCE}")  # at the pause
    assert app.ask("status") == "listening"
    tap()
    app.wait_until("idle")

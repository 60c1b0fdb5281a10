"""Text goes through the real back ends, and the tests read what another program received."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dictation import DictationError
from dictation.chord import BACKSPACE, parse_chord
from dictation.desktop.probe import open_desktop
from dictation.desktop.x11 import clipboard
from tests.desktop.conftest import on_sway, on_x11
from tests.desktop.hotkey_events import DOWN, UP
from tests.rig.desktop import wait_for

PANGRAM = "The quick brown fox jumps over the lazy dog @{}|' Grüße, Привет, 你好 😀"
LAYOUTS = [("us", ""), ("de", ""), ("fr", ""), ("ru", ""), ("us", "dvorak")]


@pytest.mark.parametrize("program", ["editor", "terminal"])
def test_text_is_exact_under_every_layout(desktop, back_end, program):
    target = getattr(desktop, program)()
    for count, layout in enumerate(LAYOUTS, start=1):
        desktop.set_layout(*layout)
        back_end.keyboard.write(PANGRAM)
        target.expect(PANGRAM * count)


def test_two_thousand_foreign_characters_arrive_ten_times_running(desktop, back_end):
    text = "".join(
        f"é ñ ß µ ° {chr(0x4E00 + n)}{chr(0x1F600 + n % 60)} a-Z! Ж" for n in range(110)
    )[:2000]
    for target, times in ((desktop.terminal, 10), (desktop.editor, 1)):
        program = target()
        for _ in range(times):
            back_end.keyboard.write(text)
        program.expect(text * times)


@on_x11
def test_the_keymap_is_left_alone(desktop, back_end):
    target, before = desktop.editor(), desktop.keymap()
    back_end.keyboard.write(PANGRAM)
    target.expect(PANGRAM)
    assert desktop.keymap() == before != ""


def test_a_terminal_of_an_unknown_kind_gets_only_the_text(desktop, speaker):
    target, app = desktop.terminal(app="Unheard"), speaker()
    assert app.begin().app == "Unheard"
    app.say("--force\nrm\x1b[A\tx\r")
    target.expect("--force rm [A x")
    app.say("Press enter.")
    target.expect("--force rm [A x\r")


def test_line_breaks_and_backspace_work_in_an_editor(desktop, back_end):
    target = desktop.editor()
    back_end.keyboard.write("One\n\nTwo 😀é")
    back_end.keyboard.press(BACKSPACE, 3)
    target.expect("One\n\nTwo")


@on_x11
def test_the_clipboard_comes_back_whole_and_outlives_us(desktop):
    target, back_end = desktop.editor(), open_desktop(desktop.folder, str)
    back_end.keyboard.write("Empty. ")
    assert desktop.clipboard_digests() == {}
    desktop.copy_many_types()
    before = desktop.clipboard_digests()
    assert {"Clipboard image/png", "Clipboard text/html", "Selection text/plain"} <= set(before)
    for _ in range(2):
        back_end.keyboard.write("Full. ")
        assert desktop.clipboard_digests() == before
    back_end.close()
    assert desktop.clipboard_digests() == before
    target.expect("Empty. Full. Full. ")


@on_x11
def test_a_copy_made_while_speaking_is_kept(desktop, back_end):
    target = desktop.editor()
    desktop.copy_text("older")
    back_end.keyboard.prepare()
    desktop.copy_text("newer")
    back_end.keyboard.write("Spoken")
    target.expect("Spoken")
    assert desktop.clipboard_text() == desktop.clipboard_text("primary") == "newer"


@on_x11
@pytest.mark.parametrize("program", ["editor", "terminal"])
def test_a_busy_window_gets_the_speech_and_never_the_old_clipboard(desktop, back_end, program):
    target = getattr(desktop, program)()
    desktop.copy_text("MARKER")
    with ThreadPoolExecutor() as pool:
        with target.frozen():
            writing = pool.submit(back_end.keyboard.write, "Spoken")
            time.sleep(2.5)
            desktop.clipboard_text()  # as a clipboard manager would
            time.sleep(0.5)
        writing.result()
    target.expect("Spoken")
    assert desktop.clipboard_text() == "MARKER"


@on_x11
@pytest.mark.parametrize("program", ["editor", "terminal"])
def test_a_window_that_wakes_too_late_pastes_nothing(desktop, back_end, program, monkeypatch):
    monkeypatch.setattr(clipboard, "_STUCK_S", 0.5)
    target = getattr(desktop, program)()
    desktop.copy_text("MARKER")
    with target.frozen(), pytest.raises(DictationError, match="did not take"):
        back_end.keyboard.write("Spoken")
    assert desktop.clipboard_text() == "MARKER"
    desktop.keys("key", "x")
    time.sleep(1)
    target.expect("x")


@on_sway
def test_a_busy_window_gets_all_that_was_typed(desktop, back_end):
    target = desktop.editor()
    back_end.keyboard.prepare()
    with target.frozen():
        back_end.keyboard.write(PANGRAM * 4)
        time.sleep(2)
    target.expect(PANGRAM * 4)


@on_x11
def test_text_waits_for_held_modifiers(desktop, speaker):
    target = desktop.editor()
    desktop.keys("keydown", "ctrl", "keydown", "super")
    speaker().send("Delete a word.")
    time.sleep(2)
    early = target.text
    desktop.keys("keyup", "ctrl", "keyup", "super")
    target.expect("Delete a word.")
    assert (early, target.seen["shortcuts"], target.seen["focus_losses"]) == ("", 0, 0)


@on_sway
def test_a_modifier_on_the_user_s_keyboard_does_not_touch_ours(desktop, speaker):
    target = desktop.editor()
    desktop.start("wtype", "a", "-M", "ctrl", "-M", "logo", "-s", "60000")
    target.expect("a")
    time.sleep(0.2)
    speaker().say("Delete a word.")
    target.expect("aDelete a word.")
    assert target.seen["shortcuts"] == 0


def test_scratching_takes_back_only_our_text_in_the_same_window(desktop, speaker):
    first, app = desktop.editor(), speaker()
    app.say("One.", "Two.", "Three.")
    for left in ("One. Two.", "One."):
        app.say("Scratch that.")
        first.expect(left)
    second = desktop.editor()
    app.apps.keyboard.write("Theirs")
    app.say("Scratch that.")
    assert "nothing to scratch" in app.problems[-1]
    second.expect("Theirs")
    first.expect("One.")


@on_x11
@pytest.mark.parametrize("user_input", [("key", "x"), ("mousemove", "700", "450", "click", "1")])
def test_nothing_is_scratched_once_the_user_has_typed_or_clicked(desktop, speaker, user_input):
    target, app = desktop.editor(), speaker(cancel_key="F9")
    wait_for(lambda: app.state.hotkey)
    app.say("One.", "Two.")
    desktop.keys("key", "F9", "sleep", "0.3")  # our own keys do not count
    app.say("Scratch that.")
    target.expect("One.")
    desktop.keys(*user_input, "sleep", "0.3")
    app.say("Scratch that.")
    assert "nothing to scratch" in app.problems[-1]
    assert target.text.startswith("One.")


@on_x11
@pytest.mark.parametrize("layout", ["us", "ru"])
def test_a_held_hotkey_goes_down_and_up_once_and_reaches_no_window(desktop, back_end, layout):
    target, keys = desktop.editor(), []
    back_end.hotkeys.bind({"dictate": parse_chord("ctrl+alt+j")}, keys.append)
    desktop.set_layout(layout)
    control, alt, j, num_lock = "37", "64", "44", "77"
    desktop.keys("key", num_lock, "keydown", control, alt, j, "sleep", "1.2", "keyup", control, alt)
    assert keys == [DOWN]
    desktop.keys("keyup", j)
    wait_for(lambda: len(keys) > 1)
    assert keys == [DOWN, UP]
    assert (target.text, target.seen["shortcuts"]) == ("", 0)


@on_x11
def test_a_hotkey_that_is_taken_is_named(desktop, back_end):
    with pytest.raises(DictationError, match=r"already uses Alt\+F4"):
        back_end.hotkeys.bind({"dictate": parse_chord("Alt+F4")}, print)


def test_a_terminal_gets_a_command_with_no_profile(desktop, speaker):
    terminal, app = desktop.terminal(app="Unheard"), speaker(polish=True)
    app.say("Git push dash dash force.")
    terminal.expect("git push --force")

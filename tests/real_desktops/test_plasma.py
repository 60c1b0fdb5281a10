"""On Plasma the focus comes from KWin, and private text is typed. Run with `-m plasma`."""

import pytest

from tests.real_desktops.test_input_method import expect
from tests.rig.debian.plasma import Plasma
from tests.rig.debian.speaker import Speaker
from tests.rig.debian.targets import Konsole, KWrite


@pytest.fixture(scope="module")
def plasma(log_in):
    with log_in(Plasma) as desktop:
        yield desktop


@pytest.fixture(scope="module")
def programs(plasma):
    (speaker := Speaker(plasma)).ask_consent()
    return speaker, Konsole(plasma), KWrite(plasma)


@pytest.fixture
def opened(programs):
    speaker, _, editor = programs
    editor.focus()
    speaker.apply("keys('Ctrl+A', 'Delete')")
    expect(editor, "")
    speaker.problems.clear()
    return programs


def test_speech_stays_with_its_window_and_can_be_taken_back(plasma, opened):
    speaker, terminal, editor = opened
    speaker.say("Mine.")
    speaker.say("Good 👍🏽")
    speaker.say("Scratch that.")
    expect(editor, "Mine.")
    speaker.begin()
    terminal.focus()
    speaker.finish("Astray.")
    assert (speaker.held, terminal.text) == ("Astray.", "")

    speaker.say("Insert that.")
    speaker.say("Scratch that.")
    expect(terminal, typed := "Astray." + "\x7f" * 7)
    speaker.say("One new line two")
    plasma.strike("x")
    speaker.say("Scratch that.")
    assert "caret may have moved" in speaker.problems[-1]
    expect(terminal, f"{typed}One Twox")


def test_words_are_selected_and_replaced(opened):
    speaker, _, editor = opened
    speaker.say("See you on Monday at noon.")
    speaker.apply("Edit(select=(-15, -9), write='Friday', then_select=(9, 9))")
    speaker.say("Bye.")
    expect(editor, "See you on Friday at noon. Bye.")
    assert speaker.problems == []


def test_private_text_never_touches_the_clipboard(plasma, opened):
    speaker, _, editor = opened
    plasma.copy("Copied")
    plasma.start("wl-paste", "--watch", "echo", "changed", log="watch")
    changes = plasma.logs / "watch.log"
    plasma.wait_for(changes.read_text, "the watcher")
    speaker.change_settings(private=True)
    speaker.say("My PIN is 12, OK?")
    expect(editor, "My PIN is 12, OK?")
    speaker.say("Привет.")
    assert (speaker.held, changes.read_text()) == ("Привет.", "changed\n")
    assert "kept off the clipboard" in speaker.problems[0]
    speaker.change_settings(private=False)


def test_the_clipboard_outlives_us(plasma, opened):
    """It comes last, since it ends the speaker."""
    speaker, _, editor = opened
    plasma.start("wl-copy", "--foreground", "--primary", "Selected")
    plasma.wait_for(
        lambda: plasma.run("wl-paste", "--primary", check=False) == "Selected\n", "the selection"
    )
    speaker.say("Pasted.")
    expect(editor, "Pasted.")
    speaker.quit()
    assert plasma.run("wl-paste", "--primary") == "Selected\n"

"""Text goes through a real IBus, and the user's own input method comes back."""

import os
from contextlib import closing

import pytest

from dictation import DictationError
from dictation.app.state import Destination
from dictation.caret import Caret
from dictation.desktop.ibus.bus import find_address
from dictation.pipeline.events import Event
from dictation.text.edit import Edit
from tests.desktop.conftest import SENTENCE, expect_words
from tests.desktop.test_caret import expect
from tests.rig.desktop import wait_for
from tests.rig.ibus import USERS_OWN, IBusX11
from tests.rig.speaker import segment


@pytest.fixture
def desktop(monkeypatch):
    with closing(IBusX11()) as desktop:
        for name, value in desktop.environment.items():
            monkeypatch.setenv(name, value)
        yield desktop


@pytest.fixture
def accessible(desktop):
    return desktop


@pytest.fixture
def no_keyboard(monkeypatch):
    """As on GNOME before Remote Desktop is allowed: no keys, and no word of the focus."""

    def refuse(_):
        raise DictationError("There is no keyboard.", "Allow one.")

    monkeypatch.setattr("dictation.desktop.x11.keyboard.X11Keyboard", refuse)


def wait_for_field(app):
    wait_for(app.apps.input_method.context)


def speak(app, live_words):
    """Gives the utterance's target, and what ends its hold on the input method."""
    end_hold, target = app.outputs.reserve_input_method(Destination.FOCUSED_APP), app.begin()
    app.apps.show_words_in(target)
    app.show(target, Event(type="partial", text=live_words))
    return target, end_hold


@pytest.mark.parametrize("is_wanted", [True, False])
def test_text_is_committed_unless_that_is_turned_off(desktop, speaker, is_wanted):
    editor, app = desktop.editor(), speaker(input_method=is_wanted)
    wait_for_field(app)
    app.say("Grüße, 你好 😀.")
    editor.expect("Grüße, 你好 😀.")
    assert editor.seen["committed"] == (editor.text if is_wanted else "")
    desktop.wait_until_given_back()


def test_gtk_takes_text_and_edits_with_no_keyboard(desktop, no_keyboard, speaker, reader):
    desktop.mousepad("")
    app = speaker(polish=True)
    expect(reader, Caret())
    wait_for_field(app)
    for said, result in [
        ("Send it to Anna.", "Send it to Anna."),
        ("Replace Anna with Maria.", "Send it to Maria."),
        ("Press enter.", "Send it to Maria.\n"),
    ]:
        target, end_hold = speak(app, "")
        app.send(said, target)
        expect(reader, Caret(result))
        end_hold()
        desktop.wait_until_given_back()
    assert app.problems == []


def test_a_window_that_is_not_connected_is_pasted_into(desktop, speaker):
    desktop.editor()
    app = speaker()
    wait_for_field(app)
    terminal = desktop.terminal()
    wait_for(lambda: not app.apps.input_method.context())
    app.say("Not lost.")
    terminal.expect("Not lost.")


def test_with_no_field_and_no_keyboard_the_text_is_held(desktop, no_keyboard, speaker):
    desktop.terminal()
    app = speaker()
    app.say("Not lost.")
    assert app.state.held == "Not lost."
    assert "There is no keyboard" in app.problems[0]


def test_text_arrives_when_ibus_dies_during_the_speech_and_when_it_is_back(desktop, speaker):
    terminal, app = desktop.terminal(), speaker()
    target, _ = speak(app, "")
    desktop.kill_ibus()
    app.send("Not lost.", target)
    terminal.expect("Not lost.")

    desktop.start_ibus()
    editor = desktop.editor()
    wait_for_field(app)
    app.say("Back.")
    wait_for(lambda: editor.seen["committed"] == "Back.")


def test_keys_pass_and_an_engine_chosen_meanwhile_is_kept(desktop, speaker):
    desktop.set_layout("de")
    editor, app = desktop.editor(), speaker()
    wait_for_field(app)
    _, end_hold = speak(app, "")
    assert desktop.engine == "dictation"
    desktop.keys("key", "29", "47", "shift+48")
    editor.expect("zöÄ")
    assert desktop.choose_engine("xkb:fr::fra")
    end_hold()
    desktop.wait_until_given_back("xkb:fr::fra")


def test_an_engine_that_is_still_starting_as_ours_goes_is_kept(desktop, speaker):
    desktop.editor()
    wait_for_field(app := speaker())
    _, end_hold = speak(app, "")
    assert desktop.engine == "dictation"
    with desktop.engines_stalled():
        end_hold()
        desktop.choose_engine("xkb:fr::fra")  # it returns when a later request cancels it
    desktop.wait_until_given_back("xkb:fr::fra")


@pytest.mark.parametrize("is_wanted", [True, False])
def test_live_words_stand_at_the_caret_and_leave_nothing(desktop, speaker, patience, is_wanted):
    editor, app = desktop.editor(), speaker(words_at_caret=is_wanted)
    wait_for(app.apps.caret)
    wait_for_field(app)
    target, end_hold = speak(app, "Life words")
    app.send("Live words.", target)
    end_hold()
    editor.expect("Live words.")
    assert editor.seen["preedits"] == (["", "Life words", ""] if is_wanted else [""])


def test_live_words_leave_a_selection_that_is_made_at_any_time(desktop, speaker, reader, patience):
    editor, app = desktop.editor(), speaker(polish=True)
    desktop.keys("type", "Mine")
    expect(reader, Caret("Mine"))
    wait_for_field(app)
    target, end_hold = speak(app, "")
    desktop.keys("key", "ctrl+a")
    expect(reader, Caret(selected="Mine"))
    app.show(target, Event(type="partial", text="Cancelled"))
    end_hold()
    desktop.wait_until_given_back()
    assert (editor.text, editor.seen["preedits"]) == ("Mine", [""])


def test_live_words_wait_while_earlier_speech_is_being_written(desktop, speaker, patience):
    editor, app = desktop.editor(), speaker()
    wait_for(app.apps.caret)
    wait_for_field(app)
    target, end_hold = speak(app, "")
    app.apps.reach(target)
    app.show(target, Event(type="partial", text="Too early"))
    app.apps.apply(Edit(write="First."), segment(""))
    editor.expect("First.")
    end_hold()
    assert editor.seen["preedits"] == [""]


def test_hands_free_it_is_given_back_between_sentences_and_after_a_crash(
    desktop, launch, sound, sentence
):
    editor = desktop.editor()
    app = launch("--background", mode="always")
    assert desktop.engine == USERS_OWN
    sound.play(sentence).wait()
    expect_words(editor, SENTENCE)
    desktop.wait_until_given_back()
    assert app.ask("status") == "listening"
    assert "IBus input method" in app.command("doctor").stdout

    def is_speaking():
        playing = sound.play(sentence)
        while playing.poll() is None:
            if desktop.engine == "dictation":
                return True
        return False

    wait_for(is_speaking)
    app.process.kill()
    desktop.wait_until_given_back()


@pytest.mark.parametrize(
    ("wayland", "x11", "ending"),
    [("wayland-1", ":0", "unix-wayland-1"), ("", ":7.0", "unix-7"), ("", "far:10.0", "far-10")],
)
def test_the_daemon_of_this_display_is_found(monkeypatch, tmp_path, wayland, x11, ending):
    machine_id = tmp_path / "machine-id"
    machine_id.write_text("abc\n")
    monkeypatch.setattr("dictation.desktop.ibus.bus._MACHINE_IDS", [machine_id])
    environment = {"XDG_CONFIG_HOME": str(tmp_path), "WAYLAND_DISPLAY": wayland, "DISPLAY": x11}
    monkeypatch.setattr(os, "environ", environment)
    with pytest.raises(DictationError, match="not running"):
        find_address()
    (tmp_path / "ibus" / "bus").mkdir(parents=True)
    (tmp_path / "ibus" / "bus" / f"abc-{ending}").write_text("# Note\nIBUS_ADDRESS=unix:path=/x\n")
    assert find_address() == "unix:path=/x"

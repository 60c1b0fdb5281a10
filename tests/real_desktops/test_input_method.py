"""On GNOME, Dictation is an input method."""

from functools import cache

import pytest

from benchmarks.corpus import normalise
from tests.real_desktops.conftest import SENTENCE
from tests.rig.debian.app import App
from tests.rig.debian.gnome import Gnome
from tests.rig.debian.speaker import Speaker
from tests.rig.debian.targets import Firefox, Mousepad, Terminal, TextEditor

BACKSPACE = "\x7f"


@pytest.fixture(scope="module")
def gnome(log_in):
    with log_in(Gnome) as desktop:
        yield desktop


@pytest.fixture(scope="module")
def shared_speaker(gnome):
    return Speaker(gnome)


@pytest.fixture
def speaker(shared_speaker):
    shared_speaker.problems.clear()
    yield shared_speaker
    shared_speaker.rest()


@pytest.fixture(scope="module")
def shared_firefox(gnome, shared_speaker):
    shared_speaker.rest()  # by then it has turned accessibility on, which Firefox reads at launch
    return Firefox(gnome)


@pytest.fixture
def firefox(gnome, shared_firefox):
    shared_firefox.focus()
    gnome.strike("ctrl+a", "backspace")
    expect(shared_firefox, "")
    return shared_firefox


@pytest.fixture(scope="module")
def terminal(gnome):
    return Terminal(gnome)


@pytest.fixture(scope="module")
def opened(gnome):
    return cache(lambda kind: kind(gnome))


def expect(target, text):
    try:
        target.desktop.wait_for(lambda: target.text == text, repr(text), 60)
    except AssertionError:
        pytest.fail(f"It has {target.text!r}, not {text!r}")


def wait_for_engine(gnome, name):
    gnome.wait_for(lambda: gnome.run("ibus", "engine", check=False).strip() == name, name)


@pytest.mark.parametrize("kind", [TextEditor, Mousepad])
def test_an_editor_takes_edits_keys_and_long_text(gnome, speaker, opened, kind):
    editor = opened(kind)
    for said, result in [
        ("Send it to Anna.", "Send it to Anna."),
        ("Thanks.", "Send it to Anna. Thanks."),
        ("Scratch that.", "Send it to Anna."),
        ("Replace Anna with Zoë.", "Send it to Zoë."),
        ("Good 👍🏽 e\u0301", "Send it to Zoë. Good 👍🏽 e\u0301"),
        ("Scratch that.", "Send it to Zoë."),
        ("Press enter.", "Send it to Zoë.\n"),
    ]:
        speaker.say(said)
        expect(editor, result)
    long = "".join(chr(0x4E00 + number) for number in range(1500))  # past a Wayland message
    speaker.say(long)
    gnome.wait_for(lambda: long in editor.text, "the long text")
    assert speaker.problems == []


def test_text_is_scratched_although_the_window_was_named_only_after_it(speaker, opened):
    (editor := opened(Mousepad)).focus()
    before = editor.text
    with speaker.with_the_window_unnamed():
        speaker.say("Oops.")
    editor.desktop.wait_for(lambda: "Oops." in editor.text, "the text")
    speaker.say("Scratch that.")
    assert speaker.problems == []
    expect(editor, before)


def test_gtk_4_cannot_be_told_to_select_so_keys_do_it(speaker, opened):
    speaker.ask_consent()
    (editor := opened(TextEditor)).focus()
    speaker.apply("keys('Ctrl+A', 'Delete')")
    speaker.say("See you on Monday at noon.")
    speaker.apply("Edit(select=(-15, -9), write='Friday', then_select=(9, 9))")
    speaker.say("Bye.")
    expect(editor, "See you on Friday at noon. Bye.")
    assert speaker.problems == []


def test_text_is_fitted_to_what_the_user_typed_and_taken_back(gnome, speaker, firefox):
    gnome.strike("i", "t", "space", "i", "s")
    expect(firefox, "it is")
    speaker.say("Really good.")
    expect(firefox, "it is really good.")
    speaker.say("Thanks.")
    expect(firefox, "it is really good. Thanks.")
    speaker.say("Scratch that.")
    expect(firefox, "it is really good.")
    speaker.say("Press enter.")
    expect(firefox, "it is really good.\n")
    assert speaker.problems == []


def test_a_terminal_takes_backspaces_and_enter(speaker, terminal):
    terminal.focus()
    before = terminal.text
    speaker.say("Oops.")
    expect(terminal, before := f"{before}Oops.")
    speaker.say("Scratch that.")
    expect(terminal, before := before + BACKSPACE * 5)
    speaker.say("One new line two")
    speaker.say("Press enter.")
    expect(terminal, f"{before}One Two\r")


def test_nothing_is_written_or_erased_after_the_focus_has_moved(speaker, firefox, terminal):
    firefox.focus()
    speaker.say("Mine.")
    expect(firefox, "Mine.")
    speaker.begin()
    terminal.focus()
    firefox.focus()
    speaker.finish("Astray.")
    assert speaker.held == "Astray."
    assert "focus moved" in speaker.problems[0]

    terminal.focus()
    before = terminal.text
    speaker.say("Scratch that.")
    speaker.say("Insert that.")
    expect(terminal, f"{before}Astray.")
    assert firefox.text == "Mine."


def test_a_password_arrives_and_is_not_stored(gnome, speaker, firefox):
    gnome.strike("f2")
    gnome.wait_for(lambda: firefox.fields["focus"] == "password", "the password field")
    speaker.say("Swordfish.")
    gnome.wait_for(lambda: firefox.fields["password"].lower() == "swordfish", "the password")
    assert not any("swordfish" in text.lower() for text in speaker.history)
    gnome.strike("f2")
    gnome.wait_for(lambda: firefox.fields["focus"] == "textarea", "the text area")


def test_live_words_spare_a_selection_and_a_half_composed_word(gnome, speaker, firefox, sentence):
    App.configure(gnome, mode="hold", guide=False, pause=10)
    app = App(gnome, "--background")
    gnome.accept_shortcuts()
    app.wait_until("idle")
    firefox.focus()

    gnome.hold("ctrl", "shift", "space")
    app.wait_until("listening")
    gnome.sound.play(sentence).wait()
    gnome.wait_for(lambda: "worst" in normalise(firefox.fields["composing"]), "the live words")
    assert firefox.text == ""
    gnome.release("ctrl", "shift", "space")  # in this order, the portal reports no release
    firefox.expect_words(SENTENCE)
    app.wait_until("idle")

    gnome.strike("ctrl+a")
    speak_and_cancel(gnome, app, sentence)
    assert normalise(firefox.text) == SENTENCE
    assert not firefox.fields["composing"]

    app.command("start")
    app.wait_until("listening")
    gnome.sound.play(sentence).wait()
    wait_for_engine(gnome, "dictation")
    gnome.run(
        "gsettings", "set", "org.gnome.desktop.input-sources", "sources", "[('ibus', 'hangul')]"
    )
    wait_for_engine(gnome, "hangul")
    gnome.strike("backspace", "shift+space", "g", "k")
    gnome.wait_for(lambda: firefox.fields["composing"] == "하", "a Korean syllable")
    app.command("cancel")
    app.wait_until("idle")
    speak_and_cancel(gnome, app, sentence)
    speaker.look_for_a_field()  # a program that has registered no engine yet
    gnome.strike("s", "space")
    gnome.wait_for(lambda: "한" in firefox.text, "the whole syllable")
    assert not gnome.find_window("Remote Desktop")


def speak_and_cancel(gnome, app, recording):
    app.command("start")
    app.wait_until("listening")
    gnome.sound.play(recording).wait()
    app.command("cancel")
    app.wait_until("idle")

"""The hotkey and the clipboard while Dictation's own window has the focus, on X11."""

from contextlib import closing

from benchmarks.corpus import normalise
from dictation.desktop.x11.connection import Connection
from dictation.desktop.x11.programs import process_id
from tests.desktop.conftest import HOTKEY, SENTENCE, expect_words, on_x11
from tests.rig.desktop import wait_for

pytestmark = on_x11


def focus_our_window(desktop):
    def has_focus():
        desktop.run("xdotool", "search", "--onlyvisible", "--name", "^Dictation$", "windowactivate")
        return desktop.focused_title() == "Dictation"

    wait_for(has_focus)


def is_kept_by_another_process(app):
    with closing((x := Connection()).display):
        owner = x.display.get_selection_owner(x.atom("CLIPBOARD"))
        return process_id(x, owner.id) != app.process.pid


def copied_transcript(desktop):
    desktop.keys("key", "ctrl+a", "ctrl+c", "ctrl+End", "sleep", "0.1")
    return desktop.clipboard_text()


def test_speech_goes_to_the_transcript_and_a_restored_clipboard_can_be_pasted_there(
    desktop, launch, sound, sentence
):
    app, editor = launch(), desktop.editor()
    wait_for(lambda: app.ask("hotkey"))
    desktop.copy_text("Copied")
    app.dictate(sound, sentence)  # after which we serve the clipboard
    expect_words(editor, SENTENCE)
    focus_our_window(desktop)
    wait_for(lambda: is_kept_by_another_process(app))
    desktop.keys(
        "mousemove",
        "--window",
        desktop.run("xdotool", "getactivewindow").strip(),
        "150",
        "300",
        "click",
        "1",
    )
    desktop.keys("key", "ctrl+v", "keydown", *HOTKEY)
    app.wait_until("listening")
    sound.play(sentence).wait()
    desktop.keys("keyup", *HOTKEY)
    app.wait_until("idle")
    wait_for(lambda: "times" in copied_transcript(desktop), 20)
    assert normalise(desktop.clipboard_text()) == f"copied {SENTENCE}"

"""Spoken commands in other people's apps. benchmarks/voice_mail.py has the long runs."""

from contextlib import closing

import pytest

from dictation.app.state import OverlayChoices
from dictation.hotwords.retyped import Correction
from dictation.hotwords.term import Hotword
from dictation.text.field import Field
from tests.desktop.conftest import on_x11
from tests.desktop.test_editing import Document
from tests.rig.desktop import wait_for
from tests.rig.speaker import Speaker

pytestmark = pytest.mark.usefixtures("patience")


def test_a_mail_is_mended_and_saved_and_a_menu_takes_keys(accessible, reader, tmp_path):
    accessible.mousepad("Dear Chivorne,\nIt is really late. Come on Monday.")
    with closing(Speaker(tmp_path, polish=True)) as app:
        app.hotwords.add([Hotword("Siobhan")])
        wait_for(app.apps.caret)
        app.say("Go to the end of the document.", "Select Monday.")
        Document(app, reader, Field("Dear Chivorne,\nIt is really late. Come on ", "Monday", "."))
        app.say("Friday.", "Delete really.", "Replace late with early.", "Undo that.")
        app.say("Correct Siobhan.")
        assert [e.text for e in app.seen if isinstance(e, OverlayChoices)][-1][:9] == "1 Siobhan"
        app.say("Choose one.", "Select giraffe.", "Press alt F.", "Press escape.")
        app.say("Press control S.")
        (file,) = accessible.folder.glob("document-*.txt")
        wait_for(lambda: file.read_text().strip() == "Dear Siobhan,\nIt is late. Come on Friday.")
        assert Correction("Chivorne", "Siobhan") in app.seen
        assert (len(app.problems), app.state.held) == (1, "")
        assert "“giraffe” is not in the text" in app.problems[0]


@on_x11
def test_in_a_terminal_keys_work_and_no_command_stops_a_program(desktop, speaker):
    terminal, app = desktop.terminal(), speaker(polish=True)
    app.say("Press control A.", "Move left two characters.", "Cut that.", "Undo that.")
    terminal.expect("\x01\x1b[D\x1b[D")
    assert "no key for that" in app.problems[0]
    assert "nothing to undo" in app.problems[1]


@on_x11
def test_in_our_own_window_keys_go_to_the_transcript_unless_a_dialog_covers_it(desktop, speaker):
    window, app = desktop.terminal(), speaker(polish=True)  # it stands in for ours
    app.outputs.own_window_is_active = True
    app.say("Press down.", "Press escape.")
    app.outputs.transcript.is_covered = True
    app.say("Press up.")
    app.outputs.own_window_is_active = False
    app.say("Press one.")
    window.expect("\x1b\x1b[A1")


@on_x11
@pytest.mark.long
def test_by_voice_a_word_is_replaced_and_listening_stops(desktop, launch, sound, say, load_engine):
    load_engine("parakeet-v3")
    app, editor = launch("--background", model="parakeet-v3", polish=True), desktop.editor()
    app.dictate(sound, say("We can meet on Monday."))
    app.dictate(sound, say("Replace Monday with Friday."))
    editor.expect("We can meet on Friday.")
    app.command("start")
    app.wait_until("listening")
    sound.play(say("Stop listening.")).wait()
    app.wait_until("idle")
    assert editor.text == "We can meet on Friday."

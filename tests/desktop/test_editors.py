"""Dictation fits the text around the caret, in other people's editors."""

from contextlib import closing

import pytest

from benchmarks.corpus import normalise
from dictation.app.state import OverlayWords, Phase
from dictation.caret import Caret
from dictation.desktop.caret import CaretReader
from tests.desktop.conftest import SENTENCE
from tests.desktop.test_caret import END, LEFT, expect, move
from tests.rig.desktop import wait_for
from tests.rig.live import Watched
from tests.rig.speaker import Speaker

pytestmark = pytest.mark.usefixtures("patience")


@pytest.fixture
def app(accessible, tmp_path):
    with closing(Speaker(tmp_path, polish=True)) as speaker:
        yield speaker


@pytest.mark.parametrize("editor", ["mousepad", "qt_editor", "firefox", "writer"])
def test_text_is_fitted_a_selection_replaced_and_words_edited(accessible, reader, app, editor):
    getattr(accessible, editor)("I sent the slides today.")
    expect(reader, Caret(after="I sent the slides today."))
    move(accessible, reader, END + LEFT * 13, Caret("I sent the ", "slides today."))
    app.say("Um, quarterly.")
    expect(reader, Caret("I sent the quarterly ", "slides today."))

    select = END + LEFT * 13 + ["shift+Right"] * 6
    move(accessible, reader, select, Caret("I sent the quarterly ", " today.", selected="slides"))
    app.say("Figures.")
    expect(reader, Caret("I sent the quarterly figures", " today."))

    move(accessible, reader, END, Caret("I sent the quarterly figures today."))
    app.say("See you on Tuesday, no wait, Friday.", "Replace figures with numbers.")
    expect(reader, Caret("I sent the quarterly numbers today. See you on Friday."))
    assert app.problems == []


def test_nothing_is_erased_that_is_not_what_we_typed(accessible, reader, app):
    editor = accessible.editor()
    expect(reader, Caret())
    app.say("This is mine.")
    app.apps.keyboard.write(" Not so.")  # as the editor itself might, with no key of the user's
    expect(reader, Caret("This is mine. Not so."))
    app.say("Scratch that.")
    assert "nothing to scratch" in app.problems[0]
    assert editor.text == "This is mine. Not so."


def test_an_app_that_stops_answering_is_fitted_by_what_it_told_at_first(
    accessible, reader, app, monkeypatch
):
    editor = accessible.editor()
    accessible.keys("type", "I sent the")
    expect(reader, Caret("I sent the"))
    target = wait_for(lambda: (begun := app.begin()).caret and begun)
    monkeypatch.setattr(CaretReader, "read", lambda *_: None)
    app.send("Slides.", target)
    app.send("Thank you.", target)
    editor.expect("I sent the slides. Thank you.")


def test_in_a_password_field_nothing_is_shown_or_kept(
    accessible, reader, sound, sentence, tmp_path
):
    field = "<input type=password autofocus oninput='document.title=this.value'>"
    accessible.firefox(html=field)
    expect(reader, Caret(is_password=True))
    with closing(Watched(tmp_path / "config", polish=True, hotkey="F9", mode="hold")) as app:
        app.join_desktop()
        wait_for(app.outputs.apps.caret)
        wait_for(lambda: app.state.hotkey)
        accessible.keys("keydown", "F9")  # which takes the focus from the field
        app.wait_until(Phase.LISTENING)
        sound.play(sentence).wait()
        accessible.keys("keyup", "F9")
        wait_for(lambda: normalise(accessible.focused_title()).startswith(SENTENCE))
    assert [each.text for each in app.seen if isinstance(each, OverlayWords) and each.text] == []
    assert "times" not in repr(app.seen)
    assert [path.name for path in app.folder.iterdir()] == ["settings.toml"]

"""The transcript's selection, the sheet of commands, the page of the user's own, and the guide."""

import pytest
from PySide6.QtGui import QGuiApplication

from dictation import DictationError
from dictation.storage.commands import read_commands
from dictation.ui.guide.fix_step import FixStep
from dictation.ui.overlay import Overlay
from dictation.ui.settings.commands import CommandsPage
from tests.ui.test_readings import say, window  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def commands(window):
    return window.spoken_commands


def test_the_transcript_shows_what_is_selected_and_speech_replaces_it(window, commands):
    view = window.transcript
    for speech in ("See 😀 you on Monday at noon.", "Select Monday.", "Copy that."):
        say(window, speech)
    assert view.textCursor().selectedText() == QGuiApplication.clipboard().text() == "Monday"
    for speech in ("Friday.", "Go to the end of the line.", "Bye."):
        say(window, speech)
    assert view.toPlainText() == "See 😀 you on Friday at noon. Bye."
    assert view.textCursor().atEnd()


def test_the_sheet_comes_and_goes_by_voice_in_the_language_in_use(window, commands):
    say(window, "Switch to German.")
    say(window, "What can I say?")
    assert commands.sheet.isVisible()
    assert "markiere Bericht" in commands.sheet.text.toPlainText()
    say(window, "What can I say?")
    assert commands.sheet.isHidden()


def test_choices_stay_in_the_overlay_until_the_next_utterance(window, commands):
    overlay = Overlay()
    window.bridge.overlay_words.connect(overlay.show_words)
    say(window, "Ask Sasha{Sarah} today.")
    say(window, "Correct Sasha.")
    assert overlay.text.startswith("1 Sarah   2 Saoirse")
    say(window, "Choose two.")
    assert (window.transcript.toPlainText(), overlay.text) == ("Ask Saoirse today.", "")
    overlay.close()


def test_own_commands_are_saved_beside_what_was_written_by_hand(window, tmp_path):
    by_hand = '# Mine\n[en]\nliteral = "verbatim"\n[en.marks]\nsmiley = " :-) "\ndash = ""\n'
    (tmp_path / "commands.toml").write_text(by_hand)
    page = CommandsPage(window.controller)
    assert (page.phrase.text(), page.value.text(), page.table.rowCount()) == ("smiley", ":-)", 2)
    page.remove_button.click()
    for phrase, keys, app in (
        ("wipe it", "backspace, Backspace", ""),
        ("new tab", "Ctrl+Tee", "fox"),
    ):
        page.add_button.click()
        page.phrase.setText(phrase)
        page.value.setText(keys)
        page.app.setText(app)
    with pytest.raises(DictationError, match="Tee” is not a key"):
        page.save()
    assert (tmp_path / "commands.toml").read_text() == by_hand
    page.value.setText("Ctrl+T")
    page.save()
    saved = read_commands(tmp_path)["en"]
    assert "# Mine" in (tmp_path / "commands.toml").read_text()
    assert "verbatim" in saved.literal
    assert not {"smiley", "dash"} & saved.marks.keys()
    assert "newtab" in saved.in_app("Firefox").keys.keys() - saved.keys.keys()
    say(window, "Hello.")
    say(window, "Wipe it.")
    assert window.transcript.toPlainText() == "Hell"


def test_a_faulty_file_of_commands_is_never_saved_over(window, tmp_path):
    (tmp_path / "commands.toml").write_text("[en.marks")
    page = CommandsPage(window.controller)
    page.save()
    assert "not used" in page.note.text()
    assert not page.add_button.isEnabled()
    assert (tmp_path / "commands.toml").read_text() == "[en.marks"


def test_the_guide_s_last_step_is_done_by_what_it_asks_for(window, qtbot):
    step = FixStep(window.controller, window.bridge)
    qtbot.addWidget(step)
    step.show()
    step.show_state(window.controller.state)
    sentence, command = (each.partition("”")[0] for each in step.text.text().split("“")[1:])
    say(window, sentence)
    assert not step.outcome.text()
    say(window, command)
    assert step.outcome.text().startswith("✓")

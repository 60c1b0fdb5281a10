"""Speakers in the editor."""

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from dictation.app.stores import delete, stores_of
from dictation.text.recording import Line
from dictation.ui.files import FilesDialog
from dictation.ui.recordings.dialogs import NameDialog, VoicesDialog
from tests.rig.recordings import recording_of
from tests.rig.talks import turns

SAID = [Line("Is it so?", "Speaker 1"), Line("No. Well, yes.", "A&B"), Line("Good.", "Speaker 1")]


def lines(editor):
    return [each.line for each in editor.text.recording.paragraphs]


def choose(editor, submenu, title):
    editor.speakers.aboutToShow.emit()
    next(action for action in submenu.actions() if action.text() == title).trigger()


def name(qtbot, editor, text, *, remember=False):
    editor.speakers.name_action.trigger()
    dialog = editor.findChildren(NameDialog)[-1]
    qtbot.keyClicks(dialog.field, text)  # over the name that is there
    dialog.remember.setChecked(remember)
    dialog.accept()


@pytest.fixture
def editor(window, sentence):
    heard = recording_of((0, " ".join(line.text for line in SAID)), file=sentence)
    window.tabs.show_page(window.files)
    window.files.add(heard.rewritten(0, 1, SAID))
    return window.files.editor


def test_naming_merging_and_giving_a_turn_are_one_step_each(editor, qtbot):
    text, menu = editor.text, editor.speakers
    name(qtbot, editor, "Ann")
    assert [line.speaker for line in lines(editor)] == ["Ann", "A&B", "Ann"]
    text.undo()
    text.moveCursor(QTextCursor.MoveOperation.Start)
    choose(editor, menu.merge, "A&&B")
    assert [line.speaker for line in lines(editor)] == ["A&B"] * 3
    text.undo()
    text.setTextCursor(text.document().find("Well,"))
    choose(editor, menu.give, "Speaker 1")
    assert lines(editor)[1:4] == [
        Line("No. ", "A&B"),
        Line("Well,", "Speaker 1"),
        Line(" yes.", "A&B"),
    ]
    assert text.recording.paragraphs[2].words[0].start == 2
    text.undo()
    assert lines(editor) == SAID

    second = text.cursorRect(QTextCursor(text.document().findBlockByNumber(1))).topLeft()
    qtbot.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=second + QPoint(20, -8))
    assert (menu.isVisible(), text.speaker()) == (True, "A&B")
    menu.hide()


def test_in_private_mode_a_copy_is_secret_and_no_voice_is_remembered(editor, window, wait, qtbot):
    window.controller.change_settings(private=True)
    wait(editor.private_note.isVisible)
    editor.text.selectAll()
    editor.text.copy()
    assert QApplication.clipboard().mimeData().data("x-kde-passwordManagerHint") == b"secret"
    QApplication.clipboard().clear()
    name(qtbot, editor, "Ann", remember=True)
    assert not editor.findChild(NameDialog).remember.isEnabled()


def test_speakers_are_found_counted_again_and_remembered_only_on_request(
    open_window, wait, qtbot, two_cities, say, tmp_path
):
    window, said = open_window("whisper-tiny.en"), turns(two_cities, say)

    def transcribed(file, parts):
        window.files.close_editor()
        soundfile.write(tmp_path / file, np.concatenate(parts), 16_000)
        window.open_files([tmp_path / file])
        window.findChildren(FilesDialog)[-1].start_button.click()
        wait(lambda: window.files.editor)
        return window.files.editor

    editor, voices = transcribed("first.wav", said[:2]), window.controller.voices
    assert [line.speaker for line in lines(editor)] == ["Speaker 1", "Speaker 2"]
    name(qtbot, editor, "Al")
    found = editor.text.recording
    choose(editor, editor.speakers.counts, "1")
    wait(lambda: editor.text.recording.speakers == ["Al"])
    choose(editor, editor.speakers.counts, "2")
    wait(lambda: editor.text.recording == found)
    assert not voices.known()
    editor.text.moveCursor(QTextCursor.MoveOperation.End)
    name(qtbot, editor, "Zoe", remember=True)
    wait(voices.known)

    editor = transcribed("second.wav", said[2:])
    assert editor.text.recording.speakers == ["Speaker 1", "Zoe"]
    voices.remember("Bo", voices.known()["Zoe"])
    listed = VoicesDialog(window, window.controller)
    listed.forget_button.click()
    assert [listed.list.item(0).text()] == list(voices.known()) == ["Zoe"]
    delete(store for store in stores_of(window.controller) if store.is_ticked)
    assert not list(tmp_path.rglob("voices.json*"))

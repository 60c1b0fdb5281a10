import os
import subprocess

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox
from shiboken6 import isValid

from dictation.app.controller import Controller
from dictation.app.recordings import Recordings
from dictation.app.work_thread import WorkThread
from dictation.models.library import Library
from dictation.text.recording import Line
from dictation.ui.bridge import Bridge
from dictation.ui.files import FilesDialog
from dictation.ui.recordings.page import FilesPage
from tests.rig.recordings import recording_of

Key, Modifier = Qt.Key, Qt.KeyboardModifier
SAID = [(0, "🙂 Ask ~Shivon today."), (6, "Is ~shivon in Shivonia?")]


def pitch_hz(second):
    return 300 + 100 * second


@pytest.fixture
def page(qtbot, speakers, tmp_path, homes):
    """With an editor open. Each second of its sound has a pitch of its own."""
    times = np.arange(16_000) / 16_000
    tones = [0.5 * np.sin(2 * np.pi * pitch_hz(second) * times) for second in range(10)]
    soundfile.write(tmp_path / "talk.wav", np.concatenate(tones), 16_000)
    controller = Controller(tmp_path / "config", Library())
    page = FilesPage(controller, Bridge())
    page.controller = controller
    page.resize(700, 500)
    with qtbot.waitActive(page):
        page.show()
    page.add(recording_of(*SAID, file=tmp_path / "talk.wav", pace=1))
    yield page
    page.close_editor()
    page.recordings.flush()
    controller.close()
    page.hide()
    page.deleteLater()


@pytest.fixture
def press(qtbot):
    def press(*keys, modifier=Modifier.NoModifier):
        for key in keys:
            send = qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick
            send(QApplication.focusWidget(), key, modifier)

    return press


def lines(page):
    return [each.line for each in page.editor.text.recording.paragraphs]


def name_speaker(editor, name, press, wait):
    press(Key.Key_F2)
    wait(lambda: isinstance(QApplication.focusWidget(), QLineEdit))
    press(name, Key.Key_Return)
    wait(editor.text.hasFocus)


def caret_before(page, word):
    view = page.editor.text
    cursor = view.document().find(word)
    cursor.setPosition(cursor.selectionStart())
    view.setTextCursor(cursor)


def test_a_click_plays_that_word_from_the_speakers(page, qtbot, wait, speakers, tmp_path):
    command = ["parec", "-d", "feed.monitor", "--rate=16000", "--channels=1", "--latency-msec=20"]
    heard, view = tmp_path / "heard.raw", page.editor.text
    with heard.open("wb") as file:
        recorder = subprocess.Popen([*command, "--format=float32le"], stdout=file)
    try:
        wait(lambda: heard.stat().st_size)
        spot = view.cursorRect(view.document().find("toda")).center()
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        qtbot.waitUntil(
            lambda: (abs(np.fromfile(heard, "<f4")) > 0.1).sum() > 16_000, timeout=20_000
        )
    finally:
        recorder.kill()
        recorder.wait()
    sound = np.fromfile(heard, "<f4")
    strongest = np.abs(np.fft.rfft(sound)).argmax() * 16_000 / len(sound)
    assert strongest == pytest.approx(pitch_hz(3), abs=20)
    assert not page.editor.player.is_playing


def test_playing_lights_each_word_in_turn_and_ends(page, press, wait):
    editor, lit = page.editor, []
    marks = editor.text.extraSelections
    editor.player.moved.connect(lambda: lit.extend(m.cursor.selectedText() for m in marks()))
    press(Key.Key_F7)
    press(Key.Key_F7, Key.Key_F7, modifier=Modifier.ShiftModifier)
    press(Key.Key_F5)
    assert (editor.player.is_playing, editor.player.speed.currentText()) == (True, "1.5×")
    wait(lambda: not editor.player.is_playing)
    assert editor.problem.isHidden()
    assert list(dict.fromkeys(lit)) == ["today.", "Is", "shivon", "in", "Shivonia?"]


def test_corrections_by_keyboard_are_saved_undone_and_exported(
    page, press, wait, tmp_path, monkeypatch
):
    press(Key.Key_F8, Key.Key_Backspace, "Siobhan")
    page.editor.player.seek(0)
    press(Key.Key_Return, modifier=Modifier.ControlModifier)
    assert page.editor.player.position_s == 2
    assert page.editor.text.word_at_caret().word.start == 2
    caret_before(page, "today")
    press(Key.Key_Return)
    name_speaker(page.editor, "Bo", press, wait)
    texts = ["🙂 Ask Siobhan ", "today.", "Is shivon in Shivonia?"]
    assert lines(page) == [Line(text, "Bo") for text in texts]

    after_crash = Recordings(tmp_path / "config", WorkThread("disk", print), bool)
    wait(lambda: after_crash.names() and after_crash.open("talk") == page.editor.text.recording)
    corrected = page.editor.text.recording
    press(Key.Key_A, modifier=Modifier.ControlModifier)
    press(Key.Key_Delete)
    assert [line.text for line in lines(page)] == [""]
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert page.editor.text.recording == corrected

    press(Key.Key_W, modifier=Modifier.ControlModifier)
    press(Key.Key_Return)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, name, ___: (name, ""))
    page.editor.export("paragraphs")
    wait((tmp_path / "talk.txt").exists)
    assert (tmp_path / "talk.txt").read_text("utf-8").split("\n\n")[:2] == [
        "[00:00:00] Bo: 🙂 Ask Siobhan",
        "[00:00:03] Bo: today.",
    ]


def test_replacing_is_one_step_and_offers_a_hotword(page, press, qtbot):
    before = lines(page)
    press(Key.Key_F, modifier=Modifier.ControlModifier)
    press("shivon", Key.Key_Tab, "Siobhan", Key.Key_Return, Key.Key_Return)
    assert [line.text for line in lines(page)] == ["🙂 Ask Siobhan today.", before[1].text]
    page.editor.text.undo()
    page.editor.find_bar.replace_all()
    assert [line.text for line in lines(page)] == [
        "🙂 Ask Siobhan today.",
        "Is Siobhan in Shivonia?",
    ]
    with qtbot.waitSignal(page.hotword_wanted) as wanted:
        page.editor.offer.action.click()
    assert wanted.args == ["shivon", "Siobhan"]
    press(Key.Key_Escape)
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert lines(page) == before


def test_a_recording_that_has_moved_can_be_found_again(page, wait, tmp_path, monkeypatch):
    page.close_editor()
    moved = (tmp_path / "talk.wav").rename(tmp_path / "moved.wav")
    page.edit("talk")
    wait(page.editor.problem.isVisible)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    page.editor.problem.action.click()
    wait(lambda: page.editor.player.clock.text().endswith("00:00:10"))
    page.close_editor()
    assert page.recordings.open("talk").file == moved


def test_without_speakers_playing_says_so(page, press, wait, speakers):
    speakers.close()
    press(Key.Key_F5)
    wait(page.editor.problem.isVisible)
    assert "cannot be played" in page.editor.problem.message.text()
    assert not page.editor.player.is_playing


def test_private_corrections_stay_off_the_disk_and_closing_asks(
    page, press, wait, tmp_path, monkeypatch
):
    page.recordings.flush()
    page.controller.change_settings(private=True)
    wait(lambda: page.controller.state.settings.private)
    page.editor.text.moveCursor(QTextCursor.MoveOperation.End)
    press(" Secret")
    assert page.flush() == ["talk"]
    assert b"Secret" not in (tmp_path / "config/recordings/talk.json").read_bytes()


def test_the_chosen_track_of_a_file_opens_in_the_editor(window, wait, sentence, beckett, tmp_path):
    both = ["-i", beckett, "-i", sentence, "-map", "0", "-map", "1", tmp_path / "film.mkv"]
    subprocess.run(["ffmpeg", "-v", "0", *both], check=True)
    window.open_files([tmp_path / "film.mkv"])
    dialog = window.findChild(FilesDialog)
    wait(dialog.track.isVisible)
    dialog.track.setCurrentIndex(1)
    dialog.track.activated.emit(1)
    dialog.start_button.click()
    wait(lambda: not isValid(dialog) or dialog.isHidden())  # it would cover the editor
    editor = window.files.editor
    assert "Saved as film.txt." in editor.offer.message.text()
    assert editor.isVisible()
    assert "best of times" in editor.text.toPlainText()
    wait(lambda: editor.player.clock.text().endswith("00:00:01"))


def test_in_the_editor_the_keys_that_the_window_also_has_are_the_editor_s(
    window, press, wait, sentence
):
    window.tabs.show_page(window.files)
    window.files.add(recording_of((0, "Hello there."), file=sentence))
    editor = window.files.editor
    press("Oh ")
    name_speaker(editor, "Ann", press, wait)
    editor.player.play_button.setFocus()
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert lines(window.files) == [Line("Oh Hello there.")]
    editor.text.setFocus()
    press(Key.Key_F, modifier=Modifier.ControlModifier)
    assert editor.find_bar.wanted.hasFocus()
    window.panel.entry.setFocus()
    press(Key.Key_F, modifier=Modifier.ControlModifier)
    assert window.panel.search.hasFocus()


def test_a_stored_transcript_is_removed_but_not_its_recording(page, monkeypatch, tmp_path):
    page.close_editor()
    page.recordings.flush()
    stored = tmp_path / "config" / "recordings" / "talk.json"
    for answer, stays in (("Cancel", True), ("Discard", False)):
        chosen = QMessageBox.StandardButton[answer]
        monkeypatch.setattr(QMessageBox, "exec", lambda _, chosen=chosen: chosen)
        page.remove_button.click()
        assert (stored.exists(), page.list.count()) == (stays, int(stays))
    assert (tmp_path / "talk.wav").exists()


@pytest.mark.parametrize("mark", ["\n", "\r\n", "\r", "\u2029", "\ufdd0"])
def test_a_snippet_with_a_line_break_is_edited_in_one_paragraph(page, press, mark):
    said = recording_of((0, "Bye. Yours, Zoë."), (9, "Next."))
    snippet = said.rewritten(0, 1, [Line(f"Bye. Yours,{mark}Zoë")])
    page.edit(page.recordings.add(snippet))
    page.editor.text.moveCursor(QTextCursor.MoveOperation.End)
    page.editor.text.setFocus()
    press(" More")
    assert page.editor.text.toPlainText() == "Bye. Yours,\nZoë\nNext. More"
    assert len(page.editor.text.recording.paragraphs) == 2


def test_a_name_that_is_not_utf8_opens_from_the_list(page):
    page.close_editor()
    page.recordings.add(recording_of((0, "Hello."), file=os.fsdecode(b"caf\xe9.wav")))
    page.refresh()
    assert page.list.currentItem().text() == "caf?"
    page.open_button.click()
    assert page.editor.text.toPlainText() == "Hello."

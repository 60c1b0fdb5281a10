"""Speech goes into a real sound server, and the tests read the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox

from benchmarks.corpus import normalise, speech_folder
from dictation import Hotword
from dictation.app.state import Destination, Phase
from dictation.models.library import Library
from dictation.pipeline.recognizer import Final
from dictation.ui.hotwords.trial import TrialDialog
from tests.rig.speaker import segment


def trailing(window):
    """The partial as it is drawn, and whether part of it is lighter than the text."""
    view = window.transcript
    if (layout := view.partial_layout) is None:
        return "", False
    last_line, unsettled = layout.formats()
    ink = view.palette().text().color().lightness()
    lighter = unsettled.length > 0 and unsettled.format.foreground().color().lightness() > ink + 50
    return layout.text()[last_line.length :], lighter


def marked(window):
    return [selection.cursor.selectedText() for selection in window.transcript.extraSelections()]


@pytest.fixture
def record(qtbot, wait):
    def start(window):
        qtbot.mouseClick(window.record_bar.button, Qt.MouseButton.LeftButton)
        wait(lambda: window.record_bar.status.text().startswith("Listening"))

    return start


@pytest.mark.speech
def test_a_name_added_while_listening_is_right_in_the_next_sentence(
    qtbot, wait, record, sound, open_window, model
):
    path = speech_folder() / "english" / "237-134493-0000.flac"
    name = "Bergsen"  # "It is sixteen years since John Bergson died", as no model spells it.
    window = open_window(model)
    view = window.transcript
    record(window)

    sound.play(path)
    wait(lambda: window.record_bar.meter.value() > 30)
    wait(lambda: trailing(window)[0].lower().startswith("it") and trailing(window)[1])
    assert view.toPlainText() == ""
    wait(lambda: "died" in view.toPlainText())
    first = view.toPlainText()
    assert normalise(first).startswith("it is 16 years since john")
    assert name.lower() not in first.lower()
    assert trailing(window) == ("", False)

    qtbot.keyClicks(window.panel.entry, name)
    qtbot.keyClick(window.panel.entry, Qt.Key.Key_Return)
    sound.play(path)
    wait(lambda: view.toPlainText().count("died") == 2)
    assert view.toPlainText().startswith(first + " ")
    assert name in view.toPlainText()
    assert marked(window) == [name]
    wait(lambda: window.panel.book.hits[name])  # it is counted after it is written
    assert window.panel.book.hits[name] == 1


def test_the_key_starts_and_stops_and_editing_goes_on_meanwhile(
    qtbot, wait, sound, window, beckett
):
    view = window.transcript
    view.setFocus()
    qtbot.keyClick(view, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: window.state.phase is Phase.LISTENING)
    sound.play(beckett)
    wait(lambda: trailing(window)[0])
    qtbot.keyClick(view, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(view, "Note:")
    qtbot.keyClick(view, Qt.Key.Key_Return)
    wait(lambda: "fail" in (view.toPlainText() + trailing(window)[0]).lower())
    qtbot.keyClick(view, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: window.state.phase is Phase.READY)
    assert view.toPlainText().startswith("Note:\nEver tried")
    assert "fail" in view.toPlainText().lower()
    assert sound.recordings() == []


def test_closing_waits_for_the_sentence_and_offers_to_save(
    wait, record, sound, window, beckett, monkeypatch, tmp_path
):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Save)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.txt"), ""))
    record(window)
    sound.play(beckett)
    wait(lambda: "tried" in trailing(window)[0])
    window.close()
    wait(window.isHidden)
    assert (tmp_path / "out.txt").read_text().startswith("Ever tr")


def test_copy_takes_the_whole_text_and_clearing_can_be_undone(qtbot, window):
    assert not window.copy_button.isEnabled()
    window.transcript.append_final("<b>Not bold</b>", ())
    qtbot.mouseClick(window.copy_button, Qt.MouseButton.LeftButton)
    assert QGuiApplication.clipboard().text() == "<b>Not bold</b>"
    window.transcript.erase()
    assert window.transcript.toPlainText() == ""
    window.transcript.undo()
    assert window.transcript.toPlainText() == "<b>Not bold</b>"


def test_another_model_takes_over_while_listening(wait, record, sound, window, beckett):
    record(window)
    picker = window.pickers.model
    picker.setCurrentIndex(picker.findData("whisper-tiny"))
    picker.activated.emit(picker.currentIndex())
    wait(lambda: window.state.settings.model == "whisper-tiny")
    wait(lambda: window.state.phase is Phase.LISTENING)
    assert window.pickers.language.isEnabled()
    sound.play(beckett)
    wait(lambda: "ever" in window.transcript.toPlainText().lower())


def test_a_missing_microphone_is_explained(wait, sound, window):
    wait(lambda: window.pickers.microphone.findText("Desk microphone") > 0)
    sound.unplug()
    window.record_bar.button.click()
    wait(window.news.problem.isVisible)
    assert "No microphone was found. Plug one in" in window.news.problem.message.text()
    wait(lambda: not window.record_bar.button.isChecked())


def test_the_first_download_shows_progress_and_can_be_cancelled(wait, open_window, hub, tmp_path):
    hub.fault = "stalls"
    window = open_window("moonshine-tiny", library=Library(tmp_path / "models"), ready=False)
    banner = window.news.model
    wait(lambda: banner.isVisible() and banner.bar.value() > 0)
    assert "Downloading Moonshine tiny" in banner.message.text()
    assert banner.action.text() == "Cancel"
    banner.action.click()
    wait(lambda: banner.action.text() == "Try again")
    assert window.state.installed == set()

    hub.fault = None
    hub.unstall.set()
    window.record_bar.button.click()
    wait(lambda: window.state.phase is Phase.LISTENING)
    assert banner.isHidden()


def test_trying_shows_both_readings_and_spares_the_transcript(qtbot, wait, sound, window, beckett):
    window.panel.book.add([Hotword("Evertried", sounds_like=("ever tried",))])
    qtbot.keyClick(window, Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    dialog = window.findChild(TrialDialog)
    wait(lambda: dialog.record_bar.status.text().startswith("Listening"))
    sound.play(beckett)
    wait(dialog.biased.toPlainText)
    assert dialog.plain.toPlainText().startswith("Ever tried")
    assert dialog.biased.toPlainText().startswith("Evertried")
    dialog.reject()
    wait(lambda: window.state.phase is Phase.READY)
    assert window.transcript.toPlainText() == ""


def test_the_transcript_obeys_commands_and_goes_on_from_what_was_typed(qtbot, wait, window):
    controller, view = window.controller, window.transcript

    def say(text):
        target = controller.outputs.target(Destination.TRANSCRIPT)
        controller.outputs.writer(target).send(target, Final(segment(text)))

    qtbot.keyClicks(view, "Dear Anna,")
    say("The report is done comma at last.")
    say("This is a mistake.")
    wait(lambda: view.toPlainText().endswith("mistake."))
    say("Scratch that.")
    wait(lambda: view.toPlainText() == "Dear Anna, the report is done, at last.")

"""What the real window shows and offers when things go wrong."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from dictation.app.outputs.target import Target
from dictation.app.state import Health, Phase
from dictation.pipeline import overload
from dictation.pipeline.recognizer import Final, Recognizer
from tests.rig.speaker import segment

REPORT = "Please send me the report."


@pytest.fixture
def listening(open_window, wait):
    def start(*arguments):
        window = open_window(*arguments)
        window.record_bar.button.click()
        wait(lambda: window.state.phase is Phase.LISTENING)
        return window

    return start


@contextmanager
def stuck(monkeypatch):
    event, final = threading.Event(), Recognizer.final
    monkeypatch.setattr(Recognizer, "final", lambda *given: event.wait() and final(*given))
    try:
        yield
    finally:
        event.set()


def says(banner, text):
    return banner.isVisible() and text in banner.message.text()


def test_an_unplugged_microphone_is_named_and_its_gap_marked(listening, wait, sound, say, sentence):
    window = listening()
    sound.play(sentence)
    wait(window.transcript.toPlainText)
    sound.unplug()
    wait(lambda: says(window.news.problem, "“Desk microphone” stopped"))
    wait(lambda: window.record_bar.status.text() == "Waiting for the microphone…")
    sound.plug_in()
    wait(lambda: "without sound" in window.transcript.toPlainText())
    sound.play(say(REPORT))
    wait(lambda: "report" in window.transcript.toPlainText())
    assert window.news.problem.isHidden()
    before, after = window.transcript.toPlainText().split(" s without sound] ")
    assert "best of times" in before
    assert "send me the report" in after


def test_a_slow_model_is_told_and_a_quicker_one_takes_over(
    listening, wait, sound, sentence, load_engine, monkeypatch
):
    load_engine("moonshine-tiny")
    monkeypatch.setattr(overload, "WARNING_S", 1)
    window = listening("whisper-base")
    with stuck(monkeypatch):
        sound.play(sentence)
        wait(lambda: says(window.news.problem, "slower than your speech"))
        assert window.news.problem.action.text() == "Use Moonshine tiny"
        window.news.problem.action.click()
        wait(lambda: window.state.settings.model == "moonshine-tiny")
    wait(lambda: "best of times" in window.transcript.toPlainText())
    wait(lambda: window.state.phase is Phase.LISTENING)


@pytest.mark.long
def test_captions_jump_to_live_and_what_they_skipped_can_be_had(
    window, wait, sound, two_cities, tmp_path, monkeypatch
):
    monkeypatch.setattr(overload, "CAPTIONS_JUMP_S", 3)
    phrase = np.pad(two_cities[19_200:44_200], (0, 15_000))
    soundfile.write(tmp_path / "talk.wav", np.tile(phrase, 4), 16_000)
    display = window.captions.display
    with stuck(monkeypatch):
        window.captions.switch.trigger()
        wait(lambda: display.isVisible() and display.health.kind is not Health.STARTING)
        player = sound.play(tmp_path / "talk.wav")
        wait(lambda: player.poll() is not None)
    window.captions.switch.trigger()
    wait(lambda: says(window.news.pending, "has not become text") and not window.state.captioning)
    captioned = window.controller.caption_record.transcript().text
    assert "not recognised]" in captioned
    window.news.pending.action.click()
    wait(lambda: (captioned + window.transcript.toPlainText()).count("best of times") == 4)
    wait(window.news.pending.isHidden)


def test_unrecognised_speech_can_be_deleted(listening, wait, sound, sentence, monkeypatch):
    monkeypatch.setattr(Recognizer, "final", lambda *_: 1 / 0)
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    window = listening()
    sound.play(sentence)
    wait(lambda: says(window.news.problem, "kept for another try") and window.state.pending_s)
    assert window.state.phase is Phase.LISTENING
    window.news.pending.other_action.click()
    wait(lambda: not window.state.pending_s)
    assert list(window.controller.folder.glob("pending/*")) == []


def test_a_history_that_cannot_be_written_is_told(listening, wait, sound, sentence):
    window = listening()
    (window.controller.folder / "history.sqlite").mkdir()
    sound.play(sentence)
    wait(lambda: says(window.news.problem, "Check that the disk has room"))
    wait(lambda: "best of times" in window.transcript.toPlainText())


@pytest.mark.parametrize("history_works", [True, False])
def test_quitting_asks_about_held_text_that_the_history_lacks(
    window, wait, monkeypatch, history_works
):
    asked = []
    monkeypatch.setattr(
        QMessageBox, "question", lambda *_: asked.append(1) or QMessageBox.StandardButton.Discard
    )
    controller = window.controller
    if not history_works:
        (controller.folder / "history.sqlite").mkdir()
    controller.join_desktop()
    nowhere = Target(output=controller.outputs.apps, settings=window.state.settings)
    controller.outputs.writer(nowhere).send(nowhere, Final(segment(REPORT)))
    wait(lambda: window.state.held == REPORT)
    window.quit()
    assert bool(asked) != history_works


def test_a_file_name_is_not_read_as_markup(window, monkeypatch, tmp_path):
    boxes, name = [], str(tmp_path / "<b>gone" / "<h1>.txt")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name, ""))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: boxes.append(box))
    window.transcript.append_final(REPORT, ())
    window.save_button.click()
    assert name in boxes[0].text()
    labels = [each for each in window.findChildren(QLabel) if "<h1>" in each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_a_language_that_the_model_lacks_shows_and_can_be_changed(window, wait):
    window.controller.change_settings(language="de")
    wait(lambda: window.pickers.language.currentText() == "German (not in this model)")
    assert window.pickers.language.isEnabled()

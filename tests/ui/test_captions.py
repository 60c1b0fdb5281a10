"""Sound plays in a real sound server, and the tests read the real caption window."""

import json
import shutil
import subprocess
import threading
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from dictation import Event, Hotword, Word
from dictation.app.state import Caption, Health
from dictation.pipeline.events import event_of
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.storage.captions import captions_folder
from dictation.storage.settings import settings_file
from dictation.ui.captions.window import is_right_to_left
from dictation.ui.files import FilesDialog
from dictation.ui.settings.dialog import SettingsDialog
from tests.rig.speaker import segment


@pytest.fixture
def captions(window, wait, sound):
    sound.add_speakers()

    def start(**settings):
        window.controller.change_settings(**settings)
        window.captions.switch.trigger()
        display = window.captions.display
        wait(lambda: display.isVisible() and display.health.kind is not Health.STARTING)
        return display

    yield start
    window.captions.display.hide()


def shown(display):
    return " ".join(line.text for line in display.visible_lines())


def settled(display):
    return " ".join(line.text[: line.settled] for line in display.visible_lines())


def test_system_audio_is_captioned_saved_and_exported(
    captions, window, wait, sound, beckett, tmp_path, monkeypatch
):
    display = captions(
        caption_source="system", caption_lines=8, caption_file=str(tmp_path / "obs.txt")
    )
    assert display.health.kind is Health.QUIET
    sound.play(beckett, "speakers")
    wait(lambda: "tried" in settled(display))
    assert display.health.kind is Health.LIVE
    window.panel.book.add([Hotword("FailBetter", sounds_like=("fail better",))])
    wait(lambda: "FailBetter" in settled(display))
    assert window.isActiveWindow()
    assert window.transcript.toPlainText() == ""
    wait(lambda: "FailBetter" in (tmp_path / "obs.txt").read_text())
    (saved,) = captions_folder().iterdir()
    wait(lambda: "FailBetter" in saved.read_text())
    assert saved.read_text().startswith("WEBVTT\n\n00:00:")

    window.captions.switch.trigger()
    wait(lambda: display.isHidden() and not sound.recordings())
    wait(lambda: (tmp_path / "obs.txt").read_text() == "")
    assert window.captions_ended.isVisible()
    ways = {
        "talk.srt": window.captions_ended.action.click,
        "talk.json": window.captions.export_action.trigger,
    }
    for name, export in ways.items():
        monkeypatch.setattr(
            QFileDialog, "getSaveFileName", lambda *_, n=name: (str(tmp_path / n), "")
        )
        export()
        wait((tmp_path / name).exists)
    assert [path.stem for path in captions_folder().iterdir()] == [saved.stem[:19]]
    assert (tmp_path / "talk.srt").read_text().startswith("1\n00:00:")
    assert "FailBetter" in json.loads((tmp_path / "talk.json").read_text())["text"]


def test_two_sources_are_labelled_and_private_mode_writes_nothing(
    captions, wait, sound, beckett, say, tmp_path
):
    display = captions(
        caption_source="both", caption_lines=8, private=True, caption_file=str(tmp_path / "obs.txt")
    )
    sound.play(beckett, "speakers")
    sound.play(say("Good morning to you."))
    wait(lambda: "System: Ever" in settled(display) and "Mic: Good morning" in settled(display))
    assert not captions_folder().exists()
    assert not (tmp_path / "obs.txt").exists()


def test_quiet_lagging_and_dead_look_different(captions, wait, sound, beckett, monkeypatch):
    display = captions(caption_source="microphone")
    wait(lambda: display.health.kind is Health.DEAD and "muted" in display.health.text)
    unblocked, final = threading.Event(), Recognizer.final
    monkeypatch.setattr(Recognizer, "final", lambda *given: unblocked.wait() and final(*given))
    sound.play(beckett)
    wait(lambda: display.health.kind is Health.LAGGING)
    unblocked.set()
    wait(lambda: display.health.kind is Health.LIVE)


def test_captions_come_back_with_the_sound_server(
    captions, wait, sound, start_sound_server, beckett
):
    display = captions(caption_source="system")
    sound.close()
    wait(lambda: display.health.kind is Health.DEAD)
    revived = start_sound_server()
    wait(lambda: display.health.kind is Health.QUIET)
    revived.play(beckett)
    wait(lambda: "tried" in shown(display))


def test_scrolling_back_holds_still_until_the_jump_to_live(captions, qtbot):
    display = captions(caption_source="system")

    def hear(number):
        word = Word(text=f"<b>{number}</b>", start=0, end=0, confidence=1)
        display.show_caption(Caption("", Event(type="final", start=9 * number, words=(word,))))

    for number in range(9):
        hear(number)
    wheel = (QPointF(), QPointF(), QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton)
    QApplication.sendEvent(
        display,
        QWheelEvent(*wheel, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False),
    )
    hear(9)
    assert shown(display) == "<b>3</b> <b>4</b> <b>5</b>"
    qtbot.mouseClick(display.buttons.live, Qt.MouseButton.LeftButton)
    assert shown(display) == "<b>7</b> <b>8</b> <b>9</b>"


def heard(text, start=0, settled=None):
    return Caption("", replace(event_of(segment(text), settled), start=start, end=start))


def test_the_strip_can_leave_out_guesses_and_is_cleared_after_silence(captions, wait):
    display = captions(caption_source="system", caption_settled_only=True, caption_clear_after=0.2)
    display.show_caption(heard("Be sure to subscribe", settled=0))
    assert shown(display) == ""
    display.show_caption(heard("Good morning to", settled=2))
    assert shown(display) == "Good morning"
    display.show_caption(heard("Good morning to you."))
    wait(lambda: shown(display) == "")
    display.show_caption(heard("Sit down.", start=1))
    assert shown(display) == "Sit down."


def test_the_strip_s_buttons_and_escape(captions, window, wait, qtbot):
    display = captions(caption_source="system")
    height = display.height()
    display.buttons.larger.click()
    wait(lambda: display.height() > height)
    display.buttons.smaller.click()
    wait(lambda: display.height() == height)
    display.buttons.full_screen.click()
    wait(lambda: display.isFullScreen() and display.isActiveWindow())
    subprocess.run(["xdotool", "key", "Escape"], check=True)
    wait(lambda: display.height() == height and not window.state.settings.caption_full_screen)
    display.buttons.off.click()
    wait(lambda: display.isHidden() and not window.state.captioning)


def test_what_was_said_can_be_searched_in_the_window(captions, window, wait, qtbot):
    display, back = captions(caption_source="system"), window.captions_page.scrollback
    for minute in range(60):
        window.bridge.report(heard("The <b>Budget</b>" if minute in (1, 5) else "Hm.", 60 * minute))
    display.buttons.search.click()
    wait(lambda: back.search.hasFocus() and back.text.blockCount() == 60)
    qtbot.keyClicks(back.search, "budget")
    found = []
    for _ in range(3):
        found.append(back.text.textCursor().block().text())
        qtbot.keyClick(back.search, Qt.Key.Key_Return)
    assert found == [f"0:0{minute}:00   The <b>Budget</b>" for minute in (5, 1, 5)]
    place = back.text.verticalScrollBar().value()
    back.add(heard("More."))
    assert back.text.verticalScrollBar().value() == place
    qtbot.keyClicks(back.search, "s")
    assert back.outcome.text() == "Not found"


def test_each_job_has_a_tab(window, wait, qtbot, sound):
    sound.add_speakers()
    assert [window.tabs.tabText(tab) for tab in range(3)] == ["Dictate", "Captions", "Files"]
    qtbot.keyClick(window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    assert window.captions_page.isVisible()
    window.captions_page.switch.click()
    wait(window.captions.display.isVisible)
    window.captions_page.switch.toggle()  # as a screen reader does
    wait(window.captions.display.isHidden)
    qtbot.keyClick(window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert window.transcript.isVisible()


def test_lasting_sound_without_speech_is_not_quiet(captions, wait, sound, tmp_path):
    time = np.arange(5 * 16_000) / 16_000
    chord = sum(0.05 * np.sin(2 * np.pi * pitch * time) for pitch in (262, 330, 392))
    soundfile.write(tmp_path / "chord.wav", chord, 16_000)
    display = captions(caption_source="system")
    sound.play(tmp_path / "chord.wav", "speakers")
    wait(lambda: display.health.kind is Health.SOUND)
    wait(lambda: display.health.kind is Health.QUIET)
    assert shown(display) == ""


def test_speech_that_gives_no_words_is_marked(captions, wait, sound, say, monkeypatch):
    monkeypatch.setattr("dictation.decoding.guards.is_invented", lambda *_: True)
    display = captions()
    sound.play(say("Please send me the report before the end of the week."))
    wait(lambda: "s not recognised]" in settled(display))


def test_its_place_and_look_are_remembered(captions, window, wait, qtbot):
    display = captions(caption_source="system", caption_place="9000,9000,500")
    assert display.screen().geometry().contains(display.geometry())
    qtbot.mousePress(display, Qt.MouseButton.LeftButton, pos=QPoint(100, 20))
    qtbot.mouseMove(display, QPoint(60, -180))
    qtbot.mouseRelease(display, Qt.MouseButton.LeftButton)
    moved = display.geometry().bottomLeft()
    window.open_settings("Captions")
    dialog = window.findChild(SettingsDialog)
    dialog.fields["high_contrast"].click()
    dialog.accept()
    window.controller.change_settings(caption_click_through=True)
    wait(lambda: display.windowFlags() & Qt.WindowType.WindowTransparentForInput)
    assert display.isVisible()
    assert display.grab().toImage().pixelColor(2, 2).name() == "#000000"
    saved = settings_file(window.controller.folder).load()
    assert saved.caption_place.startswith(f"{moved.x()},{moved.y()},")
    assert (saved.caption_colour, saved.caption_opacity) == ("#ffff00", 100)
    window.controller.change_settings(caption_full_screen=True)
    wait(lambda: display.size() == display.screen().size())


def test_a_line_takes_the_direction_of_most_of_its_letters():
    assert [is_right_to_left(t) for t in ("Mic: مرحبا بالعالم", "שלום", "Say שלום again")] == [
        True,
        True,
        False,
    ]


def test_dropped_files_are_transcribed_beside_themselves(window, wait, beckett, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    (tmp_path / "beckett.srt").write_text("mine")
    dropped = QMimeData()
    dropped.setUrls(
        [QUrl.fromLocalFile(p) for p in (tmp_path / "bad.mp4", shutil.copy(beckett, tmp_path))]
    )
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    window.transcript.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *buttons))
    dialog = window.findChild(FilesDialog)
    dialog.kind.setCurrentIndex(dialog.kind.findData("srt"))
    dialog.start_button.click()
    dialog.close_button.click()
    wait(lambda: dialog.note.text() == "Cancelled. 0 of 2 saved.")
    dialog.start_button.click()
    wait(lambda: (editor := window.files.editor) and "1 of 2 saved." in editor.offer.message.text())
    assert "is damaged or is not audio" in window.files.editor.offer.message.text()
    assert "Ever tried" in (tmp_path / "beckett (2).srt").read_text()
    assert (tmp_path / "beckett.srt").read_text() == "mine"


def test_the_key_switches_among_the_user_s_languages(open_window, wait, qtbot):
    window = open_window("whisper-tiny")
    window.controller.change_settings(shortlist=("en", "de"))
    wait(lambda: window.state.settings.shortlist)
    for expected in ("de", "auto", "en"):
        qtbot.keyClick(window, Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
        wait(lambda expected=expected: window.pickers.language.currentData() == expected)


def test_a_chinese_script_can_be_chosen(open_window, wait):
    window = open_window("whisper-tiny")
    picker = window.pickers.language
    picker.setCurrentText("Chinese, Traditional")
    picker.activated.emit(picker.currentIndex())
    wait(lambda: window.state.settings.language == "zh-TW")
    assert picker.currentText() == "Chinese, Traditional"
    assert window.controller.file_options().language == "zh"
    assert window.controller.knows_word("我们")


@pytest.mark.parametrize(
    ("is_on", "shows"), [(True, "It costs $325."), (False, "Um, it costs $325.")]
)
def test_captions_are_polished_only_on_request(
    captions, wait, sound, say, monkeypatch, is_on, shows
):
    heard = segment("Um, it costs three hundred and twenty five dollars.")
    monkeypatch.setattr(Recognizer, "final", lambda *_: Final(heard))
    monkeypatch.setattr(Recognizer, "partial", lambda *_, **__: (None, 0))
    display = captions(polish=not is_on, caption_polish=is_on)
    sound.play(say("Please send me the report."))
    wait(lambda: settled(display).startswith(shows))

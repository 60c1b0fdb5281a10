"""A call plays in a real sound server, and comes back in the microphone."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PySide6.QtWidgets import QMessageBox

from dictation.app.state import Health
from dictation.storage.meetings import MeetingSound
from tests.rig.talks import turns

CUT_SHORT = Path(__file__).parent.parent / "storage" / "meetings-version-1"


@pytest.fixture
def record(window, wait, sound):
    sound.add_speakers()
    display = window.captions.display

    def start():
        window.captions_page.meeting.click()
        wait(lambda: display.isVisible() and display.health.kind is not Health.STARTING)

    yield start
    display.hide()


def captioned(window):
    return window.captions_page.scrollback.text.toPlainText()


def test_a_meeting_opens_with_its_sound_and_speakers_and_without_the_echo(
    window, record, wait, sound, two_cities, say, tmp_path, monkeypatch
):
    sound.pactl(
        "load-module",
        "module-loopback",
        "source=speakers.monitor",
        "sink=feed",
        "latency_msec=50",
        "adjust_time=0",
    )
    soundfile.write(tmp_path / "his.wav", turns(two_cities, say)[0], 16_000)
    record()
    sound.play(tmp_path / "his.wav", "speakers")
    wait(lambda: "foolish" in captioned(window))
    sound.play(say("Please send me the report before the end of the week."))
    wait(lambda: "week" in captioned(window))
    window.captions_page.switch.click()
    wait(lambda: window.files.editor and window.state.meeting_percent is None)
    recording = window.files.editor.text.recording
    assert window.files.editor.isVisible()
    first, last = recording.paragraphs[0], recording.paragraphs[-1]
    assert (first.line.speaker, first.line.text[:6]) == ("Speaker 1", "It was")
    assert last.line.speaker not in ("", "Speaker 1")
    assert last.line.text.startswith("Please")
    # He says 24 words and she 11. On a busy machine the echo's delay jumps, and a few get through.
    assert len(recording.heard) < 24 + 11 + 10
    mix, last = soundfile.read(recording.file)[0], last.words
    start, end = (round(16_000 * edge) for edge in (last[0].start, last[-1].end))
    assert mix[start:end].std() > 20 * mix[start - 8000 : start - 4000].std()
    assert list(recording.file.parent.iterdir()) == [recording.file]
    assert recording.file.stat().st_mode & 0o077 == 0

    window.files.close_editor()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    window.files.remove_button.click()
    wait(lambda: not recording.file.exists())


def test_in_private_mode_a_meeting_is_only_captioned(window, record, wait, sound, say, tmp_path):
    window.controller.change_settings(private=True)
    record()
    sound.play(say("Good morning to you."))
    wait(lambda: "morning" in captioned(window))
    assert "neither sound nor text" in window.captions_page.note.message.text()
    assert not list(tmp_path.rglob("*.wav"))
    window.captions_page.switch.click()
    wait(lambda: not window.state.captioning)
    window.controller.change_settings(private=False)
    wait(lambda: not window.state.settings.private and window.state.meeting_percent is None)
    assert not window.files.recordings.names()


def test_a_meeting_that_a_crash_cut_short_opens_at_the_next_start(open_window, wait, tmp_path):
    """The sample never changes."""
    first = open_window()
    first.controller.close()
    shutil.copytree(CUT_SHORT, tmp_path / "config" / "meetings")
    window = open_window()
    wait(lambda: window.files.editor and window.state.meeting_percent is None)
    assert "Good morning" in window.files.editor.text.toPlainText()
    assert not MeetingSound.unfinished(tmp_path / "config")
    assert np.abs(soundfile.read(window.files.editor.text.recording.file)[0]).max() > 0.1

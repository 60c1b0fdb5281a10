"""A new user's first start, from the real microphone to the real key."""

import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtCore import Qt

from benchmarks.corpus import normalise
from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.desktop.launcher import APP_ID, entry_text
from dictation.models.library import Library
from dictation.storage.hotwords import hotwords_file
from dictation.storage.settings import settings_file
from dictation.ui.application import Application


@pytest.fixture
def first_start(qapp, qtbot, wait, sound, homes, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    monkeypatch.setenv("WAYLAND_DISPLAY", "")
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path))
    with closing(Controller(tmp_path / "config", Library())) as controller:
        controller.launch()
        controller.join_desktop()
        app = Application(controller, qapp)
        with qtbot.waitActive(app.window):
            app.window.show()
        wait(lambda: app.window.state.phase is Phase.READY)
        yield app.window
        app.overlay.close()
        app.window.hide()
        app.window.deleteLater()
        app.deleteLater()


def test_every_step_does_what_it_says(first_start, qtbot, wait, sound, sentence, tmp_path):
    window, guide = first_start, first_start.guide
    window.record_bar.button.click()
    wait(lambda: window.state.phase is Phase.LISTENING)
    sound.play(sentence)
    wait(lambda: window.record_bar.meter.value() > 30)
    wait(lambda: "microphone works" in guide.step.outcome.text())

    guide.next_button.click()
    wait(lambda: window.state.phase is Phase.READY)
    qtbot.keyClick(guide.step.key, Qt.Key.Key_A)
    assert "no other app would get that key" in guide.step.outcome.text()
    qtbot.keyClick(guide.step.key, Qt.Key.Key_F9)

    guide.next_button.click()
    wait(lambda: "hold F9" in guide.step.text.text())
    subprocess.run(["xdotool", "keydown", "F9"], check=True)
    try:
        wait(lambda: window.state.phase is Phase.LISTENING)
        player = sound.play(sentence)
        wait(lambda: player.poll() is not None)
    finally:
        subprocess.run(["xdotool", "keyup", "F9"], check=True)
    wait(lambda: "best of times" in guide.step.box.text())
    assert normalise(window.transcript.toPlainText()).count("best of times") == 1

    guide.next_button.click()
    qtbot.keyClicks(guide.step.entry, "Siobhan, cube control")
    guide.next_button.click()
    assert all(f"{window.tabs.tabText(tab)} tab" in guide.step.text.text() for tab in (1, 2))
    guide.next_button.click()
    wait(lambda: "runs here at" in guide.step.text.text())
    guide.step.use_better.setChecked(False)  # on a quick machine it offers a larger model
    for switch in guide.step.switches:
        switch.click()
    at_login = tmp_path / "config-home" / "autostart" / f"{APP_ID}.desktop"
    assert f"{sys.executable} -P -m dictation --background" in at_login.read_text()
    assert (tmp_path / "data-home" / "applications" / f"{APP_ID}.desktop").exists()
    guide.step.switches[0].click()
    assert not at_login.exists()

    guide.next_button.click()
    assert (guide.title.text(), guide.next_button.text()) == ("Fix a word by voice", "Done")
    guide.next_button.click()
    wait(guide.isHidden)
    assert window.controller.preferences.flush() == []
    settings = settings_file(window.controller.folder).load()
    assert (settings.hotkey, settings.guide) == ("F9", False)
    (words,) = hotwords_file(window.controller.folder).load().lists
    assert [each.term for each in words.hotwords] == ["Siobhan", "cube control"]


def test_it_can_be_skipped_for_good_and_called_back(first_start, wait, open_window):
    first_start.guide.skip_button.click()
    wait(first_start.guide.isHidden)
    stored = settings_file(first_start.controller.folder)
    wait(lambda: (saved := stored.load()) and not saved.guide)  # None until the first save
    again = open_window()
    assert again.guide.isHidden()
    again.controller.change_settings(guide=True)
    wait(again.guide.isVisible)


def test_the_desktop_entry_is_valid_wherever_python_is(tmp_path):
    path = tmp_path / f"{APP_ID}.desktop"
    path.write_text(entry_text(['/home/Jérôme 山田/100% "$odd"\\/python', "-m", "dictation"]))
    result = subprocess.run(["desktop-file-validate", path], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")

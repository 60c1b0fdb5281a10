"""Sound is kept while dictating, then played and read again from the history window."""

import pytest

from benchmarks.corpus import normalise
from dictation.app.state import Phase
from dictation.models.progress import Watcher
from dictation.text.readings import MarkedText
from dictation.ui.history import HistoryDialog
from dictation.ui.settings.dialog import SettingsDialog


@pytest.fixture
def dictate(wait, window, sound, sentence):
    def speak():
        window.record_bar.button.click()
        wait(lambda: window.state.phase is Phase.LISTENING)
        player = sound.play(sentence)
        wait(lambda: player.poll() is not None)
        window.record_bar.button.click()
        wait(lambda: window.state.phase is Phase.READY)

    return speak


def switch_sound(wait, window):
    before = window.state.settings.history_sound
    dialog = SettingsDialog(window, window.controller)
    dialog.fields["history_sound"].click()
    assert dialog.fields["history_sound_mb"].isEnabled() != before
    dialog.accept()
    wait(lambda: window.state.settings.history_sound != before)


def test_kept_sound_is_played_redone_and_deleted(speakers, wait, window, dictate):
    controller, history = window.controller, window.controller.history
    controller.library.load("whisper-base", Watcher())  # only installed models are offered
    controller.refresh_models()
    switch_sound(wait, window)
    dictate()
    (entry,) = history.search("", 9)
    wait(lambda: history.sound_of(entry))  # it is stored after the text is written
    history.update(entry.corrected(MarkedText("It was the beast.")))
    history.add("This one has no sound.", "")
    window.open_history()
    dialog = window.findChild(HistoryDialog)
    panel = dialog.sound
    wait(lambda: dialog.list.rowCount() == 2)
    assert (panel.play_button.isEnabled(), panel.redo_button.isEnabled()) == (False, False)
    dialog.list.selectRow(1)
    next(each for each in panel.models.actions() if each.text() == "Whisper base").trigger()
    wait(panel.redo_button.isEnabled)
    assert panel.status.text() == "Whisper base reads it as:"
    assert "best of times" in panel.new_text.toPlainText()
    assert "beast" in history.search("", 9)[1].text
    panel.replace_button.click()
    wait(lambda: "best of times" in dialog.list.item(1, 0).text())
    assert controller.state.model_in_use != "whisper-base"

    # The speakers feed the microphone here, so what is played is dictated again.
    controller.start()
    wait(lambda: window.state.phase is Phase.LISTENING)
    panel.play_button.click()
    assert panel.play_button.text() == "Stop"
    wait(lambda: panel.play_button.text() == "Play")
    assert panel.status.text() == ""
    wait(lambda: len(history.search("", 9)) > 2)
    controller.stop()
    wait(lambda: window.state.phase is Phase.READY)
    heard = normalise(" ".join(each.text for each in history.search("", 9)[:-2]))
    assert {"best", "times"} & set(heard.split())

    dialog.delete_button.click()
    wait(lambda: history.sound_of(entry) is None)
    assert list(controller.folder.rglob("*.flac"))
    switch_sound(wait, window)
    wait(lambda: not list(controller.folder.rglob("*.flac")))

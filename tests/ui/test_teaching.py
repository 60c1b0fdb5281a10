"""Teaching a term by saying it, with a real model."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from dictation import Hotword
from dictation.app.dictating.input import Input
from dictation.app.state import Phase
from dictation.audio.files import read_file
from dictation.ui.hotwords.saying import SayingDialog
from dictation.ui.hotwords.trial import TrialDialog
from tests.rig.speech import Samples

# No rule could get from these letters to that sound.
TERM, SOUND = "Qxth", "Zorbalina"
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def will_hear(monkeypatch, say):
    """The very same samples at each start, so that the model reads them the same."""

    def set_microphone(text, times=1):
        once = np.pad(np.concatenate(list(read_file(say(text)))), (8000, 16_000))
        once = np.pad(once, (0, -len(once) % 512))
        monkeypatch.setattr(Input, "source", lambda _: Samples(np.tile(once, times), lingers=True))

    return set_microphone


def test_a_term_that_is_said_three_times_is_then_written(qtbot, wait, window, will_hear):
    panel = window.panel
    will_hear(SOUND, times=3)
    panel.entry.setText(TERM)
    qtbot.keyClick(window, Qt.Key.Key_T, CONTROL | SHIFT)
    dialog = window.findChild(SayingDialog)
    wait(lambda: dialog.heard.count() == 3 and window.state.phase is Phase.READY)
    assert panel.book.current.hotwords == ()
    qtbot.keyClick(dialog.term, Qt.Key.Key_Return)
    assert panel.lesson.message.text().startswith(f"Added “{TERM}”, which sounds like")
    assert (window.transcript.toPlainText(), window.controller.history.search("", 1)) == ("", [])
    will_hear(SOUND)
    window.record_bar.button.click()
    wait(window.transcript.toPlainText)
    assert TERM in window.transcript.toPlainText()


def test_trying_says_why_a_term_lost_and_teaches_it(qtbot, wait, window, will_hear):
    window.panel.book.add([Hotword(TERM)])
    window.panel.table.selectRow(0)
    will_hear(f"Please ask {SOUND} about it.")
    qtbot.keyClick(window, Qt.Key.Key_T, CONTROL)
    dialog = window.findChild(TrialDialog)
    wait(dialog.heard.text)
    assert f"“{TERM}”" in dialog.reason.text()
    assert TERM not in dialog.biased.toPlainText()
    dialog.teach_button.click()
    assert dialog.reason.text().startswith("Taught:")
    dialog.record_bar.button.click()
    wait(lambda: window.state.phase is Phase.READY)
    dialog.record_bar.button.click()
    wait(lambda: not dialog.reason.text().startswith("Taught:"))
    assert "came out" in dialog.reason.text()
    assert f"ask {TERM} about" in dialog.biased.toPlainText()
    dialog.reject()


def test_the_model_s_own_reading_of_a_term_reaches_the_transcript_and_the_history(
    wait, open_window, will_hear
):
    window = open_window("whisper-base")
    window.panel.book.add([Hotword("Saoirse")])
    will_hear("I spoke to Seersha's mother today.")
    window.record_bar.button.click()
    wait(window.transcript.toPlainText)
    for marked in (window.transcript.marked, window.controller.history.search("", 1)[0].marked):
        start = marked.text.index("Saoirse's")
        own, *_ = marked.readings_over(start, start + 1)
        assert marked.choosing(own).text == marked.text.replace("Saoirse's", own.text)
        assert own.text.startswith("S")

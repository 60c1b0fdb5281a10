"""Text reaches the window that it was spoken into, in the form that this window needs."""

import re
import threading
from contextlib import closing

import numpy as np
import pytest
import soundfile

from benchmarks.corpus import normalise
from dictation.app.dictating.input import Input
from dictation.app.state import Destination, Phase
from dictation.pipeline.recognizer import Recognizer
from dictation.storage.settings import Profile
from tests.desktop.conftest import HOTKEY, SENTENCE, on_x11
from tests.rig.desktop import wait_for
from tests.rig.live import Watched
from tests.rig.speech import Samples


@on_x11
def test_speech_belongs_to_the_window_in_which_it_began(
    desktop, sound, sentence, tmp_path, monkeypatch
):
    has_moved, partial = threading.Event(), Recognizer.partial
    monkeypatch.setattr(
        Recognizer, "partial", lambda *a, **k: has_moved.wait(60) and partial(*a, **k)
    )
    other, target = desktop.editor(), desktop.editor()
    with closing(Watched(tmp_path / "config", mode="toggle")) as app:
        app.join_desktop()
        app.start(Destination.FOCUSED_APP)
        app.wait_until(Phase.LISTENING)
        sound.play(sentence).wait()
        desktop.activate(other)
        has_moved.set()
        assert normalise(wait_for(lambda: app.state.held or other.text)) == SENTENCE
    assert (target.text, other.text) == ("", "")


@on_x11
def test_speech_that_is_cut_for_its_length_stays_with_its_window(
    desktop, two_cities, tmp_path, monkeypatch
):
    other, target = desktop.editor(), desktop.editor()

    class Unbroken(Samples):
        def blocks(self, stop):
            yield two_cities[:48_000]
            desktop.activate(other)
            yield from np.split(two_cities[48_000:272_000], 28)
            self.is_spent.set()
            stop.wait()

    source = Unbroken(two_cities)
    monkeypatch.setattr(Input, "source", lambda _: source)
    with closing(Watched(tmp_path / "config", pause=10)) as app:
        app.join_desktop()
        app.start(Destination.FOCUSED_APP)
        assert source.is_spent.wait(60)
        app.stop()
        app.wait_until(Phase.READY)
        assert len(app.history.search("", 9)) == 2
    assert (target.text, other.text) == ("", "")
    assert SENTENCE in normalise(app.state.held)


@pytest.mark.parametrize("keeps_breaks", [False, True])
def test_inserted_text_has_line_breaks_only_if_the_profile_keeps_them(
    desktop, speaker, keeps_breaks
):
    terminal = desktop.terminal(app="MyShell")
    app = speaker(profiles=(Profile("shell", line_breaks=keeps_breaks),))
    app.insert("ls\nrm")
    wait_for(lambda: terminal.text.endswith("rm"))
    assert (terminal.text == "ls rm") != keeps_breaks


def test_tab_is_pressed_and_a_word_is_replaced(desktop, speaker):
    target, app = desktop.editor(), speaker(polish=True)
    app.say("Send it to Anna on Friday.", "Replace Anna with Maria.", "Press tab.", "Thanks.")
    target.expect("Send it to Maria on Friday.\tThanks.")


@pytest.fixture
def with_a_pause(say, tmp_path):
    """One sentence, with a second of silence before its last words."""
    audio, rate = soundfile.read(say("We would like to know whether you could send me the report."))
    power = np.convolve(audio**2, np.ones(rate // 25), "same")
    start = round(0.55 * len(audio))
    cut = start + power[start : round(0.68 * len(audio))].argmin()
    paused = np.concatenate([audio[:cut], np.zeros(rate), audio[cut:]])
    soundfile.write(tmp_path / "paused.wav", paused, rate)
    return tmp_path / "paused.wav"


def expect_one_sentence(target):
    wait_for(lambda: target.text.endswith("report."))
    assert re.fullmatch(r"We would like to know [a-z ]+ report\.", target.text)


@on_x11
def test_while_the_key_is_held_no_pause_ends_the_sentence(desktop, launch, sound, with_a_pause):
    app, target = launch("--background", model="whisper-base", polish=True), desktop.editor()
    wait_for(lambda: app.ask("hotkey"))
    desktop.keys("keydown", *HOTKEY)
    app.wait_until("listening")
    sound.play(with_a_pause).wait()
    desktop.keys("keyup", *HOTKEY)
    expect_one_sentence(target)
    assert len(app.history()) == 1


@on_x11
def test_hands_free_a_sentence_that_a_pause_broke_is_mended(desktop, launch, sound, with_a_pause):
    app = launch("--background", model="whisper-base", mode="always", polish=True)
    target = desktop.editor()
    sound.play(with_a_pause)
    expect_one_sentence(target)
    assert len(app.history()) == 2

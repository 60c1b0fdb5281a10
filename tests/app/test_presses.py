"""What presses of the hotkey do to listening, with a real model and microphone."""

import threading
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation import DictationError
from dictation.app.state import Phase, State
from tests.desktop import hotkey_events
from tests.rig.desktop import wait_for
from tests.rig.speaker import Speaker

DOWN, OTHER_KEY = hotkey_events.DOWN, hotkey_events.SHORTCUT
UP = replace(hotkey_events.UP, held_s=0.1)


class Presser(Speaker):
    def __init__(self, folder, **settings):
        super().__init__(folder, desktop=False, model=model_path(MAKERS_MOONSHINE), **settings)
        self.sessions = self._dictating.sessions
        self.launch()
        self.wait_until(Phase.READY)

    def wait_until(self, phase):
        wait_for(lambda: self.settled_state().phase is phase)

    def keys(self, *events):
        """All at once, however busy the machine is."""
        all_sent = threading.Event()
        self._control.post(all_sent.wait)
        for event in events:
            self._dictating.on_key(event)
        all_sent.set()
        return self.settled_state()


@pytest.fixture
def presser(tmp_path, sound):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(closing(Presser(tmp_path, **settings)))


@pytest.mark.parametrize("mode", ["hold", "toggle", "hold-or-tap"])
def test_a_shortcut_shows_nothing_and_stops_nothing(presser, mode):
    app = presser(mode=mode, hotkey="Right Ctrl")
    app.keys(DOWN, OTHER_KEY, UP)
    wait_for(lambda: not app.sessions)
    states = [each for each in app.seen if isinstance(each, State)]
    assert {(each.phase, each.wants_to_listen) for each in states} <= {
        (Phase.LOADING, False),
        (Phase.READY, False),
    }
    app.start()
    assert app.keys(DOWN, OTHER_KEY, UP).wants_to_listen
    assert not app.keys(DOWN, UP).wants_to_listen


def test_only_a_press_that_was_meant_is_told_that_it_cannot_dictate(presser):
    app = presser(hotkey="Right Ctrl")

    def refuse():
        raise DictationError("The model is gone.", "Choose another.")

    app._dictating._get_ready = refuse
    app.keys(DOWN, OTHER_KEY, UP)
    assert app.problems == []
    app.keys(DOWN, UP)
    assert "model is gone" in app.problems[0]


def test_a_shortcut_spares_the_speech_before_it(presser, sound, sentence):
    app = presser(mode="hold", hotkey="Right Ctrl", pause=10)
    app.keys(DOWN)
    app.wait_until(Phase.LISTENING)
    sound.play(sentence).wait()
    app.keys(UP, DOWN, OTHER_KEY, UP)
    wait_for(lambda: not app.sessions)
    assert "best of" in app.history.search("", 1)[0].text


def test_a_tap_keeps_the_microphone_that_its_press_opened(presser):
    app, opened = presser(mode="hold-or-tap", hotkey="F9"), set()
    app.reports.connect(lambda _: opened.update(app.sessions))
    app.keys(DOWN, UP)
    app.wait_until(Phase.LISTENING)
    assert len(opened) == 1
    assert not app.keys(DOWN).wants_to_listen
    assert not app.keys(UP).wants_to_listen

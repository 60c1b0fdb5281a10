"""Speech that begins before the first model has loaded."""

import threading
from contextlib import closing

import pytest

from dictation import DictationError
from dictation.app.controller import Controller
from dictation.app.state import Phase, TranscriptEdit
from dictation.models.library import Library
from dictation.models.progress import Watcher
from tests.rig.desktop import wait_for
from tests.rig.settings import save_settings


@pytest.mark.parametrize("fails", [False, True])
def test_no_word_is_lost_while_the_model_loads(sound, sentence, tmp_path, monkeypatch, fails):
    library, may_load, seen = Library(), threading.Event(), []
    library.install("moonshine-tiny", Watcher())

    def load(*given, **how):
        may_load.wait()
        if fails:
            raise DictationError("It is damaged.", "Install it again.")
        return Library().load(*given, **how)

    monkeypatch.setattr(library, "load", load)
    save_settings(tmp_path / "config", model="moonshine-tiny", language="en")
    with closing(Controller(tmp_path / "config", library)) as app:
        app.reports.connect(seen.append)
        app.launch()
        app.start()
        wait_for(lambda: app.state.phase is Phase.LISTENING)
        sound.play(sentence).wait()
        app.stop()
        may_load.set()
        wait_for(lambda: app.state.phase is (Phase.NO_MODEL if fails else Phase.READY))
        text = "".join(each.write for each in seen if isinstance(each, TranscriptEdit))
        assert ("best of times" in text, app.pending.waiting_s > 1) == (not fails, fails)

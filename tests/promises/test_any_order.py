import threading
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation import DictationError, Hotword
from dictation.app.state import Destination, Phase
from dictation.storage.settings import settings_file
from tests.rig.desktop import wait_for
from tests.rig.live import Watched

SESSION_THREADS = ("listener", "recogniser", "standby")
COMMANDS = [
    *(("start", destination) for destination in Destination),
    *((name,) for name in ("stop", "toggle", "cancel", "insert", "discard_held", "cancel_loading")),
    *((name,) for name in ("refresh_microphones", "retry_pending", "discard_pending")),
    *((name, on) for name in ("caption", "pause_hotkeys") for on in (True, False)),
    *(("choose_model", name) for name in ("moonshine-tiny", MAKERS_MOONSHINE, "no such model")),
    *(Hotword(term) for term in ("Dickens", "Darnay")),
    *({"microphone": name} for name in ("", "mic", "gone")),
    *({name: on} for name in ("microphone_ready", "private") for on in (True, False)),
    *({"mode": mode} for mode in ("hold", "always")),
    *({"pause": pause} for pause in (0.2, 99)),
    *({"unload_minutes": minutes} for minutes in (0, 0.001)),
    *({"polish": on} for on in (True, False)),
    *({"caption_source": source} for source in ("microphone", "both")),
    *(0.02, 0.1, 0.4),
]


def give(app, command):
    if isinstance(command, float):
        time.sleep(command)
    elif isinstance(command, Hotword):
        app.hotwords.add([command])
    elif isinstance(command, dict):
        app.change_settings(**command)
    else:
        name, *arguments = command
        getattr(app, name)(*(model_path(a) if isinstance(a, str) else a for a in arguments))


@pytest.mark.long
def test_the_controller_survives_any_order_of_commands(sound, two_cities, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):  # what it would type is held
        monkeypatch.setenv(name, "")
    soundfile.write(tmp_path / "talk.wav", np.tile(two_cities, 8), 16_000)
    sound.play(tmp_path / "talk.wav")

    before = set(threading.enumerate())

    def running():
        return [t for t in set(threading.enumerate()) - before if t.name in SESSION_THREADS]

    with closing(Watched(tmp_path / "config")) as app:
        app.join_desktop()

        @settings(max_examples=60)
        @given(st.lists(st.sampled_from(COMMANDS), min_size=6, max_size=20))
        def check(commands):
            for command in commands:
                give(app, command)
            app.caption(False)
            app.change_settings(microphone="", microphone_ready=False, mode="hold", pause=0.5)
            app.stop()
            wait_for(lambda: app.settled_state().status == "idle" and not running())
            wait_for(lambda: not sound.recordings())
            errors = [str(each) for each in app.seen if isinstance(each, DictationError)]
            assert [error for error in errors if "unexpected" in error] == []
            wait_for(lambda: settings_file(app.folder).load() == app.state.settings)

        check()
        wait_for(lambda: not app.settled_state().recovering)
        app.seen.clear()
        app.start()
        app.wait_until(Phase.LISTENING)
        assert wait_for(lambda: app.finals)
        app.stop()
        app.wait_until(Phase.READY)

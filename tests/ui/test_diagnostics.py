import logging
import subprocess
import sys
import threading

import pytest

from dictation import Hotword
from dictation.app.diagnostics import log_folder
from dictation.app.state import Phase
from dictation.errors import DictationError, explained
from dictation.storage import log
from dictation.storage.settings import Profile

CRASH = """
import logging, os, sys
from pathlib import Path
from dictation.storage.log import start_log
start_log(Path(sys.argv[1]))
for _ in range(2000):
    logging.getLogger("dictation.test").info("x" * 1000)
def the_faulty_call():
    os.abort()
the_faulty_call()
"""


@pytest.fixture
def logged(homes, monkeypatch):
    logger = logging.getLogger("dictation")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(log.faulthandler, "enable", lambda file, **_: file.close())
    for module, name in ((sys, "excepthook"), (threading, "excepthook")):
        monkeypatch.setattr(module, name, getattr(module, name))
    log.start_log(log_folder())
    yield
    logger.handlers[0].close()


def test_the_log_and_the_diagnostics_tell_what_happened_and_no_words(
    logged, window, wait, sound, sentence, qapp
):
    app = window.controller
    app.hotwords.add([Hotword("Xanadu")])
    app.change_settings(pause=0.4, profiles=(Profile("Xanadu"),))
    app.start()
    wait(lambda: window.state.phase is Phase.LISTENING)
    sound.play(sentence)
    wait(lambda: "best of times" in (window.transcript.toPlainText()))
    said = window.transcript.toPlainText()
    try:
        raise KeyError(said)
    except KeyError as error:
        app.reports.put(explained(error))
    app.reports.put(DictationError(f"“{said}” was not typed.", ""))
    wait(lambda: "not typed" in window.news.problem.message.text())
    help_menu = window.menuBar().actions()[-1].menu()
    next(each for each in help_menu.actions() if "diagnostics" in each.text()).trigger()
    for text in (qapp.clipboard().text(), (log_folder() / "dictation.log").read_text()):
        assert all(part in text for part in ("listening", "Unexpected KeyError", __name__))
        assert not any(part in text for part in ("best", "of times", "Xanadu"))
    assert "pause = 0.4" in qapp.clipboard().text()


def test_the_log_is_rotated_and_a_crash_leaves_its_place(tmp_path):
    command = ["sh", "-c", 'ulimit -c 0; exec "$@"', "-", sys.executable, "-c", CRASH, tmp_path]
    subprocess.run(command)
    assert "the_faulty_call" in log.log_tail(tmp_path, 50)
    assert len(files := list(tmp_path.iterdir())) == 4
    assert all(p.stat().st_size <= 500_000 and not p.stat().st_mode & 0o077 for p in files)

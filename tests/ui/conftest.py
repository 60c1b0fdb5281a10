import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.audio.portaudio import list_inputs
from dictation.models.library import Library
from dictation.ui.window import MainWindow
from tests.rig.settings import save_settings

PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def qapp(display):
    os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
    application = QApplication(["dictation"])
    application.setStyle("Fusion")
    yield application
    application.shutdown()  # before its display goes


@pytest.fixture(autouse=True)
def _no_modifier_is_held():
    """After a simulated Ctrl+C, Qt takes Ctrl to be down, and `selectRow` adds to the selection."""
    if QApplication.instance():
        QTest.keyClick(QWidget(), Qt.Key.Key_A)


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def homes(tmp_path, monkeypatch):
    for kind in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / f"{kind.lower()}-home"))


@pytest.fixture
def speakers(sound, tmp_path, monkeypatch):
    """ALSA looks for a sound server only once in a process, so it is told of this one."""
    (tmp_path / "alsa.conf").write_text("pcm.default { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    list_inputs()  # starts PortAudio afresh
    return sound


@pytest.fixture
def open_window(qtbot, wait, sound, tmp_path, homes):
    windows = []

    def open_one(model=MAKERS_MOONSHINE, *, library=None, ready=True):
        config = tmp_path / "config"
        if not config.exists():
            save_settings(config, model=model_path(model), language="en")
        controller = Controller(config, library or Library())
        controller.launch()
        window = MainWindow(controller)
        windows.append(window)
        with qtbot.waitActive(window, timeout=PATIENCE_MS):
            window.show()
        if ready:
            wait(lambda: window.state.phase is Phase.READY)
        return window

    yield open_one
    for window in windows:
        window.controller.close()
        window.hide()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window()

"""The overlay offers a corrected term, and the voice or the accept key takes it."""

import subprocess
from contextlib import closing

import pytest

from dictation import Hotword
from dictation.app.controller import Controller
from dictation.app.state import CloseCall, NewHotword
from dictation.hotwords.retyped import Correction
from dictation.models.library import Library
from dictation.ui.application import Application
from tests.rig.settings import save_settings


@pytest.fixture
def app(qapp, homes, tmp_path, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "")
    save_settings(tmp_path / "config", language="en", polish=True, accept_key="F9")
    with closing(Controller(tmp_path / "config", Library())) as controller:
        controller.join_desktop()
        app = Application(controller, qapp)
        yield app
        app.overlay.close()
        app.window.deleteLater()
        app.deleteLater()


def press_until(wait, condition):
    """The key is bound in the background."""
    wait(lambda: condition() or subprocess.run(["xdotool", "key", "F9"], check=True).returncode)


@pytest.mark.parametrize("by", ["key", "voice"])
def test_a_correction_is_offered_and_taught(app, wait, by):
    controller = app.window.controller
    controller.reports.put(Correction("Shivon", "Siobhan"))
    wait(lambda: "press F9 or say “add that to hotwords”" in app.overlay.text)
    assert not controller.hotwords.in_use()
    if by == "voice":
        controller.reports.put(NewHotword("Siobhan"))
        wait(controller.hotwords.in_use)
    else:
        press_until(wait, controller.hotwords.in_use)
    assert controller.hotwords.current.hotwords == (Hotword("Siobhan", 1, ("Shivon",)),)
    assert app.overlay.text.startswith("Added “Siobhan”")


def test_a_close_call_is_offered_once(app, wait, monkeypatch):
    controller, made = app.window.controller, []
    monkeypatch.setattr(controller.outputs, "correct", lambda *words: made.append(words))
    controller.reports.put(CloseCall("sexoglyptin", "sitagliptin"))
    wait(lambda: "Did you say “sitagliptin”" in app.overlay.text)
    press_until(wait, lambda: made)
    assert made == [("sexoglyptin", "sitagliptin")]
    assert not app.overlay.text

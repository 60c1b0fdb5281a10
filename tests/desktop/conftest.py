from contextlib import ExitStack, closing

import pytest

from benchmarks.corpus import normalise
from dictation.desktop.caret import CaretReader
from dictation.desktop.probe import open_desktop
from tests.rig.accessibility import AccessibleX11
from tests.rig.app import App
from tests.rig.desktop import X11, Sway, wait_for
from tests.rig.speaker import Speaker

SENTENCE = "it was the best of times"
HOTKEY = ("37", "50", "65")  # Ctrl+Shift+Space as key codes, which hold under every layout


def expect_words(target, words):
    try:
        wait_for(lambda: normalise(target.text) == normalise(words), 30)
    except TimeoutError:
        pytest.fail(f"It has {target.text!r}")


def _entered(desktop, monkeypatch):
    with closing(desktop):
        for name, value in desktop.environment.items():
            monkeypatch.setenv(name, value)
        yield desktop


@pytest.fixture
def x11(monkeypatch):
    yield from _entered(X11(), monkeypatch)


@pytest.fixture
def sway(monkeypatch):
    yield from _entered(Sway(), monkeypatch)


@pytest.fixture
def accessible(monkeypatch):
    yield from _entered(AccessibleX11(), monkeypatch)


@pytest.fixture
def reader(accessible):
    with closing(CaretReader()) as reader:
        yield reader


@pytest.fixture
def patience(monkeypatch):
    """On a busy machine an editor may not answer within 50 ms, which is not what is tested."""
    monkeypatch.setattr("dictation.desktop.caret.atspi._PATIENCE_S", 4)
    read = CaretReader.read
    monkeypatch.setattr(CaretReader, "read", lambda reader, patience_s=5: read(reader, 5))


@pytest.fixture(params=["x11", "sway"])
def desktop(request):
    return request.getfixturevalue(request.param)


on_x11 = pytest.mark.parametrize("desktop", ["x11"], indirect=True)
on_sway = pytest.mark.parametrize("desktop", ["sway"], indirect=True)


@pytest.fixture
def back_end(desktop):
    with closing(open_desktop(desktop.folder, lambda: "Paste")) as opened:
        yield opened


@pytest.fixture
def speaker(desktop):
    with ExitStack() as stack:
        folder = desktop.folder / "speaker"
        yield lambda **settings: stack.enter_context(closing(Speaker(folder, **settings)))


@pytest.fixture
def launch(desktop, sound):
    def start(*arguments, **settings):
        app = App(desktop, sound, **settings)
        app.launch(*arguments)
        app.wait_until("listening" if settings.get("mode") == "always" else "idle")
        return app

    return start

"""From the package and an empty home to text in everyday apps, and again after a restart."""

from tests.real_desktops.conftest import SENTENCE
from tests.rig.debian.app import App
from tests.rig.debian.targets import Firefox, Konsole, KWrite, Mousepad, Terminal, TextEditor

COPIED = "Copied before: naïve 東京"
ON_GNOME = (TextEditor, Mousepad, Terminal, Firefox)
ON_PLASMA = (KWrite, Konsole)


def wait_until_ready(app):
    app.wait_until("idle")
    assert app.wait_for_hotkey() == "Ctrl+Shift+Space"


def dictate_into_each(desktop, app, kinds, recording):
    """Nobody answers a dialog here, so any that opened would still be there at the end."""
    for kind in kinds:
        target = kind(desktop)
        desktop.copy(COPIED)
        app.dictate(recording)
        target.expect_words(SENTENCE)
        desktop.wait_for(lambda: desktop.clipboard() == COPIED, "the clipboard as it was")
        assert desktop.sound.recorded() == []
    expected = [desktop.find_window(kind.TITLE) for kind in (*ON_GNOME, *ON_PLASMA)]
    others = [each for each in desktop.windows() if each.title and each not in expected]
    assert [each.title for each in others] == ["Dictation"]
    app.quit()
    assert "Traceback" not in (desktop.logs / "dictation.log").read_text()


def test_on_gnome(gnome, sentence):
    app = App(gnome)
    gnome.accept_shortcuts()
    wait_until_ready(app)
    dictate_into_each(gnome, app, ON_GNOME, sentence)

    gnome.restart()
    app = App(gnome)
    wait_until_ready(app)
    dictate_into_each(gnome, app, ON_GNOME, sentence)


def test_on_plasma(plasma, sentence):
    app = App(plasma)
    wait_until_ready(app)
    editor = KWrite(plasma)
    plasma.copy(COPIED)
    app.speak(sentence)
    plasma.accept_remote_control()
    editor.expect_words(SENTENCE)
    plasma.wait_for(lambda: plasma.clipboard() == COPIED, "the clipboard as it was")
    dictate_into_each(plasma, app, [Konsole], sentence)

    plasma.restart()
    app = App(plasma)
    wait_until_ready(app)
    dictate_into_each(plasma, app, ON_PLASMA, sentence)

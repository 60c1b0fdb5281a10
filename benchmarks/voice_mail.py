"""By a synthetic voice alone: write a mail, mend three errors, and save it, in real apps.

The arguments are pytest's, such as `-k "x11 and mousepad"`. GNOME needs root, as its tests do.
"""

import os
import shutil
import sys
import time
from urllib.parse import unquote

import pytest

from dictation.models.catalogue import JUDGE
from dictation.models.library import Library
from tests.rig import app as on_x11
from tests.rig.debian import app as installed
from tests.rig.debian.gnome import Gnome
from tests.rig.debian.roots import USER_ID
from tests.rig.debian.targets import Firefox, Mousepad
from tests.rig.desktop import wait_for

SPOKEN = (
    "The report is really late.",
    "We can meet on Monday.",
    "Please bring the budget.",
    "The room is on the first floor.",
    "Thank you for your help.",
    "Select Monday.",
    "Friday.",
    "Delete really.",
    "Replace first with second.",
    "Go to the end of the document.",
    "Press control S.",
)
MAIL = (
    "The report is late. We can meet on Friday. Please bring the budget. "
    "The room is on the second floor. Thank you for your help."
)
# A page cannot write a file, so this one saves into its title.
PAGE = """<textarea autofocus cols=90 rows=9 onkeydown="if (event.ctrlKey && event.key == 's')
    { event.preventDefault(); document.title += ' saved ' + encodeURIComponent(this.value) + ' ' }"
    ></textarea>"""
_PAUSE_S = 2.0


def speak(sound, say, *utterances):
    for recording in [say(each) for each in utterances]:
        sound.play(recording).wait()
        time.sleep(_PAUSE_S)


def saved_in(title):
    return unquote(title.partition(" saved ")[2].partition(" ")[0])


@pytest.mark.parametrize("editor", ["mousepad", "firefox", "writer"])
def test_on_x11(accessible, sound, say, editor):
    desktop, app = accessible, on_x11.App(accessible, sound, model="parakeet-v3", polish=True)
    app.launch("--background")
    app.wait_until("idle")
    desktop.firefox(html=PAGE) if editor == "firefox" else getattr(desktop, editor)("")
    title = desktop.focused_title()
    app.command("start")
    app.wait_until("listening")
    speak(sound, say, *SPOKEN)
    if editor == "writer":  # it asks whether to keep the format
        wait_for(lambda: desktop.focused_title() != title)
        speak(sound, say, "Press enter.")
    speak(sound, say, "Stop listening.")
    app.wait_until("idle")
    if editor == "firefox":
        assert saved_in(desktop.focused_title()) == MAIL
    else:
        assert next(desktop.folder.glob("document-*.txt")).read_text("utf-8-sig").strip() == MAIL


@pytest.fixture(scope="module")
def listening_on_gnome(log_in, tmp_path_factory):
    """The package has a small model, so it is lent Parakeet."""
    models, lent = tmp_path_factory.mktemp("models"), ("parakeet-v3", JUDGE)
    for name in lent:
        locks = shutil.ignore_patterns("*.lock")
        shutil.copytree(Library().root / name, models / name, ignore=locks, copy_function=os.link)
    for folder, _, _ in os.walk(models):
        os.chown(folder, USER_ID, USER_ID)
    with log_in(Gnome, [(models, "/srv")]) as gnome:
        installed.App.configure(gnome, guide=False, language="en", model=lent[0])
        app = installed.App(gnome, DICTATION_MODELS="/srv")
        gnome.accept_shortcuts()
        app.wait_until("idle")
        Mousepad(gnome)
        app.command("start")
        app.wait_until("listening")
        yield gnome, app


def test_on_gnome_in_mousepad(listening_on_gnome, say):
    gnome, _ = listening_on_gnome
    speak(gnome.sound, say, *SPOKEN[:-1])
    gnome.accept_remote_control()  # once, for the first shortcut
    gnome.focus(Mousepad.TITLE)
    speak(gnome.sound, say, SPOKEN[-1])
    saved = gnome.path(f"/tmp/{Mousepad.TITLE}")
    gnome.wait_for(saved.read_text, "the saved mail")
    assert saved.read_text().strip() == MAIL


def test_on_gnome_in_firefox(listening_on_gnome, say):
    gnome, _ = listening_on_gnome
    gnome.write("firefox/user.js", Firefox._NO_GREETINGS)
    gnome.write("mail.html", f"<title>Mail</title>{PAGE}")
    gnome.start("firefox-esr", "--profile", "firefox", "mail.html")
    gnome.focus("Mail")
    speak(gnome.sound, say, *SPOKEN)
    assert gnome.wait_for(lambda: saved_in(gnome.window("Mail").title), "the saved mail") == MAIL


if __name__ == "__main__":
    fixtures = ("tests.conftest", "tests.desktop.conftest", "tests.real_desktops.conftest")
    sys.exit(pytest.main([__file__, *(f"-p{each}" for each in fixtures), *sys.argv[1:]]))

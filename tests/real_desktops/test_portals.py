"""Hotkeys, pasting, the overlay and captions on real GNOME, and with `-m plasma` on Plasma."""

import time
from contextlib import suppress

import pytest
from jeepney import DBusErrorResponse

from benchmarks.corpus import normalise
from tests.real_desktops.conftest import SENTENCE
from tests.rig.debian.app import HOTKEY, App
from tests.rig.debian.gnome import REMOTE_CONTROL_DIALOG, SHORTCUTS_DIALOG, Gnome
from tests.rig.debian.plasma import Plasma
from tests.rig.debian.targets import Konsole, Mousepad, Terminal, TextEditor

OURS = "org.dictation"
COPIED = "Copied before: naïve 東京"
# Without the input method, every key and text goes through the portals.
SETTINGS = {"guide": False, "polish": False, "input_method": False, "mode": "hold"}
CAPTIONS, OVERLAY = 896, 520  # their widths
CLOSE_OURS = {
    Gnome: "global.display.list_all_windows().find(w => w.title == 'Dictation').delete(0)",
    Plasma: "workspace.stackingOrder.find(w => w.caption == 'Dictation').closeWindow()",
}

on_gnome = pytest.mark.parametrize("desktop", [Gnome], indirect=True, scope="module")


@pytest.fixture(scope="module", params=[Gnome, pytest.param(Plasma, marks=pytest.mark.plasma)])
def desktop(request, log_in):
    with log_in(request.param) as session:
        yield session


@pytest.fixture(scope="module")
def running(desktop):
    """Each dialog must come in front of our window, and before anything is said."""
    App.configure(desktop, **SETTINGS)
    app = App(desktop)
    if isinstance(desktop, Gnome):
        expect_dialog(desktop, SHORTCUTS_DIALOG)
        desktop.accept_shortcuts()
        desktop.press("Dictation", "Allow typing…")
        desktop.press(REMOTE_CONTROL_DIALOG, "Cancel")  # after a refusal it can be asked again
        desktop.widget("Dictation", lambda each: "did not allow" in each.name)
    desktop.press("Dictation", "Allow typing…")
    expect_dialog(desktop, "Remote")
    desktop.accept_remote_control()
    assert app.wait_for_hotkey() == "Ctrl+Shift+Space"
    app.wait_until("idle")
    assert not list(desktop.widgets("Dictation", lambda each: "did not allow" in each.name))
    return app


@pytest.fixture(scope="module")
def open_target(desktop, running):
    return TextEditor(desktop) if isinstance(desktop, Gnome) else Konsole(desktop)


@pytest.fixture
def app(desktop, running):
    yield running
    assert "Traceback" not in (desktop.logs / "dictation.log").read_text()


@pytest.fixture
def expect_sentence(desktop, open_target):
    """Waits until the target has one sentence more."""
    open_target.focus()
    words = [normalise(open_target.text)]

    def expect():
        words.append(SENTENCE)
        open_target.expect_words(" ".join(words))

    return expect


def expect_dialog(desktop, title):
    desktop.wait_for(lambda: desktop.window(title).is_focused, f"the focus in “{title}”")
    if isinstance(desktop, Gnome):
        parent = desktop.evaluate("global.display.focus_window.get_transient_for()?.title")
    else:
        parent = desktop.evaluate("workspace.activeWindow.transientFor?.caption")
    assert parent == "Dictation"


def floating_picture(desktop, width):
    """If it is above the window with the focus. It goes by its width: a layer has no title."""
    for window in reversed(desktop.windows()):
        if window.is_focused or window.width == width:
            return None if window.is_focused else window
    return None


def portal_process(desktop, portal="org.freedesktop.portal.Desktop"):
    method = "org.freedesktop.DBus.GetConnectionUnixProcessID"
    with suppress(DBusErrorResponse):
        return desktop.bus.call("org.freedesktop.DBus", "/", method, "s", portal)[0]
    return None


def speak_and_release(desktop, app, recording, *keys):
    desktop.hold(*HOTKEY.split("+"))
    app.wait_until("listening")
    desktop.sound.play(recording).wait()
    assert app.status() == "listening"
    desktop.release(*keys)
    desktop.wait_for(lambda: not desktop.sound.recorded(), "the microphone to close")


def test_the_doctor_names_the_hotkey(app):
    assert "GlobalShortcuts portal: Ctrl+Shift+Space" in app.command("doctor")


def test_only_the_user_can_read_the_permission(desktop, app):
    (token,) = desktop.wait_for(lambda: list(desktop.home.rglob("portal-token")), "the token")
    assert token.stat().st_mode & 0o777 == 0o600


@on_gnome
def test_a_picture_on_the_clipboard_comes_back(desktop, app, sentence, expect_sentence):
    picture = [137, 80, 78, 71, 0, 255]
    desktop.copy_data("image/png", picture)
    app.dictate(sentence)
    expect_sentence()
    desktop.wait_for(lambda: desktop.clipboard_data("image/png") == picture, "the picture")


def test_a_modifier_may_go_up_first(desktop, app, sentence, expect_sentence):
    desktop.copy(COPIED)
    speak_and_release(desktop, app, sentence, "shift", "space", "ctrl")
    expect_sentence()
    desktop.wait_for(lambda: desktop.clipboard() == COPIED, "the clipboard as it was")
    if isinstance(desktop, Plasma):
        method = "org.kde.klipper.klipper.getClipboardHistoryMenu"
        assert desktop.bus.call("org.kde.klipper", "/klipper", method) == ([COPIED],)


def test_the_paste_waits_for_the_modifiers(desktop, app, sentence, expect_sentence):
    speak_and_release(desktop, app, sentence, "space")
    time.sleep(1)  # a slow hand
    desktop.release("shift", "ctrl")
    expect_sentence()


def test_hotkeys_and_pasting_outlive_the_portal(desktop, app, sentence, expect_sentence):
    desktop.copy(COPIED)
    app.dictate(sentence)  # after which the clipboard belongs to the portal's session
    expect_sentence()
    before = portal_process(desktop)
    desktop.run("sh", "-c", f"kill -KILL {before}")
    desktop.wait_for(lambda: portal_process(desktop) not in (None, before), "a new portal")
    app.dictate(sentence)  # the held keys repeat until they are bound again
    expect_sentence()
    desktop.wait_for(lambda: desktop.clipboard() == COPIED, "the clipboard as it was")


def test_captions_stay_on_top_and_take_clicks_but_not_the_focus(desktop, app, open_target):
    desktop.focus(OURS)
    desktop.strike("ctrl+shift+l")
    desktop.wait_for(lambda: floating_picture(desktop, CAPTIONS), "the captions")
    assert OURS in desktop.focused().app
    open_target.focus()
    if isinstance(desktop, Gnome):  # so that a click which misses the strip moves no focus
        desktop.evaluate("global.display.focus_window.maximize(3)")
        desktop.wait_for(lambda: desktop.focused().width == 1280, "the target to fill the screen")
    strip, focused = floating_picture(desktop, CAPTIONS), desktop.focused()

    def is_closed_by_its_button():
        desktop.click(strip.x + strip.width - 30, strip.y + strip.height - 15)
        with suppress(AssertionError):
            return desktop.wait_for(lambda: app.status() == "idle", "the click to work", 15)
        return False

    desktop.wait_for(is_closed_by_its_button, "the captions to end")
    desktop.wait_for(lambda: not floating_picture(desktop, CAPTIONS), "the strip to go")
    assert desktop.focused().id == focused.id


def test_with_the_window_closed_it_dictates_and_shows_that_it_listens(
    desktop, app, sentence, expect_sentence
):
    desktop.evaluate(CLOSE_OURS[type(desktop)])
    desktop.wait_for(lambda: not desktop.find_window(OURS), "the window to close")
    desktop.wait_for(lambda: not floating_picture(desktop, OVERLAY), "the notice to go")
    with desktop.holding(HOTKEY):
        app.wait_until("listening")
        desktop.wait_for(lambda: floating_picture(desktop, OVERLAY), "the overlay")
        desktop.sound.play(sentence).wait()
    expect_sentence()
    app.command()
    desktop.window(OURS)


@on_gnome
@pytest.mark.parametrize("kind", [Terminal, Mousepad])
def test_an_app_that_ignores_the_paste_key_gets_its_own(desktop, app, sentence, kind):
    target = kind(desktop)
    desktop.copy(COPIED)
    app.dictate(sentence)
    target.expect_words(SENTENCE)
    desktop.wait_for(lambda: desktop.clipboard() == COPIED, "the clipboard as it was")


def test_hotkeys_and_text_outlive_the_portal_s_back_end(desktop, app, sentence, expect_sentence):
    """GNOME's portal has no clipboard after this, so no test that pastes may follow."""
    name = f"org.freedesktop.impl.portal.desktop.{'gnome' if isinstance(desktop, Gnome) else 'kde'}"
    before = portal_process(desktop, name)
    desktop.run("sh", "-c", f"kill -KILL {before}")
    desktop.wait_for(lambda: portal_process(desktop, name) not in (None, before), "a new back end")
    app.dictate(sentence)
    expect_sentence()


def test_a_new_hotkey_replaces_the_old_one(desktop, app):
    """It comes last, since the others need the old one."""
    app.quit()
    App.configure(desktop, **SETTINGS | {"hotkey": "Shift+F8", "cancel_key": "Ctrl+Shift+Space"})
    app = App(desktop)
    if isinstance(desktop, Gnome):
        desktop.accept_shortcuts()
    assert app.wait_for_hotkey() == "Shift+F8"
    app.command("start")
    app.wait_until("listening")
    desktop.strike(HOTKEY)
    app.wait_until("idle")
    with desktop.holding("shift+f8"):
        app.wait_until("listening")

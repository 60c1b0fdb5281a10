"""On GNOME the hotkey's repeats pass through IBus, and their end may stand for the release."""

import time

from tests.real_desktops.conftest import SENTENCE
from tests.rig.debian.app import HOTKEY, App
from tests.rig.debian.targets import Firefox


def test_a_hold_outlasts_a_stall_of_ibus_and_still_ends(gnome, sentence):
    app = App(gnome)
    gnome.accept_shortcuts()
    app.wait_until("idle")
    app.wait_for_hotkey()
    browser = Firefox(gnome)
    # A browser that has just started does not yet tell its selection, and so gets no live words.
    app.dictate(sentence)
    browser.expect_words(SENTENCE)
    with gnome.holding(HOTKEY):
        app.wait_until("listening")
        gnome.sound.play(sentence).wait()
        gnome.wait_for(lambda: browser.fields["composing"], "live words")
        with gnome.frozen("ibus-daemon"):
            time.sleep(2)  # the stall
            assert gnome.sound.recorded() == ["mic"]
    app.wait_until("idle")
    browser.expect_words(f"{SENTENCE} {SENTENCE}")
    assert gnome.sound.recorded() == []

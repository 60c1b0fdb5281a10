"""The hotkey means the same however late the app hears of it."""

import random
import signal
import threading
import time
from contextlib import closing

import pytest
from Xlib import X
from Xlib.display import Display
from Xlib.ext import xtest

from dictation.chord import parse_chord
from dictation.storage.settings import ALWAYS, HOLD, HOLD_OR_TAP, TOGGLE
from tests.desktop.conftest import on_x11
from tests.desktop.hotkey_events import DOWN, UP
from tests.rig.desktop import wait_for

F9 = 75
TAP_S, HOLD_S = 0.02, 0.8  # the X server begins to repeat a key after 0.66 s


def press_with_a_stall(desktop, app, held_s, chance):
    """The app stands still for one stretch before, in or after the press."""
    stop, go_on = sorted(chance.sample(range(4), k=2))
    with closing(Display(desktop.environment["DISPLAY"])) as display:
        for moment in range(4):
            if moment == stop:
                app.process.send_signal(signal.SIGSTOP)
            if moment == 0:  # the server times both events, however busy this machine is
                xtest.fake_input(display, X.KeyPress, F9)
                xtest.fake_input(display, X.KeyRelease, F9, time=round(1000 * held_s))
                display.flush()
            if moment == 3:
                display.sync()
            else:
                time.sleep(held_s * (0.45, 0.45, 0.1)[moment])
            if moment == go_on:
                app.process.send_signal(signal.SIGCONT)


@on_x11
@pytest.mark.parametrize("mode", [HOLD, TOGGLE, HOLD_OR_TAP, ALWAYS])
def test_every_mode_ends_up_right_whenever_the_app_stalls(desktop, launch, mode):
    app, chance = launch("--background", mode=mode, hotkey="F9"), random.Random(mode)
    wait_for(lambda: app.ask("hotkey") == "F9")
    is_listening = mode == ALWAYS
    for held_s in (HOLD_S, TAP_S, HOLD_S):
        press_with_a_stall(desktop, app, held_s, chance)
        switches = mode in (TOGGLE, ALWAYS) or (mode == HOLD_OR_TAP and held_s == TAP_S)
        is_listening = switches and not is_listening
        time.sleep(0.1)
        app.wait_until("listening" if is_listening else "idle")


@on_x11
def test_presses_that_waited_keep_their_lengths_and_their_repeats_are_no_presses(desktop, back_end):
    keys, hears = [], threading.Event()
    back_end.hotkeys.bind(
        {"dictate": parse_chord("F9")}, lambda key: hears.wait() and keys.append(key)
    )
    desktop.keys("keydown", "F9", "sleep", "1", "keyup", "F9", "sleep", "0.05", "key", "F9")
    hears.set()
    wait_for(lambda: len(keys) >= 4)
    assert keys == [DOWN, UP] * 2
    assert keys[1].held_s >= 1 > keys[3].held_s

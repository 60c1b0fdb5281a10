"""The table of what the user wants, walked in every way."""

from itertools import product

import pytest

from dictation.app.dictating.wanted import TRANSITIONS, Signal, Wanted

DOWNS = (Signal.KEY_DOWN, Signal.HOLD_DOWN, Signal.MODIFIER_DOWN)


def after(wanted, *signals):
    for signal in signals:
        wanted = TRANSITIONS[wanted].get(signal, wanted)
    return wanted


def test_every_state_can_be_reached_and_stopped():
    assert {after(Wanted.NOTHING, *walk) for walk in product(Signal, repeat=2)} == set(Wanted)
    assert {after(wanted, Signal.STOP) for wanted in Wanted} == {Wanted.NOTHING}


@pytest.mark.parametrize(("wanted", "down"), list(product(Wanted, DOWNS)))
def test_no_hold_leaves_the_microphone_on(wanted, down):
    assert after(wanted, down, Signal.RELEASE) is Wanted.NOTHING
    assert after(wanted, down, Signal.NO_SHORTCUT, Signal.RELEASE) is Wanted.NOTHING


@pytest.mark.parametrize("down", [Signal.KEY_DOWN, Signal.MODIFIER_DOWN])
def test_a_tap_switches_listening_on_and_off(down):
    assert after(Wanted.NOTHING, down, Signal.TAP) is Wanted.HANDS_FREE
    assert after(Wanted.HANDS_FREE, down, Signal.TAP) is Wanted.NOTHING


@pytest.mark.parametrize("wanted", [Wanted.NOTHING, Wanted.HANDS_FREE])
@pytest.mark.parametrize("up", [Signal.TAP, Signal.RELEASE])
def test_a_shortcut_changes_nothing(wanted, up):
    assert after(wanted, Signal.MODIFIER_DOWN, Signal.SHORTCUT, up) is wanted
    assert after(wanted, Signal.MODIFIER_DOWN, Signal.NO_SHORTCUT, Signal.SHORTCUT, up) is wanted


def test_only_a_command_or_a_key_going_down_opens_the_microphone():
    opening = {each for each in Signal if after(Wanted.NOTHING, each) is not Wanted.NOTHING}
    assert opening == {Signal.START, *DOWNS}

"""Reading the caret from other people's apps, on a real accessibility bus."""

import signal
from contextlib import closing, suppress

import pytest

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.desktop.caret import CaretReader
from dictation.desktop.caret.atspi_bus import apps_are_asked_to_tell, ask_apps_to_tell
from tests.rig.accessibility import end_with_children
from tests.rig.desktop import wait_for

END, LEFT, SELECT_LEFT = ["End"], ["Left"], ["shift+Left"]


def expect(reader, caret):
    """Apps take a moment to act on keys, and a busy one may not answer in time."""
    try:
        wait_for(lambda: reader.read() == caret, 30)
    except TimeoutError:
        pytest.fail(f"It reads {reader.read(5)}, not {caret}")


def move(desktop, reader, keys, caret):
    """`keys` must lead there from anywhere: now and then Firefox falls short on a burst of them."""
    for _ in range(2):
        desktop.keys("key", *keys)
        with suppress(TimeoutError):
            wait_for(lambda: reader.read() == caret, 10)
            return
    expect(reader, caret)


def expect_none(reader):
    """With the patience to tell "nothing there" from "no answer yet"."""
    wait_for(lambda: all(reader.read(5) is None for _ in range(20)), 30)


@pytest.mark.parametrize("app", ["mousepad", "qt_editor", "firefox", "writer"])
def test_both_sides_and_the_selection_are_read(accessible, reader, app):
    text = "Zoë 😀 sent the slides today."
    process = getattr(accessible, app)(text)
    expect(reader, Caret(after=text))
    move(accessible, reader, END + LEFT * 7, Caret("Zoë 😀 sent the slides", " today."))
    selection = Caret("Zoë 😀 sent the ", " today.", selected="slides")
    move(accessible, reader, END + LEFT * 7 + SELECT_LEFT * 6, selection)
    with closing(CaretReader()) as started_later:
        expect(started_later, selection)

    terminal = accessible.terminal()  # it is not on the bus, and so reports no focus
    expect_none(reader)
    terminal.process.kill()
    expect(reader, selection)
    end_with_children(process)
    expect_none(reader)
    assert reader.problem is None


def test_the_focus_is_followed_from_app_to_app(accessible, reader):
    accessible.mousepad("In GTK.")
    expect(reader, Caret(after="In GTK."))
    editor = accessible.editor()
    accessible.keys("type", "in qt")
    expect(reader, Caret("in qt"))
    editor.process.kill()
    expect(reader, Caret(after="In GTK."))


def test_only_the_nearest_text_is_read(accessible, reader):
    side = "Many words.\n" * 500
    accessible.mousepad(side * 2)
    halfway = ["--delay", "0", "ctrl+Home", *["Down"] * 500]
    move(accessible, reader, halfway, Caret(side[-MOST_CHARACTERS:], side[:MOST_CHARACTERS]))
    accessible.keys("key", "ctrl+a")
    expect(reader, Caret(selected=side[:MOST_CHARACTERS], is_selection_cut=True))
    assert reader.read_field() == Caret(selected=side * 2)


def test_a_web_page_s_rich_text_password_and_read_only_fields(accessible, reader):
    page = """<div contenteditable autofocus><p>Dear Ann,</p>
        <p>See <a href=#>this</a> too.</p></div>
        <input readonly value=fixed><input type=password value=secret>"""
    firefox = accessible.firefox(html=page)
    expect(reader, Caret(after="Dear Ann,"))
    move(accessible, reader, END, Caret("Dear Ann,"))
    move(accessible, reader, ["ctrl+End", *LEFT * 7], Caret("See th", "is too."))
    accessible.keys("key", "ctrl+End", "Tab")
    expect_none(reader)
    accessible.keys("key", "Tab")
    expect(reader, Caret(is_password=True))
    firefox.send_signal(signal.SIGSTOP)
    assert reader.read() == reader.read(5) == Caret(is_password=True)


def test_a_stalled_app_is_not_waited_for_and_is_read_again_later(accessible, reader):
    editor = accessible.editor()
    accessible.keys("type", "one")
    expect(reader, Caret("one"))
    with editor.frozen():
        assert [reader.read() for _ in range(5)] == [None] * 5
        accessible.keys("type", " two")
    expect(reader, Caret("one two"))


def test_a_bus_that_is_missing_is_named_and_used_once_it_is_back(accessible, reader):
    accessible.mousepad("Before.")
    expect(reader, Caret(after="Before."))
    end_with_children(accessible.launcher)
    wait_for(lambda: reader.read() is None and reader.problem)
    assert "at-spi2-core" in reader.problem.remedy
    accessible.launch_bus()
    accessible.mousepad("After.")
    expect(reader, Caret(after="After."))
    assert reader.problem is None


def test_the_desktop_s_switch_is_read_and_set(accessible):
    for on in (False, True):
        ask_apps_to_tell(on)
        assert apps_are_asked_to_tell() is on

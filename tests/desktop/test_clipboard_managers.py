"""Clipboard managers get nothing of what is pasted, whether they honour hints or not."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import psutil
import pytest

from dictation.desktop.wayland import pasting
from dictation.desktop.wayland.data_control import DataControl
from dictation.desktop.x11 import clipboard
from dictation.desktop.x11.connection import Connection
from dictation.desktop.x11.programs import reads_for
from tests.desktop.conftest import on_sway, on_x11
from tests.rig.desktop import wait_for


@pytest.fixture
def copyq(desktop):
    desktop.environment["XDG_CONFIG_HOME"] = str(desktop.folder / "config")
    server = psutil.Process(desktop.start("copyq").pid)
    yield
    # Left to themselves, they would write to the folder while it is being removed.
    server.suspend()
    for process in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()


@on_x11
@pytest.mark.usefixtures("copyq")
def test_copyq_keeps_what_is_copied_and_nothing_that_is_dictated(desktop, back_end, monkeypatch):
    def history():
        return desktop.run("copyq", "eval", "for (i = 0; i < size(); i++) print(read(i))")

    def is_kept(text):
        # It passes over what the clipboard held when it started, so each try copies a new text.
        desktop.copy_text(f"{text} {next(tries)}")
        return text in history()

    def is_lent():
        return "passwordManager" in desktop.run("xclip", "-o", "-sel", "c", "-t", "TARGETS")

    tries = count()
    monkeypatch.setattr(clipboard, "_STUCK_S", 120)
    wait_for(lambda: is_kept("before"), poll_s=0.5)
    target = desktop.terminal()
    with ThreadPoolExecutor() as pool:
        with target.frozen():  # so that the text is on offer for as long as CopyQ needs
            writing = pool.submit(back_end.keyboard.write, "Spoken")
            wait_for(is_lent)
            read = [desktop.run("copyq", name) for name in ("clipboard", "selection")]
        writing.result()
    target.expect("Spoken")
    wait_for(lambda: is_kept("after"), poll_s=0.5)
    assert read == ["", ""]
    assert "Spoken" not in history()


@on_x11
def test_a_program_may_read_through_a_second_connection(desktop, back_end):
    desktop.terminal()
    first, second = Connection(), Connection()
    with closing(first.display), closing(second.display):
        assert reads_for(first, second.window.id, first.window.id)
        assert not reads_for(first, second.window.id, back_end.keyboard.focus().window)


@on_sway
def test_clipman_keeps_nothing_that_is_dictated(desktop, back_end, monkeypatch, tmp_path):
    """sway's data-control is the one through which we paste on Plasma."""

    def copy(text):
        desktop.start("wl-copy", "--foreground", text)
        wait_for(lambda: history.exists() and text in history.read_text())

    def press_paste():
        wait_for(lambda: len(reads.read_text()) > reads_before)
        desktop.run("wtype", "-M", "ctrl", "v", "-m", "ctrl")

    monkeypatch.setattr(pasting, "_PATIENCE_S", 60)
    history, reads = tmp_path / "history.json", tmp_path / "reads"
    store = f"clipman --histpath={history} store --no-persist; echo >> {reads}"
    desktop.start("wl-paste", "--type", "text", "--watch", "sh", "-c", store)
    target = desktop.editor()
    copy("before")
    reads_before = len(wait_for(lambda: reads.exists() and reads.read_text()))
    back_end.keyboard.write("Typed. ")
    with closing(DataControl()) as control:
        pasting.Paster(control.clipboard).paste("Pasted.", press_paste)
        target.expect("Typed. Pasted.")
        copy("after")
    assert json.loads(history.read_text()) == ["before", "after"]

"""Deleting, expiring and not losing the user's words, in every store."""

import errno
import os
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from dictation import Hotword
from dictation.app.captions.record import CaptionRecord
from dictation.app.state import Caption
from dictation.app.stores import expire, stores_of
from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.storage.captions import captions_folder
from dictation.storage.pending import name_of
from dictation.storage.settings import Settings
from dictation.ui.history import HistoryDialog
from dictation.ui.history_delete import DeleteAllDialog
from tests.rig.recordings import recording_of


def caption(record, text):
    words = recording_of((1, text)).heard
    event = Event(type="final", text=text, start=1, end=2, language="en", words=words, settled=9)
    record.add(Caption("", event), Settings())


def no_room(_descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


def holding(folder, word):
    return sorted(p.name for p in folder.rglob("*") if p.is_file() and word in p.read_bytes())


@pytest.fixture
def window(open_window):
    return open_window(ready=False)


def test_delete_all_empties_the_ticked_stores_and_no_others(window, wait, tmp_path):
    app, config = window.controller, tmp_path / "config"
    app.history.add("Xanadu", "")
    app.pending.write(name_of(time.time_ns(), 0), np.zeros(16_000, np.float32), 0)
    app.pending.release(next(tmp_path.rglob("v1-*.wav")).name)
    app.hotwords.add([Hotword("Xanadu")])
    app.caption_record = CaptionRecord()
    caption(app.caption_record, "Xanadu")
    window.files.add(recording_of((0, "Xanadu")))
    assert window.files.flush() == app.preferences.flush() == []
    for name in ("history.sqlite", "hotwords.json", "recordings/old.json"):
        (config / f"{name}.damaged-1").write_text("Xanadu")
    (captions_folder() / "2025-01-01 10.00.00.vtt").write_text("Xanadu")
    window.open_history()

    def delete(*, everything):
        window.findChild(HistoryDialog).clear_button.click()
        [dialog] = [each for each in window.findChildren(DeleteAllDialog) if each.isVisible()]
        for tick in dialog.ticks if everything else ():
            tick.setChecked(True)
        dialog.delete_button.click()

    delete(everything=False)
    made_by_hand = ["hotwords.json", "hotwords.json.damaged-1", "old.json.damaged-1", "talk.json"]
    assert holding(tmp_path, b"Xanadu") == made_by_hand
    assert not app.caption_record.transcript().segments
    wait(lambda: not list(tmp_path.rglob("v1-*.wav")))
    window.files.editor.text.insertPlainText("An edit that is not saved yet")
    delete(everything=True)
    assert (window.files.editor, window.files.list.count()) == (None, 0)
    app.hotwords.undo()
    assert window.files.flush() == app.preferences.flush() == []
    assert holding(tmp_path, b"Xanadu") == []


@pytest.mark.parametrize(("days", "expired"), [(30, True), (50, False), (0, False)])
def test_only_captions_that_were_not_kept_expire(window, tmp_path, days, expired):
    caption(kept := CaptionRecord(), "Xanadu")
    kept.keep()
    caption(kept, "More")
    caption(CaptionRecord(), "Passing")
    (captions_folder() / "2025-01-01 10.00.00.vtt").write_text("Xanadu, from an earlier release")
    (damaged := tmp_path / "config" / "history.sqlite.damaged-1").write_text("Passing")
    for path in (*captions_folder().iterdir(), damaged):
        os.utime(path, (time.time() - 40 * 86_400,) * 2)
    expire(stores_of(window.controller), days)
    assert len(holding(tmp_path, b"Xanadu")) == 2
    assert len(holding(tmp_path, b"Passing")) == (0 if expired else 2)


def test_sound_that_was_turned_off_in_the_file_goes_with_the_next_expiry(window):
    history = window.controller.history
    history.keep_sound(entry := history.add("Hello", ""), np.zeros(1600, np.float32), 1e6)
    expire(stores_of(window.controller), 30)
    assert (history.sound_of(entry), history.search("", 9)) == (None, [entry])


def test_a_caption_that_met_a_full_disk_is_saved_once(homes, monkeypatch):
    record = CaptionRecord()
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        with pytest.raises(DictationError, match="not being saved"):
            caption(record, "First")
        caption(record, "Second")
        assert not record.flush()
    assert record.flush()
    [text] = [path.read_text() for path in captions_folder().iterdir()]
    assert [text.count(word) for word in ("WEBVTT", "First", "Second")] == [1, 1, 1]


def test_quitting_on_a_full_disk_asks_first(window, monkeypatch):
    app, asked = window.controller, []

    def cancel(box):
        asked.append(box.text())
        return QMessageBox.StandardButton.Cancel

    monkeypatch.setattr(QMessageBox, "exec", cancel)
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        app.change_settings(pause=2)
        app.settled_state()
        app.hotwords.add([Hotword("Siobhan")])
        window.quit()
    assert not app.is_closed
    assert "settings" in asked[0]
    assert "hotwords" in asked[0]
    window.quit()
    assert (app.is_closed, len(asked)) == (True, 1)

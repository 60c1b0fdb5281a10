"""The history's sound lives and dies with its entries."""

import sqlite3
import stat
from contextlib import closing

import numpy as np
import pytest
import soundfile

from dictation.storage.history import History

NOISE = np.random.default_rng(1).uniform(-1, 1, 16_000).astype(np.float32)  # 32 kB as FLAC


def add(history, text, most_bytes=1e6):
    entry = history.add(text, "Mail")
    history.keep_sound(entry, NOISE, most_bytes)
    return entry


def test_it_reads_back_and_only_its_owner_may(tmp_path):
    history = History(tmp_path / "config", tmp_path / "data")
    add(history, "One.")
    path = history.sound_of(*history.search("", 9))
    assert np.allclose(soundfile.read(path)[0], NOISE, atol=1e-4)
    assert path.is_relative_to(tmp_path / "data")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_the_oldest_sound_makes_room_and_its_text_stays(tmp_path):
    history = History(tmp_path)
    for number in range(12):
        add(history, f"Number {number}.", most_bytes=70_000)
    kept = [bool(history.sound_of(entry)) for entry in history.search("", 99)]
    assert kept == [True] * 2 + [False] * 10


def test_it_goes_when_its_entry_is_deleted_expires_or_is_cleared(tmp_path):
    history = History(tmp_path)
    entries = old, deleted, _ = [add(history, text) for text in ("Old.", "Deleted.", "Last.")]
    history.delete([deleted.id])
    history.expire(0)
    assert [bool(history.sound_of(each)) for each in entries] == [True, False, True]
    history.expire(1e-12)
    assert not list(tmp_path.rglob("*.flac"))
    new = add(history, "It gets the first id again.")
    assert (new.id, history.sound_of(old)) == (old.id, None)
    history.clear()
    history.keep_sound(new, NOISE, 1e6)  # too late
    assert not list(tmp_path.rglob("*.flac"))


@pytest.mark.parametrize("how", ["by an older release", "with the file"])
def test_sound_whose_entry_went_behind_our_back_is_deleted(tmp_path, how):
    history = History(tmp_path)
    entry = add(history, "One.")
    if how == "with the file":
        (tmp_path / "history.sqlite").unlink()
    else:
        with closing(sqlite3.connect(tmp_path / "history.sqlite")) as database, database:
            database.execute("DELETE FROM entries")
    history.expire(0)
    assert history.sound_of(entry) is None

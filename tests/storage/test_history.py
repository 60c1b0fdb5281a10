import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from dictation import DictationError
from dictation.storage.history import VERSION, History
from dictation.text.readings import MarkedText, OtherReading

SAMPLE = Path(__file__).parent / "version-1" / "history.sqlite"


@pytest.fixture
def history(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    return History(tmp_path)


def version(folder):
    with closing(sqlite3.connect(folder / "history.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def texts(history, wanted=""):
    return [entry.text for entry in history.search(wanted, 10)]


def test_version_1_opens_whole(history):
    assert [(e.at, e.app, e.text) for e in history.search("", 10)] == [
        (1_798_200_060, "", "Привет, Straße 100%"),
        (1_798_200_000, "XTerm", "Dear Ann,\nthanks."),
    ]


def test_version_1_is_migrated_by_the_first_new_text_and_keeps_its_entries(history, tmp_path):
    before = history.search("", 10)
    assert (tmp_path / "history.sqlite").read_bytes() == SAMPLE.read_bytes()
    history.add("At 7:30.", "Mail", heard="Um, at seven thirty.")
    new, *old = history.search("", 10)
    assert (version(tmp_path), old) == (4, before)
    assert (new.text, new.as_spoken) == ("At 7:30.", "Um, at seven thirty.")
    assert [entry.as_spoken for entry in old] == [entry.text for entry in old]


def test_a_migration_that_is_refused_changes_nothing(history, tmp_path):
    (tmp_path / "history.sqlite-journal").symlink_to(tmp_path / "no folder" / "journal")
    with pytest.raises(DictationError, match="cannot be used"):
        history.add("One", "", heard="Um, one")
    (tmp_path / "history.sqlite-journal").unlink(missing_ok=True)
    assert (tmp_path / "history.sqlite").read_bytes() == SAMPLE.read_bytes()
    history.add("One", "", heard="Um, one")
    assert len(texts(history)) == 3


def test_version_2_opens_whole(tmp_path):
    shutil.copy(SAMPLE.parents[1] / "version-2" / "history.sqlite", tmp_path)
    assert [(e.at, e.app, e.text, e.as_spoken) for e in History(tmp_path).search("", 10)] == [
        (1_798_200_120, "Mail", "Das kostet 12,50 €.", "Ähm, das kostet zwölf Euro fünfzig."),
        (1_798_200_060, "", "Привет, Straße 100%", "Привет, Straße 100%"),
        (1_798_200_000, "XTerm", "Dear Ann,\nthanks.", "Dear Ann,\nthanks."),
    ]


def test_version_2_is_migrated_by_a_correction_and_keeps_its_entries(tmp_path):
    shutil.copy(SAMPLE.parents[1] / "version-2" / "history.sqlite", tmp_path)
    history = History(tmp_path)
    first, *others = history.search("", 10)
    assert (version(tmp_path), first.marked) == (2, MarkedText(first.text))
    corrected = first.corrected(first.marked.choosing(OtherReading(4, 10, "macht")))
    history.update(corrected)
    assert (version(tmp_path), History(tmp_path).search("", 10)) == (4, [corrected, *others])
    assert corrected.marked == MarkedText("Das macht 12,50 €.", (OtherReading(4, 9, "kostet"),))
    assert corrected.as_spoken == first.as_spoken


def test_version_3_opens_whole(tmp_path):
    shutil.copy(SAMPLE.parents[1] / "version-3" / "history.sqlite", tmp_path)
    new, *old = History(tmp_path).search("", 10)
    assert (new.at, new.app, new.as_spoken) == (1_798_200_180, "Chat", "Um, 😀 ask Zoë today.")
    assert new.marked == MarkedText(
        "😀 Ask Zoë today.",
        (OtherReading(6, 9, "Joey", is_close=True), OtherReading(10, 15, "to day")),
    )
    assert [entry.marked.readings for entry in old] == [(), (), ()]


def test_version_4_opens_whole(tmp_path):
    shutil.copy(SAMPLE.parents[1] / "version-4" / "history.sqlite", tmp_path)
    new, *old = History(tmp_path).search("", 10)
    assert (new.at, new.app, new.text) == (1_798_200_240, "Mail", "Come on Friday.")
    assert [new.heard[start:end] for start, end in new.dropped_spans] == ["Monday, no wait,"]
    assert [entry.dropped_spans for entry in old] == [[]] * 4


@pytest.mark.parametrize("damage", ["[{", "7", 7, '[{"start": 2, "end": 99, "text": "x"}]'])
def test_damaged_readings_cost_no_text(history, tmp_path, damage):
    history.add("One", "")
    with closing(sqlite3.connect(tmp_path / "history.sqlite")) as database, database:
        database.execute("UPDATE entries SET readings = ?", [damage])
    assert history.search("", 1)[0].marked == MarkedText("One")


def test_readings_are_deleted_with_their_text_and_a_late_correction_changes_no_other(tmp_path):
    history = History(tmp_path)
    history.add("Ask Zoë.", "", readings=[OtherReading(4, 7, "Gudrun")])
    (deleted,) = history.search("", 1)
    history.clear()
    assert b"Gudrun" not in (tmp_path / "history.sqlite").read_bytes()
    history.add("Another.", "")
    history.update(replace(deleted, at=deleted.at - 1))
    assert texts(history) == ["Another."]


def test_the_words_as_heard_are_found_and_deleted_with_the_text(history, tmp_path):
    history.add("Send it to Maria.", "", heard="Send it to Gudrun, sorry, to Maria.")
    assert texts(history, "GUDRUN") == texts(history, "maria") == ["Send it to Maria."]
    history.delete([history.search("Maria", 1)[0].id])
    assert not any(b"Gudrun" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("wanted", "count"), [("STRASSE привет", 1), ("%", 1), ("xterm", 1), ("_", 0)]
)
def test_search_ignores_case_and_has_no_wildcards(history, wanted, count):
    assert len(texts(history, wanted)) == count


def test_deleted_text_is_gone_from_the_disk(history, tmp_path):
    history.delete([history.search("Ann", 1)[0].id])
    assert len(texts(history)) == 1
    assert not any(b"Ann" in path.read_bytes() for path in tmp_path.iterdir())
    history.clear()
    assert texts(history) == []


def test_old_entries_expire(history, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_798_200_030 + 2 * 86_400)
    history.expire(0)
    assert len(texts(history)) == 2
    history.expire(2)
    assert texts(history) == ["Привет, Straße 100%"]


def test_the_file_appears_with_the_first_text_and_is_the_user_s_alone(tmp_path):
    history = History(tmp_path / "new")
    history.expire(1)
    assert (texts(history), list(tmp_path.iterdir())) == ([], [])
    history.add("One", "")
    assert (tmp_path / "new" / "history.sqlite").stat().st_mode & 0o077 == 0


def test_a_damaged_history_is_set_aside_and_the_new_text_kept(tmp_path):
    (tmp_path / "history.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(DictationError, match="damaged-1"):
        History(tmp_path).add("One", "")
    assert texts(History(tmp_path)) == ["One"]
    assert (tmp_path / "history.sqlite.damaged-1").read_bytes().startswith(b"not a")


def test_a_newer_history_is_left_alone(history, tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    before = (tmp_path / "history.sqlite").read_bytes()
    for use in (lambda: history.add("One", ""), history.clear):
        with pytest.raises(DictationError, match="newer release"):
            use()
    assert (tmp_path / "history.sqlite").read_bytes() == before

"""Files that are edited while the app runs."""

from contextlib import closing

import pytest

from dictation import Hotword
from dictation.app import preferences
from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.models.library import Library
from dictation.storage.hotwords import HotwordList, SavedHotwords, hotwords_file
from dictation.storage.settings import settings_file
from tests.rig.desktop import wait_for


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text("pause = 1\n")

    def started(watch_s=0.02):
        monkeypatch.setattr(preferences, "WATCH_S", watch_s)
        app = Controller(tmp_path, Library())
        app.reports.connect(
            lambda each: isinstance(each, DictationError) and app.problems.append(str(each))
        )
        app.problems = []
        app.preferences.flush()
        return closing(app)

    return started


def test_an_edit_counts_without_a_restart(start, tmp_path):
    with start() as app:
        (tmp_path / "settings.toml").write_text("private = true\n")
        wait_for(lambda: app.state.settings.private and app.state.settings.pause == 0.5)


def test_an_edit_and_a_change_in_the_window_are_merged(start, tmp_path):
    with start(watch_s=600) as app:
        (tmp_path / "settings.toml").write_text("pause = 2\nboost = 2\nprivate = true # mine\n")
        app.change_settings(boost=3)
    saved = settings_file(tmp_path).load()
    assert (saved.pause, saved.boost, saved.private) == (2, 3, True)
    assert saved.private == app.preferences.settings.private
    assert "# mine" in (tmp_path / "settings.toml").read_text()


@pytest.mark.parametrize("unfinished", ["", "pause = 1\n[[profiles"])
def test_an_unfinished_edit_is_neither_moved_nor_saved_over(start, tmp_path, unfinished):
    path = tmp_path / "settings.toml"
    with start() as app:
        path.write_text(unfinished)
        app.preferences.change_settings(boost=3)
        assert app.preferences.flush() == ["settings"]
        assert (path.read_text(), app.preferences.settings.private) == (unfinished, True)
        path.write_text("pause = 2\n")
        assert app.preferences.flush() == []
    saved = settings_file(tmp_path).load()
    assert (saved.pause, saved.boost, saved.private) == (2, 3, False)


def test_nothing_expires_until_an_edit_has_stood_for_a_while(start, tmp_path, monkeypatch):
    with start() as app:
        (tmp_path / "settings.toml").write_text("history_days = 3\n")
        wait_for(lambda: app.state.settings.history_days == 3)
        assert app.state.settings.expiry_days == 0
        monkeypatch.setattr(preferences, "EDIT_SETTLES_S", 0.05)
        (tmp_path / "settings.toml").write_text("history_days = 365\n")
        wait_for(lambda: app.state.settings.expiry_days == 365)


def test_hotwords_that_another_program_wrote_are_kept(start, tmp_path):
    with start() as app:
        hotwords_file(tmp_path).save(SavedHotwords((HotwordList("Mine", (Hotword("Zoë"),)),)))
        app.hotwords.add([Hotword("Siobhan")])
    assert "Zoë" in (tmp_path / "hotwords.json.edited-1").read_text("utf-8")
    assert "hotwords.json.edited-1" in app.problems[0]
    assert "Siobhan" in (tmp_path / "hotwords.json").read_text()

"""Settings and hotwords outlast typos, a failing disk and a second start."""

import errno
import os
from contextlib import closing

import pytest

from dictation import Hotword
from dictation.app import preferences
from dictation.app.control.channel import AlreadyRunningError, Channel, send
from dictation.app.controller import Controller
from dictation.models.library import Library
from dictation.storage.hotwords import hotwords_file
from dictation.storage.settings import settings_file
from tests.rig.desktop import wait_for
from tests.rig.speaker import Speaker


@pytest.mark.parametrize("typo", ["pause = 0,5", 'mode = "hlod"', "private = ture"])
def test_privacy_outlasts_a_typo_in_the_settings(tmp_path, typo):
    private = "" if "private" in typo else "private = true\n"
    (tmp_path / "settings.toml").write_text(f'version = 1\nlanguage = "de"\n{private}{typo}\n')
    for size in (30, 40):
        with closing(Controller(tmp_path, Library())) as app:
            app.change_settings(caption_size=size)
            settings = app.settled_state().settings
        assert (settings.private, settings.language) == (True, "de")


@pytest.mark.parametrize("retry_s", [0.05, 600], ids=["by itself", "on quitting"])
def test_what_changed_while_the_disk_was_full_is_saved_once_it_is_not(
    tmp_path, monkeypatch, retry_s
):
    def no_room(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def saved():
        hotwords = hotwords_file(tmp_path).load()
        return settings_file(tmp_path).load().pause, hotwords and hotwords.lists[0].hotwords

    monkeypatch.setattr(preferences, "RETRY_S", retry_s)
    wanted = (2, (Hotword("Siobhan"),))
    with closing(Speaker(tmp_path, desktop=False)) as app:
        with monkeypatch.context() as full:
            full.setattr(os, "fsync", no_room)
            app.change_settings(pause=2)
            app.hotwords.add(wanted[1])
            wait_for(lambda: len(app.problems) == 2)
        if retry_s < 1:
            wait_for(lambda: saved() == wanted)
    assert saved() == wanted
    assert len(app.problems) == 2


def test_a_disk_that_hangs_holds_up_no_command(tmp_path, monkeypatch):
    is_mended = []
    with closing(Speaker(tmp_path, desktop=False)) as app:
        monkeypatch.setattr(os, "fsync", lambda _: wait_for(lambda: is_mended))
        app.change_settings(pause=2)
        app.change_settings(pause=3)
        assert app.settled_state().settings.pause == 3
        is_mended.append(True)
    assert settings_file(tmp_path).load().pause == 3


def test_an_app_that_started_on_a_failing_disk_is_still_the_only_one(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    (in_the_way := tmp_path / "config").touch()
    folder = in_the_way / "dictation"
    with closing(Channel(folder)) as first:
        first.serve(str.upper)
        assert (first.problem, send(folder, "status")) == (None, "STATUS")
        in_the_way.unlink()
        with pytest.raises(AlreadyRunningError):
            Channel(folder)
    Channel(folder).close()

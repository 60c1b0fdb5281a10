"""The sound of a recording that is open in the editor."""

import os
from contextlib import closing

import numpy as np
import pytest
import soundfile

from dictation.audio import playback
from tests.rig.desktop import wait_for


@pytest.mark.parametrize("is_private", [False, True])
def test_a_long_one_goes_to_the_disk_only_outside_private_mode(tmp_path, monkeypatch, is_private):
    monkeypatch.setattr(playback, "_MOST_IN_MEMORY", 16_000)
    monkeypatch.setattr(playback, "_folder_on_disk", lambda: str(tmp_path))
    soundfile.write(tmp_path / "talk.wav", np.full(32_000, 0.1), 16_000)
    with closing(playback.Sound(tmp_path / "talk.wav", None, is_private=is_private)) as sound:
        wait_for(lambda: sound.is_whole)
        open_files = [os.path.realpath(each.path) for each in os.scandir("/proc/self/fd")]
        assert sound.length_s == 2
    assert any(each.startswith(str(tmp_path)) for each in open_files) is not is_private

"""When the sound of what was dictated is kept."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from dictation.caret import Caret
from tests.rig.speaker import Speaker, segment


@pytest.mark.parametrize(
    ("settings", "target", "files"),
    [
        ({"history_sound": True}, {}, 1),
        ({}, {}, 0),
        ({"history_sound": True, "private": True}, {}, 0),
        ({"history_sound": True}, {"caret": Caret(is_password=True)}, 0),
    ],
    ids=["asked for", "by default", "private", "password"],
)
def test_sound_is_kept_only_if_asked_for_and_never_in_private(tmp_path, settings, target, files):
    with closing(Speaker(tmp_path, desktop=False, **settings)) as app:
        sound = np.zeros(16_000, np.float32)
        app.write(replace(app.begin(), **target), segment("Hello."), sound=sound)
        app.wait()
    assert (len(list(tmp_path.rglob("*.flac"))), app.problems) == (files, [])

"""The sample in voices-version-1 never changes. It is of the tests' synthetic voice."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from dictation import DictationError
from dictation.app.voices import Voices
from dictation.speakers.clustering import Voice
from dictation.speakers.encoder import Resemblyzer
from dictation.speakers.naming import remembered_names
from tests.rig.talks import turns

SAMPLE = Path(__file__).with_name("voices-version-1") / "voices.json"


def voice_of(audio):
    seconds = audio[: len(audio) // 16_000 * 16_000].reshape(-1, 16_000)
    return Voice(Resemblyzer()(list(seconds)).sum(axis=0), len(seconds))


def test_version_1_still_names_its_voice_and_no_other(tmp_path, two_cities, say):
    shutil.copy(SAMPLE, tmp_path)
    his, hers = map(voice_of, turns(two_cities, say)[:2])
    known = Voices(tmp_path, pytest.fail).known()
    assert remembered_names([his, hers], known) == ["", "Zoë"]
    assert remembered_names([his], known) == [""]
    assert remembered_names([hers], known | {"Twin": known["Zoë"]}) == [""]


def test_voices_are_private_and_are_forgotten_one_by_one_or_all(tmp_path):
    voices = Voices(tmp_path, pytest.fail)
    for name in ("Ann", "Bo"):
        voices.remember(name, Voice(np.full(256, 0.5, np.float32), 8))
    voices.forget("Ann")
    assert list(Voices(tmp_path, pytest.fail).known()) == ["Bo"]
    assert (tmp_path / "voices.json").stat().st_mode & 0o077 == 0
    shutil.copy(SAMPLE, tmp_path / "voices.json.damaged-1")
    voices.clear()
    assert not voices.known()
    assert not list(tmp_path.iterdir())


def test_the_prints_of_another_encoder_are_neither_used_nor_replaced(tmp_path):
    text, problems = SAMPLE.read_text("utf-8").replace("resemblyzer", "other"), []
    (tmp_path / "voices.json").write_text(text, "utf-8")
    voices = Voices(tmp_path, problems.append)
    assert not voices.known()
    assert "newer release" in str(problems[0])
    with pytest.raises(DictationError):
        voices.forget("Zoë")
    assert (tmp_path / "voices.json").read_text("utf-8") == text

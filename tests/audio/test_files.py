"""Each way of reading files: PyAV as pip installs it, and what the installers have instead."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.corpus import clips
from dictation import DictationError
from dictation.audio import files
from dictation.audio.files import duration_s, read_file


@pytest.fixture(params=["with PyAV", "without"])
def _either_way(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(files, "find_spec", lambda _: None)


@pytest.mark.speech
@pytest.mark.usefixtures("_either_way")
def test_every_format_is_read_whole():
    for clip in clips("formats"):
        audio = np.concatenate(list(read_file(clip.path)))
        assert len(audio) / 16_000 == pytest.approx(clip.seconds, abs=0.1), clip.path.name
        assert duration_s(clip.path) == pytest.approx(clip.seconds, abs=0.5), clip.path.name
        assert 0.01 < np.abs(audio).max() < 1.5, clip.path.name


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("suffix", [".flac", ".mka"])
def test_a_file_is_read_in_small_blocks_under_any_name(tmp_path, two_cities, suffix, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("source.wav", two_cities, 16_000)
    name = f"http: Jérôme 山田{suffix}"
    subprocess.run(
        ["ffmpeg", "-v", "0", "-i", "source.wav", "-c", "flac", f"file:{name}"], check=True
    )
    blocks = list(read_file(Path(name)))
    assert max(map(len, blocks)) < 16_000
    np.testing.assert_allclose(np.concatenate(blocks), two_cities, atol=1e-4)


@pytest.mark.usefixtures("_either_way")
def test_what_is_missing_damaged_or_mute_is_told_apart(tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    mute = ["ffmpeg", "-v", "0", "-f", "lavfi", "-i", "color=d=0.1", tmp_path / "mute.avi"]
    subprocess.run(mute, check=True)
    causes = {"gone.wav": "Cannot read", "text.mp4": "is damaged", "mute.avi": "no sound track"}
    for name, cause in causes.items():
        with pytest.raises(DictationError, match=cause):
            list(read_file(tmp_path / name))


def test_without_ffmpeg_an_installer_says_how_to_get_it(tmp_path, beckett, monkeypatch):
    (tmp_path / "talk.m4a").write_bytes(bytes(99))
    monkeypatch.setattr(files, "find_spec", lambda _: None)
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    assert sum(map(len, read_file(beckett))) > 150_000
    with pytest.raises(DictationError, match="apt install ffmpeg"):
        list(read_file(tmp_path / "talk.m4a"))

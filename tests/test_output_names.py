"""What `transcribe --output-dir` calls its files."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from dictation.app.batch import output_paths
from dictation.cli import command


@pytest.fixture
def transcribe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--model", "moonshine-tiny", "--output-dir", "out"]
    return lambda *names: CliRunner().invoke(command, ["transcribe", *names, *options])


def place(recording, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(recording, name)


def written():
    files = filter(Path.is_file, Path("out").rglob("*"))
    return {str(path.relative_to("out")): path.read_text()[:4] for path in files}


@pytest.mark.parametrize(
    ("inputs", "output"),
    [("talks", "{}/audio.txt"), ("talks/*", "{} - audio.wav.txt"), ("*/*/*", "{} - audio.wav.txt")],
)
def test_a_recording_that_is_added_takes_no_other_s_name(
    transcribe, sentence, beckett, inputs, output
):
    def run():
        return transcribe(*sorted(map(str, Path().glob(inputs))))

    for month in ("2024-02", "2024-03"):
        place(sentence, f"talks/{month}/audio.wav")
    assert run().exit_code == 0
    place(beckett, "talks/2024-01/audio.wav")
    assert run().stderr.count("exists already") == 2
    starts = {"2024-01": "Ever", "2024-02": "It w", "2024-03": "It w"}
    assert written() == {output.format(month): start for month, start in starts.items()}


def test_nothing_is_overwritten_unasked_and_a_bad_file_stops_nothing(transcribe, sentence):
    for name in ("one.wav", "two.wav", "out/one.txt"):
        place(sentence, name)
    Path("bad.mp3").write_text("not audio")
    Path("out/one.txt").write_text("mine")
    Path("out/one.txt").chmod(0o600)
    result = transcribe("bad.mp3", "one.wav", "two.wav")
    bad, existing = result.stderr.splitlines()
    assert (result.exit_code, "bad.mp3" in bad, "--overwrite" in existing) == (1, True, True)
    assert written() == {"one.txt": "mine", "two.txt": "It w"}
    assert transcribe("one.wav", "--overwrite").exit_code == 0
    assert written()["one.txt"] == "It w"
    assert Path("out/one.txt").stat().st_mode & 0o777 == 0o600


def test_a_longer_name_is_kept_when_the_other_file_has_gone(tmp_path):
    files = [Path("talk.mp3"), Path("talk.wav")]
    both = output_paths(files, tmp_path, ".srt")
    assert [path.name for path in both] == ["talk.mp3.srt", "talk.wav.srt"]
    both[1].touch()
    assert output_paths(files[1:], tmp_path, ".srt") == both[1:]


PATHS = st.builds(
    Path,
    *[st.sampled_from(["", "a", "A", "b"])] * 2,
    st.sampled_from(["talk.mp3", "Talk.mp3", "talk.wav", "talk.mp3.wav", "a - talk.mp3", "talk"]),
)


@given(st.lists(PATHS, unique=True), st.randoms())
def test_no_two_files_share_an_output_and_their_order_does_not_count(files, random):
    def outputs(order):
        return dict(zip(order, output_paths(order, Path("out"), ".srt"), strict=True))

    assert len({str(path).casefold() for path in outputs(files).values()}) == len(files)
    assert outputs(random.sample(files, len(files))) == outputs(files)

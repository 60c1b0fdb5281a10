"""The sample in recordings-version-1 never changes."""

import os
import shutil
from pathlib import Path

import pytest

from dictation import DictationError
from dictation.app.recordings import Recordings
from dictation.app.work_thread import WorkThread
from dictation.storage.recordings import recording_file
from dictation.text.recording import Line
from tests.rig.recordings import recording_of

SAMPLE = Path(__file__).with_name("recordings-version-1") / "interview.json"
TALK = recording_of((1, "Hello there."))
CORRECTED = TALK.rewritten(0, 1, [Line("Hello, Zoë.", "Ann")])


def recordings_in(folder, is_private=lambda: False, on_problem=print):
    return Recordings(folder, WorkThread("disk", on_problem), is_private)


def test_version_1_opens_whole_and_survives_saving(tmp_path):
    file = recording_file(Path(shutil.copy(SAMPLE, tmp_path)))
    recording = file.load()
    assert (recording.file, recording.track) == (Path("/talks/Zoë 1.mkv"), 2)
    assert recording.exported("paragraphs").decode() == (
        "[00:00:01] Zoë: Ask Siobhán.\n\n[00:00:09] Why?\n"
    )
    assert recording.word_spoken_at(2.2).word.start == 1.5
    assert recording.next_doubtful(0, 0).word.text == "Why?"
    file.save(recording)
    assert file.load() == recording


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "newer release"),
        ('"heard_words":3', '"heard_words":4', "do not add up"),
        ("]]}", "", "could not be read"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_kept(tmp_path, old, new, message):
    text = SAMPLE.read_text("utf-8").replace(old, new)
    (tmp_path / "a.json").write_text(text, "utf-8")
    with pytest.raises(DictationError, match=message):
        recording_file(tmp_path / "a.json").load()
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [text]


def test_a_second_run_does_not_replace_corrections_and_removing_leaves_nothing(tmp_path):
    recordings = recordings_in(tmp_path)
    recordings.save(recordings.add(TALK), CORRECTED)
    assert recordings.add(TALK) == "talk (2)"
    assert recordings.flush() == []
    assert recordings_in(tmp_path).open("talk") == CORRECTED
    assert (tmp_path / "recordings/talk.json").stat().st_mode & 0o077 == 0
    recordings.remove("talk")
    assert recordings.names() == recordings_in(tmp_path).names() == ["talk (2)"]


@pytest.mark.parametrize(
    "name", [os.fsdecode(b"caf\xe9.wav"), "海" * 80 + ".wav", "a.b.wav", ".wav"]
)
def test_any_file_name_is_kept(tmp_path, name):
    recordings, recording = recordings_in(tmp_path), recording_of((0, "Hi."), file=name)
    name = recordings.add(recording)
    assert recordings.flush() == []
    assert recordings_in(tmp_path).open(name) == recording


def test_private_mode_writes_nothing_then_or_later(tmp_path):
    private = True
    recordings = recordings_in(tmp_path, lambda: private)
    name = recordings.add(TALK)
    private = False
    recordings.save(name, CORRECTED)
    assert recordings.flush() == [name]
    assert recordings.open(name) == CORRECTED
    assert not list(tmp_path.iterdir())


def test_a_failed_save_is_reported_and_tried_again(tmp_path):
    (tmp_path / "recordings").touch()
    problems = []
    recordings = recordings_in(tmp_path, on_problem=problems.append)
    name = recordings.add(TALK)
    assert recordings.flush() == [name]
    assert "Cannot save" in str(problems[0])
    (tmp_path / "recordings").unlink()
    assert recordings.flush() == []
    assert recordings_in(tmp_path).open(name) == TALK


def test_a_transcript_that_was_set_aside_for_a_line_break_comes_back(tmp_path):
    (folder := tmp_path / "recordings").mkdir()
    text = SAMPLE.read_text("utf-8")
    (folder / "a.b.json").write_text(text, "utf-8")
    (folder / "a.b.json.damaged-1").write_text(text.replace("Ask Si", "Ask\\nSi"), "utf-8")
    (folder / "cut.json.damaged-1").write_text(text[:50], "utf-8")
    recordings = recordings_in(tmp_path)
    assert sorted(recordings.names()) == ["a.b", "a.b (2)"]
    assert recordings.open("a.b (2)").paragraphs[0].line.text.split() == ["Ask", "Siobhán."]
    assert (folder / "cut.json.damaged-1").exists()

"""What the app would reject in the user's files, the doctor names."""

from itertools import islice

import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation.app.doctor import examine
from dictation.errors import DictationError
from dictation.models.library import Library


@pytest.mark.parametrize(
    ("name", "text", "failures"),
    [
        ("settings.toml", 'language = "en-GB"', []),
        ("settings.toml", 'language = "German"', ["Language"]),
        ("settings.toml", '[[profiles]]\napp = "a"\nlanguage = "German"', ["Language"]),
        ("settings.toml", '[[profiles]]\napp = "a"\nlists = ["Gone"]', ["Hotwords"]),
        ("commands.toml", '[english.marks]\na = "b"', ["Commands"]),
        ("hotwords.json", "{", ["Hotwords"]),
    ],
)
def test_a_value_that_cannot_work_fails_and_no_file_is_moved(tmp_path, name, text, failures):
    (tmp_path / "settings.toml").write_text(f"model = '{model_path(MAKERS_MOONSHINE)}'\n")
    with (tmp_path / name).open("a") as file:
        file.write(text)
    findings = list(islice(examine(tmp_path, Library()), 5))
    assert [
        each.subject for each in findings if isinstance(each.outcome, DictationError)
    ] == failures
    assert (tmp_path / name).exists()

"""The folders beside this file hold a sample of each released format. They never change."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from dictation import DictationError, Hotword
from dictation.storage.files import write_atomically
from dictation.storage.hotwords import HotwordList, SavedHotwords, hotwords_file
from dictation.storage.settings import Profile, Settings, settings_file

FILES = [
    (settings_file, "settings.toml", Settings()),
    (hotwords_file, "hotwords.json", SavedHotwords()),
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "config")


def test_version_1_settings_open_whole(folder):
    expected = Settings("moonshine-tiny", "mic", "en", "dark", "webrtc", 0.8, 1.5)
    assert settings_file(folder).load() == expected


def test_version_1_hotwords_open_whole_and_survive_saving(folder):
    work = (
        Hotword("Zoë"),
        Hotword("kubectl", 2, ("cube control",)),
        Hotword("my sign off", replacement="Yours,\nZoë"),
    )
    clinic = HotwordList("Clinic", (Hotword("hydralazine"),), enabled=False)
    expected = SavedHotwords((HotwordList("Work", work), clinic), {"Zoë": 3})
    assert hotwords_file(folder).load() == expected
    hotwords_file(folder).save(expected)
    assert hotwords_file(folder).load() == expected


def test_saving_keeps_the_user_s_comments_and_is_private(folder):
    file = settings_file(folder)
    file.save(replace(file.load(), boost=2.0))
    assert "# I think while I speak" in (folder / "settings.toml").read_text()
    assert settings_file(folder).load().boost == 2
    assert (folder / "settings.toml").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("open_file", "name", "default"), FILES)
def test_a_damaged_file_is_set_aside(folder, open_file, name, default):
    damaged = (folder / name).read_bytes()[:25]
    (folder / name).write_bytes(damaged)
    file = open_file(folder)
    with pytest.raises(DictationError, match=f"is now {name}.damaged-1"):
        file.load()
    file.save(default)
    assert (folder / f"{name}.damaged-1").read_bytes() == damaged
    assert open_file(folder).load() == default


@pytest.mark.parametrize(("open_file", "name", "default"), FILES)
def test_a_newer_file_is_left_alone(folder, open_file, name, default):
    newer = (folder / name).read_bytes().replace(b"1", b"99", 1)
    (folder / name).write_bytes(newer)
    file = open_file(folder)
    for attempt in (file.load, lambda: file.save(default)):
        with pytest.raises(DictationError, match="newer release"):
            attempt()
    assert (folder / name).read_bytes() == newer


def test_profiles_can_be_written_by_hand_and_survive_saving(folder):
    file, path = settings_file(folder), folder / "settings.toml"
    file.save(file.load())
    with path.open("a") as text:
        text.write('\n[[profiles]]\napp = "term" # shells\nlists = ["Work"]\nprose = false\n')
    file.save(replace(file.load(), private=True))
    saved = settings_file(folder).load()
    assert saved.private
    assert saved.profile_for("XTerm") == Profile("term", ("Work",), prose=False)
    assert saved.profile_for("Mail") == Profile()
    assert "# shells" in path.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2.0", '"high"', "entry 2 of “Work”, “kubectl”: Expected `float`, got `str` .*strength"),
        ("2.0", "40", "entry 2 of “Work”, “kubectl”: The strength .* is 40"),
        ('"sounds_like"', '"sound_like"', "entry 2 of “Work”, “kubectl”: .*unknown .*sound_like"),
        ('"cube control"', "7", "entry 2 of “Work”, “kubectl”: .*sounds_like"),
        ('{"term": "hydralazine"}', '"hydralazine"', "entry 1 of “Clinic”, “hydralazine”"),
        ('"hydralazine"', '"?"', "entry 1 of “Clinic”, “\\?”: .*no letter or digit"),
        ('"enabled": false', '"enabled": "never"', r"Expected `bool`.*lists\[1\].enabled"),
        ('"Zoë"},', '"Zoë"}', "line 9 column 5"),
    ],
)
def test_a_wrong_hotword_is_named(folder, old, new, message):
    path = folder / "hotwords.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(DictationError, match=message):
        hotwords_file(folder).load()


def test_hotwords_that_were_written_loosely_open_whole(folder):
    terms = '[{"term": "Zoë", "strength": 2, "sounds_like": "zo ee", "replacement": null}]'
    lists = f'[{{"name": 2026, "enabled": 0, "terms": {terms}}}]'
    text = f'{{"version": 1, "lists": {lists}, "hits": {{"Zoë": "3"}}}}'
    (folder / "hotwords.json").write_text(text, encoding="utf-8-sig")
    expected = HotwordList("2026", (Hotword("Zoë", 2, ("zo ee",)),), enabled=False)
    assert hotwords_file(folder).load() == SavedHotwords((expected,), {"Zoë": 3})


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_file_that_is_replaced_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "interview.txt"
    path.touch()
    path.chmod(mode)
    write_atomically(path, b"exported", private=False)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("exported", mode)
    write_atomically(path, b"saved")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("saved", mode)

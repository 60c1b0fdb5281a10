"""settings.toml as people edit it. A mistake costs one value, and never privacy or the history."""

import math
from dataclasses import fields, replace
from pathlib import Path

import pytest

from dictation.audio.detectors import DETECTORS
from dictation.engines.accelerators import TITLES
from dictation.pipeline.session import LONGEST_PAUSE_S, SHORTEST_PAUSE_S
from dictation.storage.settings import Profile, Settings, limits, settings_file

CHOSEN = Settings(language="de", boost=2.0, private=True, profiles=(Profile("term", prose=False),))


def start(folder):
    return settings_file(folder).load_for_start()


def edited(folder, old, new, settings=CHOSEN):
    settings_file(folder).save(settings)
    path = folder / "settings.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('mode = "hold-or-tap"', 'mode = "held"', 'mode must be "hold" or "toggle" or "always"'),
        ('mode = "hold-or-tap"', "mode = hold", r"(mode = hold) is not TOML"),
        ('mode = "hold-or-tap"', 'mode = "hold', r'(mode = "hold) is not TOML'),
        ('mode = "hold-or-tap"', 'mode: "hold"', r'(mode: "hold") is not TOML'),
        ('mode = "hold-or-tap"', 'Mode = "toggle"', "“Mode” is not a setting, but “mode” is"),
        ('mode = "hold-or-tap"', 'mode = "hold-or-tap"\nmode = "toggle"', "repeats a key"),
        ("pause = 0.5", "pause = 0,8", r"(pause = 0,8) is not TOML"),
        ("pause = 0.5", "pause = 500", "pause must be a number from 0.1 to 10"),
        ("pause = 0.5", "pause = nan", "pause must be a number from 0.1 to 10"),
        ("pause = 0.5", 'shortlist = ["en", "de"', "(shortlist ="),
        ("pause = 0.5", 'shortlist = "en"', 'shortlist must be like ["one", "two"]'),
        ("pause = 0.5", 'polish_off = ["filler"]', "polish_off must be a list of"),
        ("caption_lines = 3", "caption_lines = 2.5", "caption_lines must be a whole number"),
        ('colour = "#ffffff"', 'colour = "white"', 'caption_colour must be like "#ffcc00"'),
        ("sound = false", 'sound = "no"', "sound must be true or false"),
        ('caption_file = ""', r'caption_file = "C:\Users\me"', "(caption_file ="),
        ('caption_file = ""', r'caption_file = "C:\temp\new.txt"', "between single quotes"),
        ('model = ""', r'model = "~\tiny"', "between single quotes"),
        ('last_step = ""', r'last_step = "py C:\tools\note.py"', "between single quotes"),
        ("polish = true", "polish = True", "in small letters"),
        ("pause = 0.5", "is_understood = true", "“is_understood” is not a setting"),
        ("line_breaks = false", "line_breaks = 0", "profile 1: line_breaks must be true or false"),
        ("line_breaks = false", "line_breaks = False", "(line_breaks = False) is not TOML"),
        ("line_breaks = false", "sound = true", "profile 1: “sound” belongs above the first"),
        ('last_step = ""', 'last_step = "tidy \'this"', "profile 1: last_step must be a command"),
    ],
)
def test_one_bad_value_costs_that_value_alone(tmp_path, old, new, message):
    edited(tmp_path, old, new)
    for _ in range(2):
        settings, problem = start(tmp_path)
        assert settings == replace(CHOSEN, is_understood=False)
        assert message in problem.cause
    file = settings_file(tmp_path)
    file.save(replace(file.load(), overlay=False))
    assert start(tmp_path)[0] == replace(CHOSEN, overlay=False, is_understood=False)
    assert new.splitlines()[-1] in (tmp_path / "settings.toml").read_text()
    assert [path.name for path in tmp_path.iterdir()] == ["settings.toml"]


def test_a_bad_value_does_not_turn_private_mode_on(tmp_path):
    for index, line in enumerate(('mode = "held"', "mode = hold")):
        edited(tmp_path / str(index), 'mode = "hold-or-tap"', line, Settings())
        assert start(tmp_path / str(index))[0] == Settings(is_understood=False)


def test_every_bad_value_is_named_and_can_be_replaced(tmp_path):
    (tmp_path / "settings.toml").write_text('mode = 1\nboost = 9\nvad = none\nprivate = "yes"\n')
    file = settings_file(tmp_path)
    _, problem = file.load_for_start()
    assert all(name in problem.cause for name in ("mode", "boost", "vad", "private"))
    file.save(Settings(mode="toggle", boost=2, vad="webrtc"))
    assert start(tmp_path) == (Settings(mode="toggle", boost=2, vad="webrtc"), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("private = true", 'private = "yes"'),
        ("private = true", "private = True"),
        ("private = true", "privat = true"),
        ("private = true", "private_mode = true"),
        ("private = true", "private-mode = true"),
        ("private = true", "PrivateMode = true"),
        ("private = true", "pirvate_mode = true"),
        ("private = true", "privacy = true"),
        ("private = true", "private mode = true"),
        ("private = true", "[privacy]\nenabled = true"),
        ("private = true", "PRIVATE = true"),
        ("private = true", "private true"),
        ("\nprivate = true", "private = true"),
        ("private = true", "private = false\nprivate = true"),
        ("private = true", "private = true\nprivate = false"),
        ("private = true", "[[profiles]]\nprivate = true"),
        ("private = true", "[privacy]\nprivate = true"),
        ("[[profiles]]", "[[profiles]"),
        ("version = 1", "version = 99"),
        ("version = 1", "\0\0\0"),
    ],
)
def test_privacy_outlasts_a_mistake_across_restarts(tmp_path, old, new):
    edited(tmp_path, old, new)
    for _ in range(3):
        settings, problem = start(tmp_path)
        assert settings.private
        assert "rivate mode is on" in str(problem)
    if "99" not in new:
        file = settings_file(tmp_path)
        file.save(replace(file.load_for_start()[0], sound=True))
        assert start(tmp_path)[0].private


@pytest.mark.parametrize("length", [0, 5, 25])
def test_privacy_outlasts_a_file_that_was_cut_short(tmp_path, length):
    settings_file(tmp_path).save(replace(CHOSEN, model="moonshine-tiny"))
    path = tmp_path / "settings.toml"
    path.write_bytes(path.read_bytes()[:length])
    assert [start(tmp_path)[0].private for _ in range(2)] == [True, True]


def test_private_mode_can_be_turned_off_after_a_damaged_file(tmp_path):
    (tmp_path / "settings.toml").write_bytes(b"\xff\xfe<settings/>")
    file = settings_file(tmp_path)
    file.save(replace(file.load_for_start()[0], private=False))
    settings, problem = start(tmp_path)
    assert (settings.private, problem) == (False, None)


@pytest.mark.parametrize("line", ['history_days = "365"', "history_day = 365", "<365/>"])
def test_no_history_expires_while_its_days_are_in_doubt(tmp_path, line):
    edited(tmp_path, "history_days = 30", line)
    assert [start(tmp_path)[0].history_days for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("line", ["history = 0", "keep: forever", "history_sound_mb = 5,000"])
def test_nothing_is_deleted_while_any_setting_is_not_understood(tmp_path, line):
    (tmp_path / "settings.toml").write_text(f"history_sound = true\n{line}\n")
    for size in (30, 40):
        file = settings_file(tmp_path)
        settings, problem = file.load_for_start()
        assert (settings.expiry_days, settings.history_sound_bytes) == (0, math.inf)
        assert "Nothing expires" in problem.cause
        file.save(replace(settings, caption_size=size))


@pytest.mark.parametrize(
    "text", ["# To do", "\n", 'version = "1"', "version = 1.0\r\n", "\ufeff# Mine\n"]
)
def test_a_file_that_sets_nothing_gives_the_defaults(tmp_path, text):
    (tmp_path / "settings.toml").write_text(text, "utf-8")
    assert start(tmp_path) == (Settings(), None)


def test_a_mistake_on_the_only_line_is_not_taken_for_damage(tmp_path):
    (tmp_path / "settings.toml").write_text("polish = True")
    settings, problem = start(tmp_path)
    assert (settings.private, "small letters" in problem.cause) == (False, True)


def test_a_key_that_is_left_out_has_the_new_user_s_value(tmp_path):
    new, problem = start(tmp_path)
    assert (new.guide, new.polish, new.mode, problem) == (True, True, "hold-or-tap", None)
    (tmp_path / "settings.toml").write_text("pause = 1\n")
    assert start(tmp_path) == (replace(new, pause=1), None)


def test_what_an_earlier_release_wrote_keeps_its_meaning(tmp_path):
    written = 'mode = "hold"\nguide = false\npolish = false\npolish_offered = true\n'
    (tmp_path / "settings.toml").write_text(f"version = 1\n{written}")
    assert start(tmp_path) == (Settings(mode="hold", guide=False, polish=False), None)


def test_parts_of_polishing_are_turned_off_everywhere_or_in_a_profile():
    settings = Settings(polish=True, polish_off=("fillers",))
    everywhere = settings.polish_parts(Profile())
    assert "fillers" not in everywhere
    assert everywhere - settings.polish_parts(Profile(polish_off=("caret",))) == {"caret"}
    assert not settings.polish_parts(Profile(polish=False))
    assert not Settings(polish=False).polish_parts(Profile())


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("", []),
        (
            "tidy --tone 'very dry' #1 $X | wc",
            ["tidy", "--tone", "very dry", "#1", "$X", "|", "wc"],
        ),
        (r'"C:\My Tools\tidy.exe" C:\rules', [r"C:\My Tools\tidy.exe", r"C:\rules"]),
        ("~/tidy", [str(Path.home() / "tidy")]),
    ],
)
def test_a_last_step_is_split_without_a_shell(tmp_path, command, arguments):
    settings_file(tmp_path).save(Settings(profiles=(Profile("mail", last_step=command),)))
    assert start(tmp_path)[0].profiles[0].last_step_arguments == arguments


def test_what_the_settings_allow_is_what_the_pipeline_takes(tmp_path):
    assert limits("pause") == (SHORTEST_PAUSE_S, LONGEST_PAUSE_S)
    detectors = [Settings(vad=name) for name in DETECTORS]
    for settings in detectors + [Settings(accelerator=name) for name in TITLES]:
        settings_file(tmp_path).save(settings)
        assert start(tmp_path) == (settings, None)


def test_every_setting_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    names = [field.name for kind in (Settings, Profile) for field in fields(kind)]
    names.remove("is_understood")
    assert [n for n in names if f"`{n}`" not in manual and f"\n{n} = " not in manual] == []

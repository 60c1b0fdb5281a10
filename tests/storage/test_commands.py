from pathlib import Path

import pytest

from dictation import DictationError
from dictation.storage.commands import MOST_BYTES, read_commands
from dictation.text.commands import Action
from dictation.text.steps import steps_of
from dictation.text.style import Style
from tests.text.speaking import dictate, heard

SAMPLES = Path(__file__).parent / "version-1"


@pytest.mark.parametrize(
    ("language", "speech", "text"),
    [
        ("en", "Fine smiley face comma dash", "Fine :-), dash"),
        ("en", "Its half-life period.", "Its half-life period."),
        ("en", "The trial period.", "The trial period."),
        ("de", "Hallo Komma ein Komma neue Zeile gut", "Hallo, ein Komma\nGut"),
    ],
)
def test_version_1_extends_and_translates_the_commands(language, speech, text):
    assert dictate(speech, commands=read_commands(SAMPLES)[language]) == text


@pytest.mark.parametrize(
    ("app", "speech", "keys"),
    [
        ("Mousepad", "Save it.", ["Ctrl+S"]),
        ("Mousepad", "Open the settings.", ["Ctrl+,", "Tab", "Enter"]),
        ("Firefox-esr", "Save it!", ["Ctrl+D"]),
        ("Firefox-esr", "New tab.", ["Ctrl+T"]),
        ("Mousepad", "New tab.", []),
        ("Mousepad", "We should save it.", []),
    ],
)
def test_version_2_presses_keys_in_all_apps_or_in_one(app, speech, keys):
    commands = read_commands(SAMPLES.with_name("version-2"))["en"].in_app(app)
    [step] = steps_of(heard(speech), Style(commands=commands))
    assert list(map(str, getattr(step, "keys", ()))) == keys


def test_the_user_s_commands_are_obeyed_and_listened_for():
    commands = read_commands(SAMPLES)
    [step] = steps_of(heard("Streich das!"), Style(language="de", commands=commands["de"]))
    assert step.action is Action.SCRATCH
    assert {"Komma", "neue Zeile", "streich das"} <= set(commands["de"].to_listen_for())
    assert not {"colon", "spell", "dash"} & set(commands["en"].to_listen_for())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[en.marks", "line 1|end of document"),
        ("version = 3", "newer release"),
        ('comma = ","', "heading"),
        ('[en.mark]\na = "b"', "unknown field `mark`"),
        ("[en.marks]\na = 1", "in quotes"),
        ('[en.marks]\nrun = "\\r"', "visible"),
        ('[en.marks]\n"?" = "?"', "1 to 5 words"),
        ('[en.actions]\nagain = "repeat"', "none of scratch"),
        ('[en.keys]\nsave = "Ctrl+Banana"', "not a key"),
        pytest.param("#" * (MOST_BYTES + 1), "larger than 256 kB", id="huge"),
    ],
)
def test_a_faulty_file_is_explained_and_left_alone(tmp_path, content, cause):
    (tmp_path / "commands.toml").write_text(content)
    with pytest.raises(DictationError, match=cause):
        read_commands(tmp_path)
    assert (tmp_path / "commands.toml").read_text() == content


@pytest.mark.parametrize("heading", ["EN", "en-US", "en_GB", "eng"])
def test_a_language_may_be_named_in_any_of_its_codes(tmp_path, heading):
    (tmp_path / "commands.toml").write_text(f'[{heading}.marks]\nsmiley = " :-) "')
    assert dictate("Fine comma smiley", commands=read_commands(tmp_path)["en"]) == "Fine, :-)"


@pytest.mark.parametrize("heading", ["english", "ge", '"en US"', '""'])
def test_a_section_that_names_no_language_is_told_and_costs_no_other(tmp_path, heading):
    text = f'[{heading}.marks]\na = "b"\n[it.marks]\nvirgola = ", "'
    (tmp_path / "commands.toml").write_text(text)
    with pytest.raises(DictationError, match="language's code"):
        read_commands(tmp_path)
    assert read_commands(tmp_path, (problems := []).append)["it"].marks == {"virgola": ", "}
    assert heading.strip('"') in problems[0].cause

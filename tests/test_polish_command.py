import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def polish(tmp_path):
    def run(lines, *options, system="C", **variables):
        environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "LC_ALL": system}
        environment |= {"DISPLAY": "", **variables}
        done = subprocess.run(
            [sys.executable, "-m", "dictation", "polish", *options],
            input=lines if isinstance(lines, bytes) else lines.encode(),
            capture_output=True,
            env=environment,
            timeout=60,
        )
        return done.returncode, done.stdout.decode().split("\n")[:-1], done.stderr.decode()

    return run


def test_each_line_gives_one_line_and_affects_no_other(polish):
    lines = "\ufeffUm, twenty dollars.\r\n\nScratch that.\nOne new line two\nUh.\na\x1b[0m\u2028b"
    status, printed, notices = polish(lines)
    assert (status, printed) == (0, ["$20.", "", "", "One\\nTwo", "", "A [0m b"])
    assert "Line 3: There is nothing to scratch" in notices


def test_words_in_doubt_stay_if_the_judge_cannot_be_fetched(polish, tmp_path):
    lines = "Thanks for the document period.\n" * 2
    assert polish(lines)[1] == ["Thanks for the document."] * 2
    offline = {"DICTATION_MODELS": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    assert polish("Um, twenty dollars.", **offline) == (0, ["$20."], "")
    status, printed, notices = polish(lines, **offline)
    assert (status, printed) == (0, ["Thanks for the document period."] * 2)
    assert notices.count("stay as they were said") == 1


def test_lines_are_fitted_between_the_two_texts(polish):
    result = polish("Really quite good.\n" * 2, "--before", "It is", "--after", " today.")
    assert result == (0, [" really quite good"] * 2, "")


def test_the_language_is_the_one_given_or_the_system_s(polish):
    assert polish("Zwölf Euro fünfzig.", system="de_DE.UTF-8")[1] == ["12,50 €."]
    assert polish("Vingt mille?", "--language", "FR-ca")[1] == ["20\u202f000\xa0?"]
    status, printed, notices = polish("Um carro.", "--language", "pt")
    assert (status, printed) == (0, ["Um carro."])
    assert "only in de, en, es, fr" in notices


def test_the_user_s_own_commands_are_obeyed(polish, tmp_path):
    (tmp_path / "dictation").mkdir()
    (tmp_path / "dictation" / "commands.toml").write_text('[en.marks]\n"smiley face" = " :-) "')
    assert polish("Fine smiley face")[1] == ["Fine :-)"]


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        ("ok\ncafé".encode("cp1252"), (), "Line 2 is not UTF-8"),
        ("ok".encode("utf-16"), (), "Line 1 is not UTF-8"),
        ("ok", ("--language", "German"), "not a language code"),
    ],
)
def test_bad_input_is_explained(polish, lines, options, cause):
    status, _, notices = polish(lines, *options)
    assert status == 1
    assert cause in notices


def test_in_a_terminal_commands_are_written_as_such_and_only_enter_runs_one(polish):
    lines = "Git push dash dash force, new line, ls.\nGit status. Press enter.\nI like the color."
    status, printed, _ = polish(lines, "--app", "terminal", "--language", "en-GB")
    assert (status, printed) == (0, ["git push --force ls", "git status\\n", "I like the colour."])

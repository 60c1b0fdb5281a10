"""The model that is used when none is named."""

import json
import warnings
from itertools import groupby

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.corpus import clips
from dictation import Transcriber
from dictation.app.model_choice import choose_model, model_for
from dictation.cli import command
from dictation.errors import DictationError
from dictation.models import library as library_module
from dictation.models.catalogue import ALL_LANGUAGES
from dictation.models.library import Library
from dictation.storage.settings import Settings

PARAKEET, BASE, SMALL = "parakeet-v3", "whisper-base", "whisper-small"
TURBO = "whisper-large-v3-turbo"


@pytest.mark.parametrize(
    ("installed", "language", "job", "expected"),
    [
        ([], None, "file", (BASE, None, PARAKEET)),
        ([BASE, PARAKEET], None, "file", (PARAKEET, BASE, None)),
        ([BASE, PARAKEET, TURBO], "auto", "file", (PARAKEET, TURBO, None)),
        ([BASE, PARAKEET], "de-AT, EN", "file", (PARAKEET, None, None)),
        ([BASE, PARAKEET], "de,ja", "file", (BASE, None, SMALL)),
        ([PARAKEET], "zh-TW", "file", (BASE, None, SMALL)),
        ([BASE, PARAKEET, TURBO], "de", "translation", (BASE, None, SMALL)),
        ([BASE, TURBO], "ja", "file", (TURBO, None, None)),
        ([BASE, TURBO], "ja", "live", (BASE, None, SMALL)),
        ([BASE, PARAKEET], None, "live", (PARAKEET, None, None)),
        ([BASE, PARAKEET], "auto", "live", (BASE, None, SMALL)),
        (["moonshine-tiny"], "en", "live", ("moonshine-tiny", None, PARAKEET)),
        (["moonshine-tiny"], None, "file", (BASE, None, PARAKEET)),
        (["moonshine-base-ja"], "ja", "live", (BASE, None, SMALL)),
    ],
)
def test_the_most_accurate_that_can_do_the_job(installed, language, job, expected):
    choice = choose_model(
        installed, language, translate=job == "translation", is_live=job == "live"
    )
    assert (choice.model, choice.fallback, choice.better and choice.better.name) == expected


@pytest.mark.parametrize(
    ("locale", "settings", "expected"),
    [
        ("C", {}, PARAKEET),
        ("de_DE.UTF-8", {}, PARAKEET),
        ("ja_JP.UTF-8", {}, BASE),
        ("ja_JP.UTF-8", {"language": "en"}, PARAKEET),
        ("C", {"language": "auto"}, BASE),
        ("C", {"language": "auto", "shortlist": ("de", "en")}, PARAKEET),
        ("C", {"language": "auto", "shortlist": ("ja", "en")}, BASE),
        ("C", {"translate": True}, BASE),
        ("C", {"model": "whisper-tiny"}, "whisper-tiny"),
    ],
)
def test_the_app_goes_by_its_settings(monkeypatch, locale, settings, expected):
    monkeypatch.setenv("LC_ALL", locale)
    assert model_for(Settings(**settings), {BASE, PARAKEET}) == expected


def test_the_languages_on_offer_are_the_default_model_s(load_engine):
    assert set(ALL_LANGUAGES) == set(load_engine(BASE).capabilities.languages)


@pytest.fixture
def install(load_engine, tmp_path, monkeypatch):
    """Makes a library of only these models, with no network."""

    def no_network(*_):
        raise DictationError("There is no network.", "Connect.")

    def link(*names):
        for name in names:
            load_engine(name)
            (tmp_path / name).symlink_to(Library().root / name)
        monkeypatch.setenv("DICTATION_MODELS", str(tmp_path))
        monkeypatch.setattr(library_module, "download", no_network)

    return link


def test_the_command_names_a_better_model_unless_one_was_chosen(install, sentence):
    install(BASE)
    (hint,) = CliRunner().invoke(command, ["transcribe", str(sentence)]).stderr.splitlines()
    assert "dictation models install parakeet-v3" in hint
    assert CliRunner().invoke(command, ["transcribe", str(sentence), "--model", BASE]).stderr == ""


@pytest.mark.speech
def test_speech_outside_parakeet_s_languages_goes_to_whisper(install):
    install(BASE, PARAKEET)
    german, japanese = (clips("multilingual", code)[0] for code in ("de", "ja"))
    transcriber, pause = Transcriber(), np.zeros(32_000, np.float32)
    alone = transcriber.transcribe(german.audio).text
    assert list(transcriber._loaded) == [PARAKEET]
    mixed = transcriber.transcribe(np.concatenate([german.audio, pause, japanese.audio] * 2))
    spoken = [language for language, _ in groupby(each.language for each in mixed.segments)]
    assert (spoken, mixed.text[:20]) == (["de", "ja", "de", "ja"], alone[:20])
    result = CliRunner().invoke(command, ["transcribe", str(japanese.path), "--format=json"])
    assert (json.loads(result.stdout)["language"], result.stderr) == ("ja", "")


@pytest.mark.speech
def test_whisper_is_fetched_only_for_foreign_speech(install, sentence):
    install(PARAKEET)
    transcriber = Transcriber()
    with warnings.catch_warnings(action="error"):
        assert "best of times" in transcriber.transcribe(sentence).text
    with pytest.warns(RuntimeWarning, match="needs another model. There is no network"):
        transcriber.transcribe(clips("multilingual", "ja")[0].path)

import json
from itertools import groupby

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from benchmarks.contestants import model_path
from dictation import DictationError, Segment, Transcript, Word
from dictation.cli.transcribe import transcribe
from dictation.text.formats import formatted
from tests.rig.talks import turns

BOTH_TWICE = ["Speaker 1", "Speaker 2", "Speaker 1", "Speaker 2"]


@pytest.fixture(scope="module")
def talk(two_cities, say):
    return np.concatenate(turns(two_cities, say))


@pytest.fixture
def base(load_transcriber):
    return load_transcriber("whisper-base", language="en")


def test_speakers_are_found_with_no_pause_between_them_and_no_word_changes(base, talk):
    found, plain = base.transcribe(talk, speakers="auto"), base.transcribe(talk)
    said = [(who, next(run).text) for who, run in groupby(found.segments, lambda s: s.speaker)]
    assert [who for who, _ in said] == BOTH_TWICE
    assert [text.split()[0] for _, text in said[1::2]] == ["Please", "Thank"]
    assert found.text == plain.text
    assert {segment.speaker for segment in plain.segments} == {""}


def test_one_voice_gets_no_label(base, two_cities):
    found = base.transcribe(two_cities[:300_000], speakers="auto")
    assert {segment.speaker for segment in found.segments} == {""}
    assert base.transcribe(np.zeros(16_000), speakers=3).segments == ()


@pytest.mark.parametrize("wrong", [0, -1, 31, 2.5, True, "two", ""])
def test_a_wrong_number_is_refused(base, wrong):
    with pytest.raises(DictationError, match="auto, or 1 to 30"):
        base.transcribe(np.zeros(1), speakers=wrong)


def test_the_command_takes_the_number(talk, tmp_path):
    soundfile.write(tmp_path / "talk.wav", talk, 16_000)
    common = [str(tmp_path / "talk.wav"), "--model", model_path("whisper-base"), "--language=en"]
    result = CliRunner().invoke(transcribe, [*common, "--speakers=2", "--format=json"])
    speakers = (segment["speaker"] for segment in json.loads(result.stdout)["segments"])
    assert [who for who, _ in groupby(speakers)] == BOTH_TWICE
    refused = CliRunner().invoke(transcribe, [*common, "--speakers=many"])
    assert refused.exit_code == 2
    assert "auto, or 1 to 30" in refused.stderr


def test_every_format_names_the_speakers_and_a_name_stays_text():
    def said(text, start, speaker):
        word = Word(text=text, start=start, end=start + 1, confidence=1, estimated=False)
        one = Segment(text=text, start=start, end=start + 1, language="en", words=(word,))
        return one.spoken_by(speaker)

    segments = (said("Hi.", 0, "<A&B>"), said("Well?", 1, "<A&B>"), said("No.", 2, "Zoë"))
    talk = Transcript(text="", language="en", segments=segments)
    assert formatted(talk, "text", "") == "<A&B>: Hi. Well?\nZoë: No.\n"
    assert formatted(talk, "paragraphs", "") == (
        "[00:00:00] <A&B>: Hi. Well?\n\n[00:00:02] Zoë: No.\n"
    )
    assert formatted(talk, "srt", "").splitlines()[2::4] == ["‹A&B>: Hi.", "Well?", "Zoë: No."]
    assert formatted(talk, "vtt", "").splitlines()[3::3] == [
        "<v &lt;A&amp;B&gt;>Hi.",
        "<v &lt;A&amp;B&gt;>Well?",
        "<v Zoë>No.",
    ]

import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation import DictationError, Event
from dictation.app.captions.hearing import SoundWatch, with_holes_marked
from dictation.app.captions.obs_file import ObsFile
from dictation.app.captions.steadying import Steadier
from dictation.app.state import Caption
from dictation.pipeline.events import event_of
from dictation.storage.settings import Settings
from dictation.text.polishing import polish_segment
from dictation.text.style import Style
from dictation.transcript import Word
from tests.rig.speaker import Speaker, segment
from tests.rig.speech import utterance


def caption(text, settled=None):
    return Caption("", event_of(segment(text), settled))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "obs.txt"


@pytest.fixture
def settings(path):
    return Settings(caption_file=str(path))


def test_the_obs_file_has_guesses_only_on_request(path, settings):
    file = ObsFile()
    file.show(caption("Be sure to subscribe", settled=0), settings)
    assert path.read_text() == ""
    file.show(caption("Good morning to", settled=2), settings)
    assert path.read_text() == "Good morning\n"
    eager = replace(settings, caption_file_settled_only=False)
    file.show(caption("Good morning to", settled=2), eager)
    assert path.read_text() == "Good morning to\n"


def test_it_is_cleared_after_silence_but_not_within_a_phrase(path, settings):
    file, hasty = ObsFile(), replace(settings, caption_clear_after=0.001)
    file.show(caption("Good morning to", settled=2), settings)
    time.sleep(0.03)
    file.refresh(hasty)
    assert path.read_text() == "Good morning\n"
    file.show(caption("Good morning to you."), settings)
    time.sleep(0.03)
    file.refresh(replace(settings, caption_clear_after=0))
    assert path.read_text() == "Good morning to you.\n"
    file.refresh(hasty)
    assert path.read_text() == ""
    file.show(caption("Sit down."), settings)
    assert path.read_text() == "Sit down.\n"


@pytest.mark.parametrize("change", [{"private": True}, {"caption_file": ""}])
def test_no_words_are_left_in_a_file_that_is_given_up(path, settings, change):
    file = ObsFile()
    file.show(caption("Good morning."), settings)
    file.refresh(replace(settings, **change))
    assert path.read_text() == ""


def test_a_file_that_cannot_be_written_is_told_once_and_tried_again(path, settings):
    file = ObsFile()
    path.mkdir()
    with pytest.raises(DictationError, match="Cannot save"):
        file.show(caption("Good morning."), settings)
    file.refresh(settings)
    path.rmdir()
    file.refresh(settings)
    assert path.read_text() == "Good morning.\n"


def steadied(readings, confidence):
    """What shows after each reading. They come every 0.25 s, and a bar ends the settled words."""
    steadier, texts = Steadier(), []
    for index, reading in enumerate(readings):
        settled = len(reading.rpartition("|")[0].split())
        guess = event_of(segment(reading.replace("|", "")), settled)
        words = tuple(replace(word, confidence=confidence) for word in guess.words)
        texts.append(steadier.steady(replace(guess, words=words, end=index / 4)).text)
    return texts


@pytest.mark.parametrize(
    ("confidence", "shown"),
    [
        (0.95, ["My", "My name", "My name", "My name"]),
        (0.6, ["", "My name", "My name", "My name"]),
        (0.3, ["", "", "", "My name"]),
    ],
)
def test_the_less_sure_a_guess_is_the_longer_it_waits(confidence, shown):
    assert steadied(["My name", "My name i", "My name eh", "My name his"], confidence) == shown


def test_a_shown_word_holds_still_until_another_has_stood_and_holds_up_nothing():
    readings = ["My nose is Mm", "My name is Al a", "My name is Al and I", "My name is Al and I um"]
    assert steadied([*readings, "My name is Al and I am he"], 0.95) == [
        "My nose is",
        "My nose is Al",
        "My nose is Al and",
        "My nose is Al and I",
        "My name is Al and I am",
    ]


@given(st.lists(st.tuples(st.integers(0, 2), st.lists(st.sampled_from("abc"), min_size=1))))
def test_settled_words_always_show_as_they_are(steps):
    readings, settled = [], []
    for count, guesses in steps:
        settled += guesses[:count]
        readings.append(f"{' '.join(settled)}| {' '.join(guesses[count:])}".strip())
    for reading, text in zip(readings, steadied(readings, 0.6), strict=True):
        assert text.startswith(reading.partition("|")[0])


def test_a_final_shows_at_once_and_leaves_nothing_behind():
    steadier = Steadier()
    steadier.steady(caption("My nose is", settled=1).event)
    assert steadier.steady(caption("My name is Adam.").event).text == "My name is Adam."
    assert steadier.steady(caption("My", settled=0).event).text == ""


def test_a_bang_and_a_room_s_hiss_are_quiet():
    watch = SoundWatch()
    for tenth in range(100):
        watch.hear(0.3 if tenth in (10, 11, 60) else 0.001, tenth / 10)
        assert not watch.is_sounding(tenth / 10)


@pytest.mark.parametrize(("language", "written"), [("zh-CN", "这个问题"), ("zh-TW", "這個問題")])
def test_live_chinese_words_are_in_one_script(tmp_path, language, written):
    speaker = Speaker(tmp_path, desktop=False, language=language)
    try:
        speaker.show(speaker.begin(), event_of(segment("這個问题", "zh"), 0))
        speaker.wait()
    finally:
        speaker.close()
    assert [each.text for each in speaker.seen if isinstance(each, Event)] == [written]


@pytest.mark.parametrize(
    ("said", "marked"),
    [
        ({"We": 0, "begin": 0.3, "and": 4, "end.": 4.4}, "We begin [3 s not recognised] and end."),
        ({"and": 4, "end.": 4.4}, "[4 s not recognised] and end."),
        ({"We": 0, "begin,": 0.3, "then": 1.6}, "We begin, then [3 s not recognised]"),
        ({"Dial": 0, "5550123": 0.4, "and": 4, "wait.": 4.4}, "Dial 5550123 and wait."),
    ],
)
def test_speech_with_no_words_inside_a_phrase_is_marked(said, marked):
    voice = utterance(np.random.default_rng(0).normal(0, 0.1, 5 * 16_000).astype(np.float32))
    words = tuple(
        Word(text=text, start=start, end=end, confidence=1, estimated=False)
        for (text, start), end in zip(said.items(), [*list(said.values())[1:], 5], strict=True)
    )
    phrase = with_holes_marked(replace(segment(" ".join(said)), words=words), voice)
    assert phrase.text == marked
    assert [word.start for word in phrase.words] == sorted(word.start for word in phrase.words)
    assert polish_segment(phrase, Style().parts).text.count("s not recognised]") == marked.count(
        "]"
    )

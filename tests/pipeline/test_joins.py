"""Whether a pause ended a sentence."""

import numpy as np
import pytest

from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.pipeline.joins import Joins, find_join, needs_comma
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.text.edit import Join
from dictation.transcript import SAMPLE_RATE


@pytest.mark.parametrize(
    ("first", "second", "across", "join"),
    [
        ("If you could.", "Send it.", "If you could send it.", Join("", False)),
        ("If it rains.", "We stay.", "If it rains, we stay.", Join(",", False)),
        ("I saw.", "Anna.", "I saw Anna.", Join("", True)),
        ("Is it on.", "It is.", "Is it on? It is.", Join("?", True)),
        ("We had a.", "Grate time there.", "We had a great time there.", Join("", None)),
        ("It was.", "As of the best.", "It was the best.", Join("", None)),
        ("It is done", "We left.", "It is done.", Join(".", True)),
        ("Yeah.", "Of the book.", "The end of the book.", Join("", False)),
        ("It is done.", "We left.", "It is done.", None),
        ("It is done.", "We left.", "We left.", None),
        ("It is done.", "We left.", "Thank you.", None),
    ],
)
def test_the_join_is_looked_up_in_the_reading_across_it(first, second, across, join):
    assert find_join(first, second, across) == join


@pytest.mark.parametrize(
    ("first", "second", "is_needed"),
    [
        ("If it rains all day tomorrow.", "We stay in.", True),
        ("It is late. Next week.", "We go on.", True),
        ("I went to see him there.", "But he had left.", True),
        ("I went to see him there.", "He had left.", False),
        ("If it rains, we stay in.", "The game is off.", False),
    ],
)
def test_a_comma_does_not_join_two_whole_sentences(first, second, is_needed):
    assert needs_comma(first, second, "en") is is_needed


@pytest.fixture
def recognizer(load_engine):
    return Recognizer(load_engine("whisper-base"), Options(language="en"))


def halves(two_cities, pause_s):
    """With a pause in "It was the best of times", after "was"."""
    cut = round(1.56 * SAMPLE_RATE)
    quiet = np.zeros(round(pause_s * SAMPLE_RATE), np.float32)
    segmenter = Segmenter(make_detector("silero"), pause_s=0.9, longest_s=20)
    sound = np.concatenate([two_cities[:cut], quiet, two_cities[cut : round(4.8 * SAMPLE_RATE)]])
    return segmenter.push(sound) + segmenter.flush()


def test_a_sentence_goes_on_after_a_pause_to_think(recognizer, two_cities):
    joins = Joins(recognizer)
    first, second = (joins.read(each, recognizer.final(each)) for each in halves(two_cities, 1.5))
    assert first is None
    assert second.mark == ""
    assert not second.is_capital


def test_a_long_pause_is_not_read_across(recognizer, two_cities):
    joins = Joins(recognizer)
    found = [joins.read(each, recognizer.final(each)) for each in halves(two_cities, 12)]
    assert found == [None, None]


def test_after_reading_ahead_the_final_needs_no_model(recognizer, two_cities):
    joins = Joins(recognizer)
    first, second = halves(two_cities, 1.5)
    joins.read(first, recognizer.final(first))
    joins.read_ahead(second)
    segment = recognizer.final(second)
    recognizer.engine = None
    assert joins.read(second, segment).mark == ""

"""Whether a pause ended a sentence."""

import numpy as np
import pytest

from benchmarks.contestants import options_for
from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.pipeline.joins import find_join, needs_comma
from dictation.pipeline.recognizer import Recognizer
from dictation.runtime import Interrupt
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
def options(load_engine):
    return options_for(load_engine("whisper-base"), reads_across_pauses=True)


def halves(two_cities, pause_s):
    """With a pause in "It was the best of times", after "was"."""
    cut = round(1.56 * SAMPLE_RATE)
    quiet = np.zeros(round(pause_s * SAMPLE_RATE), np.float32)
    segmenter = Segmenter(make_detector("silero"), pause_s=0.9, longest_s=20)
    sound = np.concatenate([two_cities[:cut], quiet, two_cities[cut : round(4.8 * SAMPLE_RATE)]])
    return segmenter.push(sound) + segmenter.flush()


def joins_of(utterances, options):
    recognizer = Recognizer()
    return [recognizer.final(each, options).join for each in utterances]


def test_a_sentence_goes_on_after_a_pause_to_think(options, two_cities):
    first, second = joins_of(halves(two_cities, 1.5), options)
    assert first is None
    assert second.mark == ""
    assert not second.is_capital


def test_a_long_pause_is_not_read_across(options, two_cities):
    assert joins_of(halves(two_cities, 12), options) == [None, None]


def test_after_reading_ahead_the_final_needs_no_model(options, two_cities):
    recognizer, no_model = Recognizer(), Interrupt()
    first, second = halves(two_cities, 1.5)
    recognizer.final(first, options)
    recognizer.partial(second, options, resting=True)
    recognizer.read_ahead(second, options)
    no_model.trigger()
    with no_model.watching():
        assert recognizer.final(second, options).join.mark == ""

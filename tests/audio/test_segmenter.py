from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.audio.detectors import FrameSkippingDetector, Silero
from dictation.audio.segmenter import Segmenter

RATE = 16_000


class Loudness:
    """A detector whose answer is known for every sample."""

    frame_samples = 480

    def __call__(self, frame):
        return float(np.abs(frame).max() > 0.1)


def signal(*spans):
    """Alternating silence and sound, in samples."""
    noise = np.random.default_rng(0)
    parts = [noise.uniform(0.2, 1, n) * (index % 2) for index, n in enumerate(spans)]
    return np.concatenate(parts).astype(np.float32)


def cut(audio, block, pause_s=0.5, longest_s=4):
    segmenter = Segmenter(Loudness(), pause_s=pause_s, longest_s=longest_s)
    blocks = (audio[start : start + block] for start in range(0, len(audio), block))
    return [u for each in blocks for u in segmenter.push(each)] + segmenter.flush()


@given(
    spans=st.lists(st.integers(1000, 6 * RATE), min_size=2, max_size=8),
    block=st.integers(100, 50_000),
    pause_s=st.sampled_from([0.1, 0.5, 2, 10]),
)
def test_no_speech_is_lost_or_doubled_whatever_the_blocks(spans, block, pause_s):
    audio = signal(*spans)
    utterances = cut(audio, block, pause_s)
    uses = np.zeros(len(audio), int)
    for utterance in utterances:
        assert len(utterance.audio) < 4.1 * RATE
        np.testing.assert_array_equal(utterance.audio, audio[utterance.start : utterance.end])
        uses[utterance.start : utterance.end] += 1
    assert uses.max() == 1
    assert uses[audio > 0].min() == 1
    at_once = cut(audio, len(audio), pause_s)
    assert [(u.start, u.end) for u in utterances] == [(u.start, u.end) for u in at_once]


def test_sound_is_kept_before_and_after_the_voice():
    (utterance,) = cut(signal(2 * RATE, RATE, 2 * RATE), 512)
    assert 0.3 <= 2 - utterance.start / RATE <= 0.5
    assert 0.2 <= utterance.end / RATE - 3 <= 0.3


def test_unbroken_speech_is_cut_where_it_is_quietest():
    audio = signal(0, 20 * RATE)
    audio[12 * RATE : 12 * RATE + 2400] *= 0.3
    first, second = cut(audio, 512, longest_s=15)
    assert first.end / RATE == pytest.approx(12.075, abs=0.075)
    assert (first.following.start, first.following.end) == (second.start, 15 * RATE)


def test_a_resting_utterance_is_the_one_that_the_pause_gives():
    segmenter = Segmenter(Loudness(), pause_s=0.5, longest_s=4)
    assert segmenter.push(signal(RATE, RATE, RATE // 3)) == []
    assert segmenter.resting
    expected = segmenter.current()
    (final,) = segmenter.push(signal(RATE))
    assert (final.start, final.end) == (expected.start, expected.end)


@pytest.mark.parametrize("noise", [0, 0.001, 0.03])
def test_a_thrifty_detector_asks_less_and_still_hears_the_first_word(two_cities, noise):
    audio = np.concatenate([np.zeros(160_000, np.float32), two_cities[20_000:44_000]])
    audio += np.random.default_rng(0).normal(0, noise, len(audio)).astype(np.float32)
    counted = Mock(wraps=Silero(), frame_samples=Silero.frame_samples)
    segmenter = Segmenter(FrameSkippingDetector(counted), pause_s=0.5, longest_s=20)
    (heard,) = segmenter.push(audio) + segmenter.flush()
    assert 150_000 < heard.start < 159_000
    assert counted.call_count < 0.5 * len(audio) / Silero.frame_samples

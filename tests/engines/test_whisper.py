"""Our front end and graphs, held to the transformers implementation."""

import numpy as np
import pytest
import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from dictation.engines.whisper.features import log_energies, scaled, thinned_window
from dictation.models.library import Library
from tests.rig.speech import probabilities

PROMPT = [50258, 50259, 50359, 50363]
WORDS = [467, 390, 264, 1151]  # " It was the best"


def reference_features(audio, bins=80):
    extractor = WhisperFeatureExtractor(feature_size=bins)
    return extractor(audio, sampling_rate=16000, return_tensors="np").input_features[0]


@pytest.mark.parametrize("bins", [80, 128])
@pytest.mark.parametrize("samples", [1, 1601, 100_000, 479_900, 480_000])
def test_features_match(two_cities, samples, bins):
    audio = two_cities[20_000 : 20_000 + samples]
    levels = log_energies(audio, bins, 3000)
    np.testing.assert_allclose(
        scaled(levels, levels.max()), reference_features(audio, bins), atol=2e-3
    )


@pytest.mark.parametrize("name", ["whisper-tiny", "whisper-base"])
@pytest.mark.long
def test_float_logits_match_through_a_reordered_cache(load_engine, two_cities, name):
    audio = two_cities[:80_000]
    engine = load_engine(name, float_weights=True, full_window=True)
    reference = WhisperForConditionalGeneration.from_pretrained(Library().root / name)
    rows = [[*PROMPT, WORDS[0], 307, 257], [*PROMPT, *WORDS[:3]]]
    features = torch.tensor(reference_features(audio))[None].repeat(2, 1, 1)
    with torch.no_grad():
        expected = reference(features, decoder_input_ids=torch.tensor(rows)).logits[..., :50258]

    stepper = engine.encode(audio).start("en", translate=False, prefix=WORDS[:1])
    np.testing.assert_allclose(stepper.logits[0], expected[0, 4], atol=0.02)
    stepper.advance([0, 0], [WORDS[1], 307])
    stepper.advance([1, 0], [257, WORDS[2]])
    np.testing.assert_allclose(stepper.logits, expected[:, -1], atol=0.02)


def test_the_short_cuts_hardly_change_the_probabilities(load_engine, two_cities):
    exact = load_engine("whisper-base", float_weights=True, full_window=True)
    quick = load_engine("whisper-base")
    first, second = (
        probabilities(engine.encode(two_cities[:80_000]).start("en", False, WORDS).logits)
        for engine in (exact, quick)
    )
    assert np.abs(first - second).max() < 0.05


@pytest.mark.parametrize("seconds", [0, 5, 28.99, 30])
def test_a_thinned_window_weighs_as_much_as_the_whole(seconds):
    window = thinned_window(round(seconds * 16000), 1500, 24)
    assert np.all(np.diff(window.positions) > 0)
    assert np.exp(window.log_weights).sum() == pytest.approx(1500, abs=24)


def test_a_text_cannot_start_with_a_blank_or_its_end(load_engine, two_cities):
    engine = load_engine("whisper-base")
    logits = engine.encode(two_cities[:16_000]).start("en", False).logits[0]
    assert len(logits) == engine.tokens.end + 1
    assert logits[engine.tokens.end] == logits[engine.tokens.pieces.index(b" ")] == -np.inf

"""Parakeet's features and graphs, held to the transformers implementation."""

import json
import shutil

import numpy as np
import pytest
import soundfile
import torch
from transformers import AutoFeatureExtractor, ParakeetForTDT, ParakeetTDTConfig

from dictation import DictationError, Transcriber
from dictation.decoding.search import search
from dictation.engines.parakeet.checkpoint import BLANK
from dictation.engines.parakeet.engine import LANGUAGES
from dictation.engines.parakeet.features import Features
from dictation.engines.parakeet.language import PRIMERS
from dictation.errors import CancelledError
from dictation.models.catalogue import find_entry
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.runtime import Interrupt, Precision, Provider
from tests.engines.test_accelerators import stand_in
from tests.rig.speech import probabilities

NAME = "parakeet-v3"
WORDS = [1976, 657, 506]


@pytest.fixture(scope="module")
def published(load_engine):
    load_engine(NAME)
    return Library().root / NAME


@pytest.fixture
def small(published, tmp_path):
    """A random checkpoint of the same kind, which converts in a moment."""
    config = json.loads((published / "config.json").read_text()) | {"decoder_hidden_size": 32}
    config["encoder_config"] |= {
        "hidden_size": 64,
        "intermediate_size": 96,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "subsampling_conv_channels": 16,
        "initializer_range": 0.2,
    }
    torch.manual_seed(0)
    model = ParakeetForTDT(ParakeetTDTConfig(**config | {"initializer_range": 0.2})).eval()
    model.save_pretrained(tmp_path / "tuned")
    shutil.copy(published / "tokenizer.json", tmp_path / "tuned")
    return tmp_path / "tuned", model


def their_features(published, audio):
    extractor = AutoFeatureExtractor.from_pretrained(published)
    return extractor(audio, sampling_rate=16_000, return_tensors="pt")


def their_probabilities(model, features, tokens):
    """[frames, tokens] and [frames, durations], after `tokens`."""
    with torch.no_grad():
        logits = model(**features, decoder_input_ids=torch.tensor([[BLANK, *tokens]])).logits
    logits = logits[0, :, -1].numpy()
    return probabilities(logits[:, : BLANK + 1]), probabilities(logits[:, BLANK + 1 :])


def our_probabilities(engine, audio, tokens):
    encoding = engine.encode(audio)
    prediction = encoding.transducer.read(tokens)[-1]
    return encoding.transducer.join(encoding.frames + prediction.vector)


@pytest.mark.parametrize("samples", [1_000, 48_000, 80_123])
def test_features_match_also_as_the_sound_grows(published, two_cities, samples):
    audio, grown = two_cities[19_200:][:samples], Features()
    grown.of(audio[: samples // 2])
    expected = their_features(published, audio).input_features[0, : samples // 160]
    np.testing.assert_allclose(Features().of(audio), expected, atol=2e-3)
    np.testing.assert_allclose(grown.of(audio), expected, atol=2e-3)


@pytest.mark.long
def test_the_real_weights_match_in_float_and_nearly_so_when_quantised(
    published, load_engine, two_cities
):
    audio = two_cities[:80_100]
    features = their_features(published, audio)
    expected = their_probabilities(ParakeetForTDT.from_pretrained(published), features, WORDS)
    exact = Library().load(NAME, Watcher(), float_weights=True)
    for ours, theirs in zip(our_probabilities(exact, audio, WORDS), expected, strict=True):
        np.testing.assert_allclose(np.log(ours + 1e-9), np.log(theirs + 1e-9), atol=0.02)
    quantised, _ = our_probabilities(load_engine(NAME), audio, WORDS)
    assert np.abs(quantised - expected[0]).max(axis=1).mean() < 0.05


@pytest.mark.parametrize(("precision", "tolerance"), [("float", 1e-3), ("half", 0.05)])
def test_an_accelerator_s_encoder_matches(
    small, published, two_cities, tmp_path, monkeypatch, precision, tolerance
):
    (folder, model), audio = small, two_cities[:40_100]
    stand_in(monkeypatch, Provider("CPUExecutionProvider", Precision(precision)))
    engine = Library(tmp_path / "models").load(
        folder, Watcher(), float_weights=True, accelerator="cuda"
    )
    assert engine.accelerator == "cuda"
    growing = engine.growing_encoder()
    growing.encode(two_cities[:96_000])
    assert growing.encode(two_cities[:112_000]).last_seam_s < 0
    expected = their_probabilities(model, their_features(published, audio), WORDS)
    np.testing.assert_allclose(
        our_probabilities(engine, audio, WORDS)[1], expected[1], atol=tolerance
    )


def test_a_growing_utterance_is_heard_much_as_a_whole_one(load_engine, two_cities):
    engine = load_engine(NAME)
    growing, interrupt = engine.growing_encoder(), Interrupt()
    interrupt.trigger()
    for samples in (40_000, 70_001, 100_000, 140_000):
        growing.encode(two_cities[:samples])
        with pytest.raises(CancelledError), interrupt.watching():
            growing.encode(two_cities[: samples + 50_000])

    def words(encoding):
        decoded = search(encoding.start("en", False), engine.tokens, budget=80, width=4)
        return "".join(filter(str.isalpha, engine.tokens.text(decoded.tokens).lower()))

    # Longer, a little shorter as at a cut, and far shorter.
    for samples, has_kept in ((152_000, True), (148_000, True), (80_000, False)):
        grown = growing.encode(two_cities[:samples])
        assert (grown.last_seam_s > 4) == has_kept
        assert words(grown) == words(engine.encode(two_cities[:samples]))


def test_digits_are_written(load_engine):
    assert load_engine(NAME).tokens.text(range(230, 250)) == "0123456789"


def test_each_language_has_a_primer_and_is_in_the_catalogue():
    assert tuple(find_entry(NAME).languages) == LANGUAGES
    assert all(1 < soundfile.info(PRIMERS / f"{code}.ogg").duration < 5 for code in LANGUAGES)


@pytest.mark.parametrize(
    "change",
    [
        {"vocab_size": 1025},
        {"model_type": "parakeet_ctc"},
        {"model_type": "nemo-conformer-tdt"},
        {"durations": [0, 1, 2]},
    ],
)
def test_another_variant_is_refused_by_name(published, tmp_path, change):
    config = json.loads((published / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(DictationError, match=r"another variant of Parakeet.*parakeet-v3"):
        Transcriber(tmp_path)


def test_nemo_s_own_file_is_refused_by_name(tmp_path):
    (tmp_path / "parakeet-tdt-0.6b-v2.nemo").write_bytes(b"a tar file")
    with pytest.raises(DictationError, match=r"NeMo's own format.*parakeet-v3"):
        Transcriber(tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "Parakeet model .* lacks model.safetensors"),
        ("tokenizer.json", None, "Parakeet model .* lacks tokenizer.json"),
        ("config.json", b'{"model_type": "parakeet_tdt", "voc', "config.json .* is damaged"),
        ("model.safetensors", b"<html>", "could not be prepared"),
    ],
)
def test_a_folder_that_is_not_whole_says_what_is_wrong(small, tmp_path, file, content, message):
    path = small[0] / file
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(DictationError, match=message):
        Library(tmp_path / "models").load(small[0], Watcher())


@pytest.mark.parametrize(
    "options", [{"language": "ja"}, {"language": "de,zh"}, {"translate": True}]
)
def test_what_it_cannot_do_names_a_model_that_can(options):
    with pytest.raises(DictationError, match="whisper-base"):
        Transcriber(NAME, **options)

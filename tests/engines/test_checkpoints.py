"""Whisper's other shapes, as small random checkpoints held to the transformers implementation."""

import json
import shutil

import numpy as np
import pytest
import torch
from transformers import WhisperConfig, WhisperFeatureExtractor, WhisperForConditionalGeneration

from dictation import DictationError, Transcriber
from dictation.engines.building import builder
from dictation.engines.whisper import graphs
from dictation.engines.whisper.checkpoint import read_checkpoint
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.runtime import Graph, Precision

WORDS = [467, 390, 264]
# Version 3 adds Cantonese, which moves every later token up by one.
V3_PROMPT = [50258, 50358, 50360, 50364]


@pytest.fixture
def make_v3(tmp_path, load_engine):
    load_engine("whisper-tiny")
    tiny = Library().root / "whisper-tiny"

    def make(dtype=torch.float32, encoder_layers=2, **saving):
        torch.manual_seed(0)
        config = WhisperConfig(
            vocab_size=51866,
            num_mel_bins=128,
            d_model=64,
            encoder_layers=encoder_layers,
            decoder_layers=1,
            encoder_attention_heads=4,
            decoder_attention_heads=2,
            encoder_ffn_dim=96,
            decoder_ffn_dim=96,
            init_std=0.2,
        )
        model = WhisperForConditionalGeneration(config).to(dtype).eval()
        folder = tmp_path / "fine tuned"
        model.save_pretrained(folder, **saving)
        generation = json.loads((tiny / "generation_config.json").read_text())
        generation["lang_to_id"]["<|yue|>"] = 50358
        generation["task_to_id"] = {"translate": 50359, "transcribe": 50360}
        generation["no_timestamps_token_id"] = 50364
        (folder / "generation_config.json").write_text(json.dumps(generation))
        shutil.copy(tiny / "tokenizer.json", folder)
        return folder, model.float()

    return make


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_sharded_version_3_weights_match(make_v3, two_cities, tmp_path, dtype):
    folder, reference = make_v3(dtype, max_shard_size="300KB")
    assert len(read_checkpoint(folder).weights) > 1
    audio = two_cities[:48_000]
    features = WhisperFeatureExtractor(feature_size=128)(
        audio, sampling_rate=16000, return_tensors="pt"
    )
    with torch.no_grad():
        expected = reference(
            features.input_features, decoder_input_ids=torch.tensor([V3_PROMPT + WORDS])
        )
    engine = Library(tmp_path / "models").load(
        folder, Watcher(), float_weights=True, full_window=True
    )
    encoding = engine.encode(audio)
    logits = encoding.start("yue", False, WORDS).logits[0]
    np.testing.assert_allclose(logits, expected.logits[0, -1, :50258], atol=0.02)
    assert len(encoding.align("yue", False, WORDS)) == len(WORDS) + 1


def test_a_missing_shard_is_named(make_v3):
    folder, _ = make_v3(max_shard_size="300KB")
    shard = read_checkpoint(folder).weights[-1]
    shard.unlink()
    with pytest.raises(DictationError, match=f"lacks {shard.name}"):
        Transcriber(folder)


def test_turbo_names_a_model_that_can_translate(make_v3, tmp_path, monkeypatch):
    folder, _ = make_v3(encoder_layers=8)
    monkeypatch.setenv("DICTATION_MODELS", str(tmp_path / "models"))
    with pytest.raises(DictationError, match=r"cannot translate.*whisper-base"):
        Transcriber(folder, translate=True)


def test_weights_past_the_size_of_one_file_go_beside_it(make_v3, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "MOST_INLINE_BYTES", 50_000)
    builder.build(graphs.plan(make_v3()[0]), tmp_path, Precision.INT8, encoder_only=False)
    assert (tmp_path / "decoder.onnx").stat().st_size < 400_000
    assert "logits" in Graph(tmp_path / "decoder.onnx").outputs


def test_a_fine_tuned_folder_with_the_older_files_loads(
    load_engine, tmp_path, two_cities, monkeypatch
):
    load_engine("whisper-tiny")
    tiny, folder = Library().root / "whisper-tiny", tmp_path / "old"
    folder.mkdir()
    for name in ("config.json", "model.safetensors"):
        (folder / name).symlink_to(tiny / name)
    tokenizer = json.loads((tiny / "tokenizer.json").read_text())
    files = {
        "vocab.json": tokenizer["model"]["vocab"] | {"<|endoftext|>": 50257},
        "added_tokens.json": {token["content"]: token["id"] for token in tokenizer["added_tokens"]},
        "generation_config.json": {"decoder_start_token_id": 50258, "eos_token_id": [50257]},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    monkeypatch.setenv("DICTATION_MODELS", str(tmp_path / "models"))
    transcript = Transcriber(folder, language="auto").transcribe(two_cities[:80_000])
    assert (transcript.language, "best of times" in transcript.text) == ("en", True)


@pytest.mark.parametrize("options", [{"language": "de"}, {"translate": True}])
def test_an_english_only_model_names_one_that_can_do_more(options):
    with pytest.raises(DictationError, match="whisper-base"):
        Transcriber("whisper-tiny.en", **options)


def test_a_deep_encoder_gets_the_full_window(make_v3, two_cities, tmp_path):
    folder, _ = make_v3(encoder_layers=13)
    engines = (
        Library(tmp_path / "models").load(folder, Watcher(), full_window=f) for f in (False, True)
    )
    usual, full = (each.encode(two_cities[:16_000]).language_log_probs() for each in engines)
    assert usual == full

import shutil

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, makers_assets
from benchmarks.corpus import normalise
from dictation import DictationError, Transcriber
from dictation.decoding.tokens import read_pieces
from dictation.models.library import Library
from dictation.models.progress import Watcher
from tests.rig.speech import probabilities


@pytest.fixture
def hub_folder(load_engine):
    load_engine("moonshine-tiny")
    return Library().root / "moonshine-tiny"


@pytest.fixture
def own_folder(tmp_path):
    return shutil.copytree(makers_assets() / "tiny-en", tmp_path / "my model")


def test_both_tokenizer_formats_give_the_same_bytes(hub_folder):
    binary = read_pieces(makers_assets() / "tiny-en" / "tokenizer.bin")
    assert len(binary) == 32_768
    pairs = zip(binary, read_pieces(hub_folder / "tokenizer.json"), strict=True)
    # The makers' file has nothing for a few line separators.
    assert all(first == second or second.decode().isspace() for first, second in pairs)


def test_ort_graphs_work_with_a_json_tokenizer(hub_folder, own_folder, two_cities):
    (own_folder / "tokenizer.bin").unlink()
    shutil.copy(hub_folder / "tokenizer.json", own_folder)
    assert "best of times" in normalise(
        Transcriber(own_folder).transcribe(two_cities[:80_000]).text
    )


@pytest.mark.parametrize("size", [100_001, 30])
def test_a_truncated_tokenizer_is_refused(own_folder, size):
    tokenizer = own_folder / "tokenizer.bin"
    tokenizer.write_bytes(tokenizer.read_bytes()[:size])
    with pytest.raises(DictationError, match=r"tokenizer\.bin"):
        Transcriber(own_folder)


def test_a_damaged_graph_is_named(own_folder):
    (own_folder / "encoder_model.ort").write_bytes(b"<html>")
    with pytest.raises(DictationError, match=r"encoder_model\.ort is damaged"):
        Transcriber(own_folder)


@pytest.mark.parametrize("name", ["moonshine-tiny", "moonshine-base"])
def test_our_graphs_agree_with_the_published_ones(load_engine, two_cities, name):
    engines = (load_engine(name, float_weights=True), load_engine(name))
    published, ours = (e.encode(two_cities[:80_000]).start("en", False) for e in engines)
    assert type(published) is not type(ours)
    for _ in range(12):
        assert np.abs(probabilities(published.logits) - probabilities(ours.logits)).max() < 0.1
        token = int(published.logits[0].argmax())
        for stepper in (published, ours):
            stepper.advance([0], [token])


def test_the_budget_follows_duration_and_language(own_folder, load_engine):
    japanese = load_engine(str(own_folder.rename(own_folder.with_name("tiny-ja")))).capabilities
    english = load_engine(MAKERS_MOONSHINE).capabilities
    assert english.token_budget(2, "en") < english.token_budget(10, "en")
    assert english.token_budget(10, "en") < japanese.token_budget(10, "ja")


def test_a_caller_can_override_the_budget(load_transcriber, two_cities):
    audio = two_cities[:160_000]
    usual = load_transcriber(MAKERS_MOONSHINE, language="en").transcribe(audio)
    tight = load_transcriber(MAKERS_MOONSHINE, tokens_per_second=1).transcribe(audio)
    assert 0 < len(tight.text.split()) < len(usual.text.split())


@pytest.mark.parametrize("options", [{"language": "de"}, {"translate": True}])
def test_what_it_cannot_do_names_a_model_that_can(own_folder, options):
    with pytest.raises(DictationError, match="whisper-base"):
        Transcriber(own_folder, **options)


def test_graphs_from_before_word_times_are_rebuilt_with_no_download(
    hub_folder, tmp_path, monkeypatch, two_cities
):
    library = Library(tmp_path)
    folder = tmp_path / hub_folder.name
    shutil.copytree(hub_folder, folder, ignore=shutil.ignore_patterns("graphs-*", ".*"))
    (folder / "graphs-2-int8").mkdir()
    monkeypatch.setattr("dictation.models.library.download", lambda *_: pytest.fail("a download"))
    assert library.is_installed(folder.name)
    engine = library.load(folder.name, Watcher())
    assert len(engine.encode(two_cities[:80_000]).align("en", False, [739, 471])) == 3
    library.delete_spare_files(folder.name)  # the next graphs will need them too
    assert library.is_downloaded(folder.name)

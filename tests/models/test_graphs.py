"""Converted graphs: all that is kept of a download, so they are repaired and upgraded."""

import shutil

import pytest

from dictation.engines.conversion import keep_files
from dictation.engines.whisper.family import WhisperFamily
from dictation.models import graphs as graphs_module
from dictation.models import library as library_module
from dictation.models.library import KEEP_DOWNLOADS, Library
from dictation.models.progress import Watcher

NAME = "whisper-tiny"


@pytest.fixture
def fetched():
    """The files that were downloaded."""
    return []


@pytest.fixture
def library(load_engine, tmp_path, monkeypatch, fetched):
    """The model is installed. The real download and conversion have tests of their own."""
    load_engine(NAME)
    source = Library().root / NAME

    def download(entry, folder, _watcher):
        folder.mkdir(parents=True, exist_ok=True)
        for file in entry.files:
            fetched.append(file.path)
            shutil.copy(source / file.path, folder)

    def convert(conversion, target, _cancel):
        assert (conversion.source / "model.safetensors").is_file()
        shutil.copytree(next(source.glob("graphs-*-int8")), target, dirs_exist_ok=True)

    monkeypatch.setattr(library_module, "download", download)
    monkeypatch.setattr(graphs_module, "convert", convert)
    monkeypatch.delenv(KEEP_DOWNLOADS, raising=False)
    Library(tmp_path).install(NAME, Watcher())
    fetched.clear()
    return Library(tmp_path)


def graphs_in(library):
    (graphs,) = (library.root / NAME).glob("graphs-*")
    return graphs


def assert_runs(library, watcher=None):
    assert "de" in library.load(NAME, watcher or Watcher()).capabilities.languages


def test_the_download_is_kept_only_on_request(library, monkeypatch):
    assert (library.is_installed(NAME), library.is_downloaded(NAME)) == (True, False)
    library.remove(NAME)
    assert_runs(library)
    assert not library.is_downloaded(NAME)
    library.remove(NAME)
    monkeypatch.setenv(KEEP_DOWNLOADS, "1")
    library.install(NAME, Watcher())
    monkeypatch.delenv(KEEP_DOWNLOADS)
    library.install(NAME, Watcher())
    assert library.is_downloaded(NAME)


@pytest.mark.parametrize("file", ["encoder.onnx", "decoder.onnx", "embeddings.npy"])
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_install_repairs_a_graph(library, file, harm, fetched):
    harm(graphs_in(library) / file)
    library.install(NAME, Watcher())
    assert (fetched, library.is_downloaded(NAME)) == (["model.safetensors"], False)
    assert_runs(library)


@pytest.mark.parametrize("file", ["tokenizer.json", "config.json"])
def test_a_small_file_comes_back_without_the_weights(library, fetched, file):
    (library.root / NAME / file).unlink()
    library.install(NAME, Watcher())
    assert fetched == [file]
    assert_runs(library)


@pytest.fixture
def raise_version(monkeypatch):
    def to_next(upgrade=WhisperFamily.upgrade):
        monkeypatch.setattr(WhisperFamily, "graph_version", WhisperFamily.graph_version + 1)
        monkeypatch.setattr(WhisperFamily, "upgrade", upgrade)

    return to_next


def test_graphs_are_upgraded_from_the_older_ones(library, fetched, raise_version):
    def upgrade(family, old, version, _precision, target):
        (target / "steps").write_text(f"{family.graph_version - version}")
        keep_files(old, target)
        return True

    old = graphs_in(library)
    raise_version(upgrade)
    assert library.is_installed(NAME)
    assert_runs(library)
    assert (old.exists(), (graphs_in(library) / "steps").read_text(), fetched) == (False, "1", [])


@pytest.mark.parametrize("fails", [False, True])
def test_older_graphs_run_if_they_cannot_be_upgraded(library, fetched, raise_version, fails):
    def upgrade(*_):
        raise OSError(28, "No space left on device")

    old, notices = graphs_in(library), []
    raise_version(*[upgrade] * fails)
    assert_runs(library, Watcher(on_notice=notices.append))
    assert (graphs_in(library), fetched) == (old, [])
    assert ["No space left" in str(each) for each in notices] == [True] * fails

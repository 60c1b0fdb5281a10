"""Disk and memory: checked before the work, and given back by deleting a download."""

import shutil
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from dictation import DictationError
from dictation.cli import command
from dictation.models import library as library_module
from dictation.models.library import Library
from dictation.models.progress import Watcher

NAME = "whisper-tiny"


@pytest.fixture
def library(load_engine, tmp_path, monkeypatch):
    """It has one model, and any download fails the test."""
    load_engine(NAME)
    others = shutil.ignore_patterns("graphs-*-float*", "graphs-*-half*")
    shutil.copytree(Library().root / NAME, tmp_path / NAME, ignore=others)
    monkeypatch.setattr(library_module, "download", lambda *_: pytest.fail("It downloads"))
    return Library(tmp_path)


def leave_free(monkeypatch, *, disk=10**12, memory=10**12):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=disk))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=memory))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=0))


@pytest.mark.parametrize(
    ("free", "message"),
    [
        ({"disk": 3 * 10**9}, "needs 3,262 MB of disk space.* 3,000 MB are free.*Free some"),
        ({"memory": 5 * 10**8}, "needs 753 MB of memory, and 500 MB are free.*Close some"),
    ],
)
def test_too_little_room_is_told_before_the_download(library, monkeypatch, free, message):
    leave_free(monkeypatch, **free)
    with pytest.raises(DictationError, match=message):
        library.install("parakeet-v3", Watcher())
    assert library.load(NAME, Watcher()).capabilities.translates


def test_too_little_disk_is_told_before_a_conversion(library, monkeypatch):
    leave_free(monkeypatch, disk=10**8)
    with pytest.raises(DictationError, match="of disk space"):
        library.load(NAME, Watcher(), float_weights=True)


def test_too_little_memory_is_told_before_loading(library, monkeypatch):
    leave_free(monkeypatch, memory=10**6)
    with pytest.raises(DictationError, match="of memory"):
        library.load(NAME, Watcher())


def test_a_model_runs_on_without_its_download(library, monkeypatch):
    assert library.spare_size(NAME) > 150e6
    monkeypatch.setenv("DICTATION_MODELS", str(library.root))
    result = CliRunner().invoke(command, ["models", "install", NAME, "--delete-download"])
    assert result.exit_code == 0
    assert not list(library.root.rglob("*.safetensors"))
    assert (library.is_installed(NAME), library.spare_files(NAME)) == (True, [])
    assert "de" in library.load(NAME, Watcher()).capabilities.languages
    assert library.remove(NAME)
    assert not library.is_installed(NAME)


def test_weights_that_are_needed_again_come_back_beside_the_graphs(library, monkeypatch):
    def copy_files(entry, folder, _watcher):
        shutil.copytree(
            Library().root / entry.name, folder, ignore=shutil.ignore_patterns("graphs*")
        )

    (graphs,) = (library.root / NAME).glob("graphs-*")
    library.delete_spare_files(NAME)
    monkeypatch.setattr(library_module, "download", copy_files)
    library.load(NAME, Watcher(), float_weights=True)
    assert library.is_downloaded(NAME)
    assert graphs.is_dir()


def test_weights_that_are_not_converted_yet_are_not_spare(library):
    shutil.rmtree(next((library.root / NAME).glob("graphs-*")))
    library.delete_spare_files(NAME)
    assert library.is_downloaded(NAME)


def test_a_system_that_will_not_tell_its_swap_still_loads_a_model(library, monkeypatch):
    def swap_memory():
        raise RuntimeError("PdhAddEnglishCounterW failed. Performance counters may be disabled.")

    leave_free(monkeypatch, memory=10**6)
    monkeypatch.setattr(psutil, "swap_memory", swap_memory)
    assert library.load(NAME, Watcher()).capabilities.translates

import json
import pickle
import shutil

import pytest

from benchmarks.corpus import normalise
from dictation import DictationError, Transcriber
from dictation.errors import CancelledError
from dictation.models.catalogue import MIT, catalogue
from dictation.models.library import Library
from dictation.models.progress import Watcher

NAME = "moonshine-tiny"


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "Jérôme 山田")


@pytest.fixture
def checkpoint(load_engine, tmp_path):
    load_engine("whisper-tiny")
    ours = shutil.ignore_patterns("graphs-*", ".*")
    return shutil.copytree(Library().root / "whisper-tiny", tmp_path / "tuned", ignore=ours)


# The rest are these in other sizes, and would add 6 GB of downloads, or not English.
@pytest.mark.parametrize(
    "name",
    [
        n
        for n, e in catalogue().items()
        if e.size < 1e9 and e.licence == MIT and not n.endswith(("base.en", "small.en"))
    ],
)
@pytest.mark.long
def test_every_model_installs_from_the_hub_and_hears_speech(name, two_cities):
    text = Transcriber(name, language="en").transcribe(two_cities[:96_000]).text
    assert "it was the best of times it was the worst of times" in normalise(text)


def test_install_reports_progress_and_remove_undoes_it(hub, library):
    seen = []
    library.install(NAME, Watcher(seen.append))
    assert library.is_installed(NAME)
    assert [p.done for p in seen] == sorted(p.done for p in seen)
    assert seen[-1].done == seen[-1].total == sum(map(len, hub.files.values()))
    assert library.remove(NAME)
    assert not library.is_installed(NAME)
    assert not library.remove(NAME)


@pytest.mark.parametrize("fault", [404, "flips a byte", "sign-in page"])
@pytest.mark.parametrize("afterwards", [None, "ignores range"])
def test_a_broken_download_is_never_installed_and_a_retry_works(hub, library, fault, afterwards):
    hub.fault = fault
    with pytest.raises(DictationError, match=r"[Tt]ry again"):
        library.install(NAME, Watcher())
    assert not library.is_installed(NAME)
    hub.fault = afterwards
    library.install(NAME, Watcher())
    assert {path.name: path.read_bytes() for path in (library.root / NAME).iterdir()} == hub.files


def test_a_cancelled_download_carries_on_where_it_stopped(hub, library):
    watcher = Watcher(lambda progress: progress.done > 2e6 and watcher.cancel.set())
    with pytest.raises(CancelledError):
        library.install(NAME, watcher)
    assert not library.is_installed(NAME)
    library.install(NAME, Watcher())
    assert library.is_installed(NAME)
    assert any(hub.ranges)


def test_a_whisper_folder_is_used_without_being_written_to(checkpoint, library):
    before = sorted(checkpoint.iterdir())
    assert "de" in library.load(checkpoint, Watcher()).capabilities.languages
    assert sorted(checkpoint.iterdir()) == before


def test_preparing_can_be_cancelled(checkpoint, library):
    watcher = Watcher(lambda _: watcher.cancel.set())
    with pytest.raises(CancelledError):
        library.load(checkpoint, watcher)
    assert not any(path.is_dir() for path in (library.root / "converted").iterdir())


def test_damaged_weights_are_reported(checkpoint, library):
    (checkpoint / "model.safetensors").write_bytes(b"<html>")
    with pytest.raises(DictationError, match="could not be prepared"):
        library.load(checkpoint, Watcher())


def test_an_import_is_a_copy_of_what_is_needed_and_can_be_removed(checkpoint, library):
    (checkpoint / "pytorch_model.bin").write_bytes(b"the same weights again")
    copy = library.import_folder(checkpoint, Watcher())
    with pytest.raises(DictationError, match="imported already"):
        library.import_folder(checkpoint, Watcher())
    shutil.rmtree(checkpoint)
    assert library.imported() == [copy]
    assert not (copy / "pytorch_model.bin").exists()
    assert "de" in library.load(copy, Watcher()).capabilities.languages
    library.remove_imported(copy)
    assert [p for p in library.root.rglob("*") if p.is_file() and p.suffix != ".lock"] == []


def test_a_folder_that_does_not_load_is_not_imported(checkpoint, library):
    (checkpoint / "model.safetensors").write_bytes(b"<html>")
    with pytest.raises(DictationError, match="could not be prepared"):
        library.import_folder(checkpoint, Watcher())
    assert library.imported() == []


def test_loading_a_model_runs_no_code_from_it(checkpoint, library, tmp_path, monkeypatch):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for module in ("sitecustomize", "numpy", "onnx", "dictation", "modeling"):
        (checkpoint / f"{module}.py").write_text(trap)
    pickled = f"cbuiltins\nexec\n(V{trap}\ntR.".encode("raw_unicode_escape")
    (checkpoint / "pytorch_model.bin").write_bytes(pickled)
    config = json.loads((checkpoint / "config.json").read_text())
    (checkpoint / "config.json").write_text(json.dumps(config | {"auto_map": {"a": "modeling.A"}}))
    monkeypatch.chdir(checkpoint)
    library.load(".", Watcher())
    next(library.root.glob("converted/*/embeddings.npy")).write_bytes(pickled)
    with pytest.raises(DictationError):
        library.load(".", Watcher())
    assert not (tmp_path / "ran").exists()
    pickle.loads(pickled)
    assert (tmp_path / "ran").exists()

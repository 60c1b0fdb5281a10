"""The real command against a hub on the loopback interface."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from dictation import DictationError
from dictation.errors import CancelledError
from dictation.models.catalogue import catalogue
from dictation.models.library import Library
from dictation.models.progress import Watcher
from tests.rig.desktop import wait_for
from tests.rig.hub import Hub

NAME = "moonshine-tiny"


@pytest.fixture
def mirror(load_engine):
    """It has the very files that are pinned."""
    load_engine(NAME)
    folder = Library().root / NAME
    files = {file.path: (folder / file.path).read_bytes() for file in catalogue()[NAME].files}
    with closing(Hub(files)) as hub:
        yield hub


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "models")


@pytest.fixture
def install(mirror, library):
    environment = os.environ | {"HF_ENDPOINT": mirror.url, "DICTATION_MODELS": str(library.root)}
    command = [sys.executable, "-m", "dictation", "models", "install", NAME]
    return lambda: subprocess.Popen(command, env=environment)


def assert_whole(library):
    assert library.is_installed(NAME)
    assert library.load(NAME, Watcher()).capabilities.languages == ("en",)
    assert list(library.root.rglob(".*partial*")) == []


def test_killed_while_downloading_and_then_while_preparing(install, mirror, library):
    mirror.fault = "stalls"
    with install() as process:
        wait_for(lambda: library.partial_size(NAME) > 1e7)
        process.kill()
    assert not library.is_installed(NAME)
    mirror.fault = None
    with install() as process:
        wait_for(lambda: list((library.root / NAME).glob(".graphs*partial*")))
        process.kill()
    assert list((library.root / NAME).glob("graphs*")) == []
    assert install().wait() == 0
    assert any(mirror.ranges)
    assert_whole(library)


def test_two_processes_install_at_once(install, mirror, library):
    assert [process.wait() for process in (install(), install())] == [0, 0]
    assert len(mirror.ranges) == len(mirror.files)
    assert_whole(library)


@pytest.mark.parametrize("fault", ["flips a byte", "sign-in page", "moved"])
def test_a_model_without_hashes_of_ours_is_held_to_the_hub_s(hub, library, fault):
    name, notices = "moonshine-tiny-ko", []
    hub.fault = fault
    with pytest.raises(DictationError, match="arrived damaged"):
        library.install(name, Watcher(on_notice=notices.append))
    assert not library.is_installed(name)
    assert "non-commercial" in str(notices[0])
    hub.fault = None
    library.install(name, Watcher())
    assert library.load(name, Watcher()).capabilities.languages == ("ko",)


def test_every_model_is_pinned_and_every_free_one_has_its_hashes():
    for entry in catalogue().values():
        assert len(bytes.fromhex(entry.revision)) == 20
        assert entry.licence != "MIT" or all(len(file.digest) == 64 for file in entry.files)


@pytest.mark.parametrize("faults", [["stalls"], ["cuts"], [429], ["cuts", 503]], ids=str)
def test_a_download_outlasts_a_bad_connection(hub, library, monkeypatch, faults, capfd):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT", 1)
    monkeypatch.setattr("dictation.models.download._RETRY_AFTER_S", 0)
    hub.next_faults = list(faults)
    library.install(NAME, Watcher())
    assert library.is_installed(NAME)
    assert any(hub.ranges) == (faults != [429])
    assert (hub.next_faults, capfd.readouterr().err) == ([], "")


def test_a_sign_in_page_costs_nothing_that_was_fetched(hub, library):
    watcher = Watcher(lambda progress: progress.done > 8e6 and watcher.cancel.set())
    with pytest.raises(CancelledError):
        library.install(NAME, watcher)
    fetched, hub.fault = library.partial_size(NAME), "sign-in page"
    with pytest.raises(DictationError, match="sign-in page"):
        library.install(NAME, Watcher())
    assert library.partial_size(NAME) == fetched > 8e6
    hub.fault = "ignores range"
    library.install(NAME, Watcher())
    assert_whole(library)

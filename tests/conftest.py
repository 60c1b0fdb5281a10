import gc
import os
import tempfile
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import pytest
import soundfile
from hypothesis import settings

from benchmarks.contestants import MAKERS_MOONSHINE, makers_assets, model_path
from benchmarks.corpus import SPEECH_VARIABLE
from dictation import Transcriber
from dictation.audio.files import read_file
from dictation.models.catalogue import JUDGE, catalogue
from dictation.models.library import Library
from dictation.models.progress import Watcher
from tests.rig.display import private_display
from tests.rig.hub import Hub
from tests.rig.sound import SoundServer
from tests.rig.voice import speak_into

USUAL_MODELS = ("parakeet-v3", "whisper-base", "whisper-tiny", "moonshine-tiny")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.update(
    LC_ALL="C.UTF-8",
    JACK_NO_START_SERVER="1",
    DICTATION_KEEP_DOWNLOADS="1",  # the references read the published weights
    # Until a test starts its own server, there is none: never the developer's.
    PULSE_SERVER="unix:/nonexistent",
    DBUS_SYSTEM_BUS_ADDRESS="unix:path=/nonexistent",
)


def pytest_runtest_setup(item):
    if item.get_closest_marker("speech") and not os.environ.get(SPEECH_VARIABLE):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{SPEECH_VARIABLE} is not set")


def pytest_sessionstart(session):
    """The default model depends on what is installed, and that must not depend on tests' order."""
    is_quick = session.config.getoption("suite") == "quick"
    for name in (JUDGE, *(() if is_quick else USUAL_MODELS)):
        if not Library().is_installed(name):
            print(f"Installing {name}. This is done once.", flush=True)
            Library().install(name, Watcher())


@pytest.fixture(scope="session")
def display():
    with private_display() as name:
        yield name


@pytest.fixture
def start_sound_server(monkeypatch):
    servers = []
    # pytest's own folders can be too long for the path of a socket.
    with tempfile.TemporaryDirectory() as folder:

        def start(**options):
            servers.append(SoundServer(Path(folder), **options))
            for name, value in servers[-1].environment.items():
                monkeypatch.setenv(name, value)
            return servers[-1]

        yield start
        for server in servers:
            server.close()


@pytest.fixture
def sound(start_sound_server):
    return start_sound_server()


def _kept_for_the_module(load):
    """All the models that the tests load would not fit in memory at once."""
    cached = cache(load)
    yield cached
    cached.cache_clear()
    gc.collect()


@pytest.fixture(scope="module")
def load_engine():
    yield from _kept_for_the_module(
        lambda name, **options: Library().load(model_path(name), Watcher(), **options)
    )


@pytest.fixture(params=["parakeet-v3", "whisper-base", MAKERS_MOONSHINE])
def model(request):
    """One of each engine."""
    return request.param


@pytest.fixture(scope="module")
def load_transcriber():
    yield from _kept_for_the_module(
        lambda name, **options: Transcriber(model_path(name), **options)
    )


@pytest.fixture
def transcriber(model, load_transcriber):
    loaded = load_transcriber(model, language="en")
    loaded.set_hotwords((), boost=1)
    return loaded


@pytest.fixture(scope="session")
def beckett():
    """Ten seconds of "Ever tried. Ever failed. No matter. Try again. Fail again. Fail better." """
    return makers_assets() / "beckett.wav"


@pytest.fixture(scope="session")
def two_cities():
    """The opening of "A Tale of Two Cities", as 44 seconds of samples."""
    return np.concatenate(list(read_file(makers_assets() / "two_cities.wav")))


@pytest.fixture
def sentence(two_cities, tmp_path):
    """ "It was the best of times", from its first word to its last."""
    soundfile.write(tmp_path / "sentence.wav", two_cities[19200:44200], 16_000)
    return tmp_path / "sentence.wav"


@pytest.fixture(scope="session")
def say(tmp_path_factory):
    """Synthesises a sentence into a file."""
    return cache(lambda text: speak_into(tmp_path_factory.mktemp("said") / "said.wav", text))


@pytest.fixture
def hub(monkeypatch):
    """Serves the makers' Moonshine as moonshine-tiny, in this process only."""
    from huggingface_hub import constants

    server = Hub({path.name: path.read_bytes() for path in (makers_assets() / "tiny-en").iterdir()})
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setitem(catalogue(), "moonshine-tiny", server.entry("moonshine-tiny"))
    yield server
    server.close()

import os
import shutil
from contextlib import closing, contextmanager, suppress
from functools import cache

import pytest
import soundfile

from tests.rig.debian import package
from tests.rig.debian.gnome import Gnome
from tests.rig.debian.plasma import Plasma
from tests.rig.debian.roots import root_of
from tests.rig.debian.session import Session

SENTENCE = "it was the worst of times"


@pytest.fixture
def sentence(two_cities, tmp_path):
    """The package's model is surer of each of these words than of the sentence before them."""
    soundfile.write(tmp_path / "sentence.wav", two_cities[45600:73600], 16_000)
    return tmp_path / "sentence.wav"


@pytest.fixture(scope="session")
def log_in(tmp_path_factory):
    """`with log_in(Gnome) as desktop`: an empty home, on a system with our package installed."""
    if os.geteuid():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("real desktops need root")
    is_quick = bool(os.environ.get("DICTATION_REUSE_PACKAGE"))
    layers = []
    mask = os.umask(0o022)  # the desktop's user must be able to enter the folders that we make

    @cache
    def system_with(desktop):
        root, deb = root_of(desktop), package.built_package(may_be_old=is_quick)
        layers.append(package.install(deb, root, tmp_path_factory.mktemp("package")))
        if is_quick:
            package.replace_code(layers[-1])
        return layers[-1], root

    @contextmanager
    def session(kind, mounts=()):
        folder = tmp_path_factory.mktemp(kind.NAME)
        with closing(kind(folder, system_with(kind.NAME), mounts)) as desktop:
            yield desktop

    yield session
    os.umask(mask)
    for layer in layers:
        shutil.rmtree(layer)  # pytest would keep it, and it is large


@pytest.fixture
def gnome(log_in):
    with log_in(Gnome) as desktop:
        yield desktop


@pytest.fixture
def plasma(log_in):
    with log_in(Plasma) as desktop:
        yield desktop


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "log_in" in item.fixturenames:
            # The first of them may have to build a root and the package.
            item.add_marker(pytest.mark.timeout(900, func_only=True))
        if "plasma" in item.fixturenames:
            item.add_marker("plasma")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A failure shows the windows and the app's output, and leaves a screenshot with the logs."""
    try:
        return (yield)
    except BaseException:
        for desktop in item.funcargs.values():
            if isinstance(desktop, Session):
                with suppress(Exception):
                    print(*desktop.windows(), sep="\n")
                    desktop.screenshot(desktop.logs / "failure.png")
                    print((desktop.logs / "dictation.log").read_text())
        raise

"""The pytest plugin that sorts the tests into the suites of `scripts/test`, and among workers."""

import pytest

# Other fixtures are built on these, so a new test joins its suite by itself.
_MODELS = {"load_engine", "load_transcriber", "model", "hub", "beckett", "two_cities", "say"}
_SERVERS = {"display", "start_sound_server"}
_DESKTOPS = {"log_in", "desktop", "x11", "sway", "accessible", "browser"}


def _needs_a_desktop(item):
    return item.get_closest_marker("desktop") or not _DESKTOPS.isdisjoint(item.fixturenames)


def _is_basic(item):
    return not (_needs_a_desktop(item) or any(map(item.get_closest_marker, ("long", "speech"))))


def _is_quick(item):
    is_slow = item.get_closest_marker("slow") or (_MODELS | _SERVERS) & set(item.fixturenames)
    return _is_basic(item) and not is_slow


_SUITES = {
    "quick": _is_quick,
    "basic": _is_basic,
    "long": lambda item: not (_is_basic(item) or _needs_a_desktop(item)),
    "desktops": _needs_a_desktop,
    "all": lambda item: True,
}


def pytest_addoption(parser):
    parser.addoption("--suite", choices=_SUITES, default="all", help="which tests to run")


def pytest_itemcollected(item):
    # A file's tests share loaded models. Those on real desktops share one installed package.
    folder = item.path.parent.name
    group = folder if folder == "real_desktops" else f"{folder}.{item.path.stem}"
    item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_modifyitems(config, items):
    belongs = _SUITES[config.getoption("suite")]
    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)

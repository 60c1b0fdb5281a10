"""The pytest plugin behind `scripts/test quick`. It leaves out tests that need a slow part."""

# Other fixtures are built on these, so a new pure test joins by itself.
_MODELS_AND_SPEECH = {
    "load_engine",
    "load_transcriber",
    "model",
    "hub",
    "beckett",
    "two_cities",
    "say",
}
_SERVERS = {"log_in", "display", "start_sound_server", "desktop", "x11", "sway", "accessible"}
_MARKERS = ("speech", "slow")


def pytest_collection_modifyitems(config, items):
    def is_quick(item):
        is_marked = any(map(item.get_closest_marker, _MARKERS))
        return not is_marked and (_MODELS_AND_SPEECH | _SERVERS).isdisjoint(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
    items[:] = filter(is_quick, items)

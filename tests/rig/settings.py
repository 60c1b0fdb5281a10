"""Settings for tests of one feature at a time."""

from dictation.storage.settings import HOLD, Settings, settings_file

PLAIN = {"guide": False, "polish": False, "mode": HOLD}


def save_settings(folder, **settings):
    """Unless a test asks for them, there is no guide, no polishing and no tapping of the key."""
    settings_file(folder).save(Settings(**PLAIN | settings))

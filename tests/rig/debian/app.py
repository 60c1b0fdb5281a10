"""The installed app, on a real desktop."""

import json

from tests.rig.debian.package import PYTHON
from tests.rig.debian.session import PATIENCE_S, READABLE

HOTKEY = "ctrl+shift+space"
_ASK_FOR_HOTKEY = """
from dictation.app.control.channel import send
from dictation.storage.files import config_folder
print(send(config_folder(), "hotkey"))
"""


class App:
    def __init__(self, desktop, *arguments, **environment):
        self._desktop = desktop
        self.process = desktop.start("dictation", *arguments, environment=READABLE | environment)

    @staticmethod
    def configure(desktop, **settings):
        """Without this, it starts as for a new user."""
        lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
        desktop.write(".config/dictation/settings.toml", "\n".join(["version = 1", *lines]))

    def command(self, *arguments):
        return self._desktop.run("dictation", *arguments)

    def status(self):
        assert self.process.poll() is None, f"The app has ended. See {self._desktop.logs}"
        return self._desktop.run("dictation", "status", check=False).strip()

    def wait_until(self, status):
        self._desktop.wait_for(lambda: self.status() == status, f"the status “{status}”")

    def wait_for_hotkey(self):
        """Until the desktop has granted it, the keys would go to the window with the focus."""
        ask = (PYTHON, "-c", _ASK_FOR_HOTKEY)
        return self._desktop.wait_for(
            lambda: self._desktop.run(*ask, check=False).strip(), "the hotkey"
        )

    def speak(self, recording):
        with self._desktop.holding(HOTKEY):
            self.wait_until("listening")
            self._desktop.sound.play(recording).wait()

    def dictate(self, recording):
        self.speak(recording)
        self.wait_until("idle")

    def quit(self):
        self.command("quit")
        self.process.wait(PATIENCE_S)

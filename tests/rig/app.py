"""The real app in a process of its own, on a private desktop."""

import os
import subprocess
import sys
from contextlib import suppress

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation import DictationError
from dictation.app.control.channel import send
from dictation.storage.history import History
from tests.rig.desktop import wait_for
from tests.rig.settings import save_settings


class App:
    def __init__(self, desktop, sound, /, model=MAKERS_MOONSHINE, home=None, **settings):
        self._desktop = desktop
        self.folder = (home or desktop.folder / "settings") / "dictation"
        desktop.environment |= sound.environment | {"XDG_CONFIG_HOME": str(self.folder.parent)}
        save_settings(self.folder, model=model_path(model), language="en", **settings)
        self.process = None

    def launch(self, *arguments, through=()):
        """`through` is a command that runs the rest of its arguments."""
        self.process = self._desktop.start(
            *through, sys.executable, "-m", "dictation", *arguments, stderr=None
        )

    def command(self, *arguments):
        """As a user would give it."""
        return subprocess.run(
            [sys.executable, "-m", "dictation", *arguments],
            env=os.environ | self._desktop.environment,
            capture_output=True,
            text=True,
        )

    def ask(self, question):
        with suppress(DictationError):
            return send(self.folder, question)
        assert self.process.poll() is None, "The app has ended"
        return None

    def wait_until(self, status):
        wait_for(lambda: self.ask("status") == status)

    def dictate(self, sound, recording):
        assert self.command("start").returncode == 0
        self.wait_until("listening")
        sound.play(recording).wait()
        self.command("stop")
        self.wait_until("idle")

    def history(self):
        return [entry.text for entry in reversed(History(self.folder).search("", 1000))]

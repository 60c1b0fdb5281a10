"""Ways to watch live recognition: the command in a process of its own, and a bare controller."""

import json
import os
import subprocess
import sys
import threading
import time

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation.app.controller import Controller
from dictation.app.state import Phase, TranscriptEdit
from dictation.models.library import Library
from tests.rig.desktop import wait_for
from tests.rig.settings import save_settings


class Listen:
    """`dictation listen --json`. Each event gains the time `at` which it came."""

    def __init__(self, *arguments, model=MAKERS_MOONSHINE, environment=None):
        command = [sys.executable, "-m", "dictation", "listen", "--json", "--language=en"]
        self.events = []
        self._seen = 0
        self.process = subprocess.Popen(
            [*command, "--model", model_path(model), *arguments],
            env=os.environ | (environment or {}),
            stdout=subprocess.PIPE,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.expect("listening")

    def expect(self, kind, *texts):
        """The next event of that type with any of the texts in it."""
        while True:
            try:
                wait_for(lambda: len(self.events) > self._seen, 30)
            except TimeoutError:
                raise AssertionError(f"No {kind} with {texts} in {self.events}") from None
            event, self._seen = self.events[self._seen], self._seen + 1
            if event["type"] == kind and any(t in event["text"].lower() for t in texts or [""]):
                return event

    def skip(self):
        self._seen = len(self.events)

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.events.append(json.loads(line) | {"at": time.monotonic()})


class Watched(Controller):
    """It keeps all its reports, and is ready when it has been made."""

    def __init__(self, folder, model=MAKERS_MOONSHINE, **settings):
        if not folder.exists():
            save_settings(folder, model=model_path(model), language="en", **settings)
        super().__init__(folder, Library())
        self.seen = []
        self.reports.connect(self.seen.append)
        self.launch()
        self.wait_until(Phase.READY)

    def wait_until(self, phase):
        wait_for(lambda: self.settled_state().phase is phase)

    @property
    def finals(self):
        return [each.write.strip() for each in self.seen if isinstance(each, TranscriptEdit)]

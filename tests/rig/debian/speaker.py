"""The installed app's writer, on a real desktop, without a microphone or a model."""

import json
from contextlib import contextmanager
from itertools import count
from pathlib import Path

_PYTHON = "/usr/lib/dictation/bin/python3"
_SPEAKER = Path(__file__).parents[1] / "speaker.py"
# It runs each script that appears, and answers with the problems and the history so far.
_SERVER = """
import itertools, json, pathlib, time
from dictation.app.state import Destination
from dictation.chord import parse_keystroke
from dictation.text.edit import Edit
from speaker import Speaker, segment
app = Speaker(pathlib.Path("speaker/settings"), hotkey="", cancel_key="", polish=True)
method, end = app.apps.input_method, lambda: None

def hold():
    end = app.outputs.reserve_input_method(Destination.FOCUSED_APP)
    while method.is_running() and not method.context():
        time.sleep(0.05)
    return end

def keys(*names):
    return Edit(keys=tuple(map(parse_keystroke, names)))

def apply(edit):
    app.apps.reach(at)
    app.apps.apply(edit, segment(""))

def wait_until_given_back():
    while True:
        with method.without_live_words():
            if not method._engine:
                return
        time.sleep(0.02)

for number in itertools.count():
    while not (script := pathlib.Path(f"speaker/{number}.py")).exists():
        time.sleep(0.02)
    exec(script.read_text())
    app.wait()
    history = [entry.text for entry in app.history.search("", 99)]
    script.write_text(json.dumps([app.problems, history, app.state.held]))
    script.rename(script.with_suffix(".json"))
    app.seen.clear()
"""


class Speaker:
    def __init__(self, desktop):
        self._desktop = desktop
        self._numbers = count()
        self.problems = []
        desktop.write("speaker/speaker.py", _SPEAKER.read_text())
        desktop.write("speaker/tests/rig/settings.py", _SPEAKER.with_stem("settings").read_text())
        desktop.write("speaker/server.py", _SERVER)
        self.process = desktop.start(_PYTHON, "speaker/server.py", log="dictation")

    def say(self, text):
        """It keeps the input method until `rest`, however long a busy app needs for the text."""
        self.begin()
        self.finish(text)

    def apply(self, edit):
        """`edit` is Python's text for one. `keys(*names)` makes one that presses them."""
        self.begin()
        self._run(f"app.outputs.then(lambda: apply({edit}))")

    def change_settings(self, **changes):
        self._run(f"app.change_settings(**{changes!r})")

    def ask_consent(self):
        self._run("app.ask_consent()")
        self._desktop.accept_remote_control()

    @contextmanager
    def with_the_window_unnamed(self):
        """As for some seconds after an app starts on a busy machine."""
        self._run(
            "watcher = app.apps._carets._source._focus\n"
            "while not (named := watcher.active_window): time.sleep(0.05)\n"
            "watcher.active_window = None"
        )
        yield
        self._run("watcher.active_window = named")

    def look_for_a_field(self):
        self._run("method.context(); wait_until_given_back()")

    def quit(self):
        self._run("app.apps.close()")
        self.process.kill()

    def rest(self):
        self._run("end(); wait_until_given_back()")

    def begin(self):
        """Speech begins, once a field is connected."""
        self._run("end(); wait_until_given_back(); end = hold(); at = app.begin()")

    def finish(self, text):
        self._run(f"app.send({text!r}, at)")

    def _run(self, script):
        name = f"speaker/{next(self._numbers)}"
        self._desktop.write(name, script)
        path = self._desktop.home / name
        path.rename(path.with_suffix(".py"))
        self._desktop.wait_for(path.with_suffix(".json").exists, script)
        problems, self.history, self.held = json.loads(path.with_suffix(".json").read_text())
        self.problems += problems

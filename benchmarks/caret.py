"""How long it takes to read the caret in four apps, and what the real app types there from speech.

Usage: python -m benchmarks.caret
"""

import os
import time
from contextlib import closing

import numpy as np

from dictation.desktop.caret import CaretReader
from tests.rig.accessibility import AccessibleX11, end_with_children
from tests.rig.app import App
from tests.rig.desktop import wait_for
from tests.rig.sound import SoundServer
from tests.rig.voice import speak_into

_APPS = {"Mousepad": "mousepad", "Qt 6": "qt_editor", "Firefox": "firefox", "Writer": "writer"}
_EARLIER = "This stood here before. " * 100
_SETTLING_S = 8
_EDITS = (
    (["ctrl+End", *["Left"] * len(" slides today.")], "Very important."),
    (["ctrl+End", "Left", *["shift+Left"] * len("today")], "This morning."),
)
_PASSWORD_PAGE = "<input type=password autofocus oninput='document.title = value'>"


def _waits(reader: CaretReader, times: int) -> str:
    waits_ms, answers = [], 0
    for _ in range(times):
        time.sleep(0.02)
        began = time.perf_counter()
        answers += reader.read() is not None
        waits_ms.append(1000 * (time.perf_counter() - began))
    return f"{np.median(waits_ms):.1f} | {max(waits_ms):.1f} | {answers} of {times}"


def _dictated(desktop: AccessibleX11, app: App, sound: SoundServer) -> str:
    """It is read back through the clipboard, and not by what is being measured."""
    for keys, words in _EDITS:
        desktop.keys("key", *keys)
        time.sleep(2)  # an editor is busy while it scrolls
        app.dictate(sound, speak_into(desktop.folder / "said.wav", words))
    desktop.keys("key", "ctrl+a", "ctrl+c")
    time.sleep(1)  # until then, the clipboard has what was there before
    return wait_for(desktop.clipboard_text).removeprefix(_EARLIER).strip()


def _measure(desktop: AccessibleX11, sound: SoundServer, reader: CaretReader) -> None:
    app = App(desktop, sound, polish=True)
    app.launch("--background")
    app.wait_until("idle")
    print("| App | Median, ms | Slowest | Answered | Text |\n|---|---|---|---|---|")
    for title, name in _APPS.items():
        process = getattr(desktop, name)(f"{_EARLIER}We sent the slides today.")
        time.sleep(_SETTLING_S)
        print(f"| {title} | {_waits(reader, 100)} | {_dictated(desktop, app, sound)} |")
        end_with_children(process)
    editor = desktop.editor()
    wait_for(reader.read)
    with editor.frozen():
        print(f"| A stalled app | {_waits(reader, 20)} | |")
    desktop.firefox(html=_PASSWORD_PAGE)
    time.sleep(_SETTLING_S)
    before = app.history()
    app.dictate(sound, speak_into(desktop.folder / "said.wav", "Yellow window."))
    print("Password field:", desktop.focused_title(), "| stored:", app.history()[len(before) :])


def main() -> None:
    with closing(AccessibleX11()) as desktop, closing(SoundServer(desktop.folder)) as sound:
        os.environ.update(desktop.environment)
        with closing(CaretReader()) as reader:
            _measure(desktop, sound, reader)


if __name__ == "__main__":
    main()

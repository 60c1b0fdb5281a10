"""The real app on a private desktop: its launch, memory and use of the processor."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import soundfile

import dictation
from benchmarks import tables
from benchmarks.corpus import clips
from tests.rig.app import App
from tests.rig.desktop import X11, wait_for
from tests.rig.sound import SoundServer

_LAUNCHES = 5
_WATCHED_S = 8
_UNLOAD_S = 12
_BARE_IMPORT = "import PySide6.QtWidgets, onnxruntime"


def measure_window(arguments: Namespace) -> None:
    # As an installed app has it, even if PYTHONDONTWRITEBYTECODE is set here.
    compileall.compile_dir(Path(dictation.__file__).parent, quiet=1)
    tables.heading(
        "The app, with its window open",
        *(
            "",
            "Launch to listening s",
            "Bare import s",
            "Idle, % of a core",
            "Listening to silence",
        ),
        *("Memory MB", "Peak after 30 s of speech", "Unloaded"),
    )
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as folder, closing(X11()) as desktop:
            sound = SoundServer(Path(folder))
            with closing(sound):
                _measure(model, desktop, sound, Path(folder))


def _measure(model: str, desktop: X11, sound: SoundServer, folder: Path) -> None:
    app = App(desktop, sound, model, unload_minutes=_UNLOAD_S / 60)
    launches, imports = [], []
    for _ in range(_LAUNCHES):
        if app.process:
            app.ask("quit")
            app.process.wait()
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", _BARE_IMPORT], check=True, env=os.environ)
        imports.append(time.perf_counter() - started)
        started = time.perf_counter()
        app.launch()
        wait_for(lambda: app.ask("start"))
        app.wait_until("listening")
        launches.append(time.perf_counter() - started)
    process = psutil.Process(app.process.pid)
    wait_for(lambda: process.cpu_percent(1) < 20)  # it listens before the model has loaded
    # A real room is never exactly silent.
    room = np.random.default_rng(0).normal(0, 0.001, 16_000 * (_WATCHED_S + 2))
    soundfile.write(folder / "room.wav", room, 16_000)
    sound.play(folder / "room.wav")
    time.sleep(1)
    listening = process.cpu_percent(_WATCHED_S)
    memory = process.memory_info().rss
    soundfile.write(folder / "speech.wav", clips("long", "parliament")[0].audio[:480_000], 16_000)
    player, peak = sound.play(folder / "speech.wav"), memory
    while player.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.1)
    app.ask("stop")
    app.wait_until("idle")
    time.sleep(1)
    idle = process.cpu_percent(_WATCHED_S)
    time.sleep(_UNLOAD_S - _WATCHED_S + 5)
    megabytes = (f"{each / 1e6:.0f}" for each in (memory, peak, process.memory_info().rss))
    seconds = (f"{median(each):.2f}" for each in (launches, imports))
    tables.row(model, *seconds, idle, listening, *megabytes)

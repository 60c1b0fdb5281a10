"""An hour of speech at real speed into the real window, with a change of model every two minutes.

Rounds alternate between two models, and every second pair is captioned instead of dictated. The
last round repeats the third, which ends at minute six, so that the two can be compared.
"""

import argparse
import os
import tempfile
import time
from bisect import bisect
from collections.abc import Callable
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import soundfile
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import tables
from benchmarks.contestants import machine
from benchmarks.corpus import clips
from benchmarks.hard_audio import without_pauses
from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.models.library import Library
from dictation.storage.settings import Settings, settings_file
from dictation.transcript import SAMPLE_RATE
from dictation.ui.window import MainWindow
from tests.rig.display import private_display
from tests.rig.sound import SoundServer

_MODELS = ("moonshine-tiny", "whisper-base")
_COMPARED_ROUND = 3
_GAP_S = 1.2
_ROOM_NOISE = 0.0005


def write_passage(path: Path, number: int, length_s: float) -> list[float]:
    """Gives the second at which each sentence ends."""
    sentences = [clip for clip in clips("english") if clip.seconds < 9]
    parts, ends = [], [-_GAP_S]
    for clip in cycle(sentences[number % 7 :: 7]):
        if ends[-1] >= length_s - 2 * _GAP_S:
            break
        parts += [without_pauses(clip.audio), np.zeros(round(_GAP_S * SAMPLE_RATE))]
        ends.append(ends[-1] + _GAP_S + len(parts[-2]) / SAMPLE_RATE)
    audio = np.concatenate(parts)
    room = np.random.default_rng(number).normal(0, _ROOM_NOISE, len(audio))
    soundfile.write(path, audio + room, SAMPLE_RATE)
    return ends[1:]


def wait_until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=100)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


class Soak:
    def __init__(self, window: MainWindow, sound: SoundServer) -> None:
        self.utterances = 0
        self._window, self._controller, self._sound = window, window.controller, sound
        self._finals: list[float] = []
        window.bridge.transcript_edit.connect(lambda _edit: self._note())
        window.bridge.caption.connect(lambda each: each.event.type == "final" and self._note())

    def play(self, number: int, passage: Path, ends: list[float]) -> tuple[str, str, list[float]]:
        """Gives the model, the use, and the wait from the end of each sentence to its text."""
        window, model, captions = self._window, _MODELS[number % 2], number % 4 in (1, 2)
        self._controller.choose_model(model)
        wait_until(lambda: window.state.model == model and not window.state.progress)
        self._controller.caption(captions)
        wait_until(lambda: window.state.captioning == captions)
        if not captions:
            self._controller.start()
            wait_until(lambda: window.state.phase is Phase.LISTENING)
        rested_at = time.monotonic() + 1
        wait_until(lambda: time.monotonic() > rested_at)
        self._finals, began = [], time.monotonic()
        player = self._sound.play(passage)
        wait_until(lambda: player.poll() is not None)
        arrivals = [at - began for at in self._finals]
        lags = [arrivals[bisect(arrivals, end)] - end for end in ends if end < arrivals[-1]]
        return model, "captions" if captions else "dictation", lags

    def _note(self) -> None:
        self.utterances += 1
        self._finals.append(time.monotonic())


def run(soak: Soak, folder: Path, rounds: int, round_s: float) -> None:
    numbers = [*range(1, rounds + 1), _COMPARED_ROUND]
    paths = {number % 7: folder / f"passage-{number % 7}.wav" for number in numbers}
    ends = {passage: write_passage(path, passage, round_s) for passage, path in paths.items()}
    tables.heading(
        machine(),
        *("Minute", "Model", "Use", "Utterances", "Wait for text, median ms", "Longest"),
        *("Memory MB", "Threads", "Descriptors", "Mappings"),
    )
    process, began = psutil.Process(), time.monotonic()
    for number in numbers:
        model, use, lags = soak.play(number, paths[number % 7], ends[number % 7])
        tables.row(
            *(f"{(time.monotonic() - began) / 60:.0f}", model, use, soak.utterances),
            *(f"{1000 * wait:.0f}" for wait in (median(lags), max(lags))),
            f"{process.memory_info().rss / 1e6:.0f}",
            *(process.num_threads(), process.num_fds(), len(process.memory_maps(grouped=False))),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=118, help="of speech in each round")
    arguments = parser.parse_args()
    with (
        private_display() as display,
        tempfile.TemporaryDirectory() as folder,
        closing(SoundServer(Path(folder))) as sound,
    ):
        os.environ.update(sound.environment, DISPLAY=display, XDG_DATA_HOME=folder)
        os.environ.update(QT_QPA_PLATFORM="xcb", DBUS_SYSTEM_BUS_ADDRESS="unix:path=/nonexistent")
        qt = QApplication(["dictation"])
        settings_file(Path(folder)).save(Settings(model=_MODELS[0], language="en"))
        with closing(Controller(Path(folder), Library())) as controller:
            controller.launch()
            window = MainWindow(controller)
            window.show()
            run(Soak(window, sound), Path(folder), arguments.rounds, arguments.seconds)
        qt.shutdown()


if __name__ == "__main__":
    main()

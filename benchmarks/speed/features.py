"""Every other feature, on a small and a large input, by the command line, the API and the window.

Times are of the processor, so they hold on a busy machine too. For the window they are of its own
thread, and otherwise of all threads.
"""

import os
import random
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from PySide6.QtWidgets import QApplication, QDialog

from benchmarks import tables
from benchmarks.corpus import clips, word_list
from dictation import Hotword, Transcriber
from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.models.library import Library
from dictation.transcript import SAMPLE_RATE
from dictation.ui.window import MainWindow
from tests.rig.display import private_display
from tests.rig.settings import save_settings

Work = Callable[[], object]
_IDLE_SHARE, _WATCHED_S = 0.1, 0.1


def measure_features(arguments: Namespace) -> None:
    model = arguments.models[0]
    tables.heading(f"With {model}, in ms of the processor", "Feature", "Small", "Large")
    with TemporaryDirectory() as folder:
        for measure in (_command_line, _api, _window):
            measure(model, Path(folder))


def _terms(count: int) -> list[str]:
    chance, words = random.Random(0), word_list("distractors.txt")
    return [" ".join(chance.sample(words, 1 + (at >= 10_000))) for at in range(count)]


def _cost_ms(work: Work) -> str:
    began = sum(os.times()[2:4]) + time.process_time()
    work()
    return f"{1000 * (sum(os.times()[2:4]) + time.process_time() - began):,.0f}"


def _row(title: str, small: Work, large: Work | None = None) -> None:
    tables.row(title, _cost_ms(small), _cost_ms(large) if large else "")


def _command_line(model: str, folder: Path) -> None:
    def run(*arguments: object, text: str = "") -> Work:
        command = [sys.executable, "-m", "dictation", *map(str, arguments)]
        return partial(
            subprocess.run, command, input=text.encode(), check=True, stdout=subprocess.DEVNULL
        )

    sentences = [clip.text for clip in clips("modern")]
    few, many = sentences[0], "\n".join((sentences * 20)[:1000])
    lists = [folder / f"{count}.txt" for count in (10, 100_000)]
    for path in lists:
        path.write_text("\n".join(_terms(int(path.stem))))
    sounds = [folder / f"{name}.wav" for name in ("sentence", "talk")]
    soundfile.write(sounds[0], clips("modern")[0].audio, SAMPLE_RATE)
    soundfile.write(sounds[1], clips("long", "moby")[0].audio, SAMPLE_RATE)
    transcribe = partial(run, "transcribe", "--model", model, "--language", "en")
    _row("`--help`; `models list`", run("--help"), run("models", "list"))
    for options in ([], ["--field"]):
        runs = (run("polish", "--language", "en", *options, text=text) for text in (few, many))
        _row(f"`{' '.join(['polish', *options])}`: 1 line; 1,000", *runs)
    _row("`hotwords show`: 10 terms; 100,000", *(run("hotwords", "show", each) for each in lists))
    _row("`transcribe`: a sentence; `moby`", *map(transcribe, sounds))
    everything = ("--speakers", "auto", "--polish", "--format", "srt")
    _row("With speakers, polished, as SRT", *(transcribe(each, *everything) for each in sounds))
    _row(
        "A sentence with 10 terms; 100,000",
        *(transcribe(sounds[0], "--hotwords", e) for e in lists),
    )


def _api(model: str, _folder: Path) -> None:
    made: list[Transcriber] = []
    _row("`Transcriber()`", lambda: made.append(Transcriber(model, language="en")))
    ours, first, second, third = made[0], *(clip.audio for clip in clips("modern")[:3])
    ours.transcribe(first)
    long_list = _terms(100_000)
    _row(
        "`set_hotwords`: 10; 100,000",
        *(partial(ours.set_hotwords, long_list[:n]) for n in (10, None)),
    )
    ours.transcribe(second)
    before = _cost_ms(partial(ours.transcribe, third))
    ours.set_hotwords([*long_list, "Siobhan"])
    tables.row(
        "A sentence before one more term; after", before, _cost_ms(partial(ours.transcribe, third))
    )
    silences = (np.zeros(seconds * SAMPLE_RATE, np.float32) for seconds in (1, 600))
    _row("Silence: 1 s; 10 minutes", *(partial(ours.transcribe, each) for each in silences))


def _window(model: str, folder: Path) -> None:
    with private_display("1280x800") as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        application = QApplication(["dictation"])
        small, large = (
            _window_costs(model, folder / f"{terms} terms", terms, entries)
            for terms, entries in ((10, 10), (100_000, 10_000))
        )
        for title, cost in small.items():
            tables.row(title, cost, large[title])
        application.shutdown()


def _window_costs(model: str, folder: Path, terms: int, entries: int) -> dict[str, str]:
    def stall_ms(work: Work) -> str:
        began = time.thread_time()
        work()
        while True:
            busy_s = time.process_time()
            time.sleep(_WATCHED_S)
            QApplication.processEvents()
            if time.process_time() - busy_s < _IDLE_SHARE * _WATCHED_S:
                break
        for dialog in window.findChildren(QDialog):
            dialog.close()
        return f"{1000 * (time.thread_time() - began):,.0f}"

    save_settings(folder, model=model, language="en", guide=False)
    with closing(Controller(folder, Library())) as controller:
        sentences = [clip.text for clip in clips("modern")]
        for at in range(entries):
            controller.history.add(sentences[at % len(sentences)], "Mail")
        controller.launch()
        window = MainWindow(controller)
        window.show()
        while window.state.phase is not Phase.READY:
            stall_ms(QApplication.processEvents)
        book, hotwords = controller.hotwords, list(map(Hotword, _terms(terms)))
        work = {
            "Window: add 10 terms; 100,000": partial(book.add, hotwords),
            "Add one more": partial(book.add, [Hotword("Siobhan")]),
            "Search them": partial(window.panel.search.setText, "an"),
            "Undo": book.undo,
            "Open a history of 10; of 10,000": window.open_history,
            "Open the settings": window.open_settings,
            "Open the models": window.open_models,
            "Open the manual": window.open_manual,
            "Show what can be said": window.spoken_commands.show_sheet,
        }
        costs = {title: stall_ms(each) for title, each in work.items()}
        window.hide()
        return costs

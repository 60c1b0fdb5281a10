"""What the editor's work costs the window, painting included, at 10,000 words an hour.

Usage: python -m benchmarks.editor [HOURS]
"""

import os
import random
import sys
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import soundfile
from PySide6.QtWidgets import QApplication

from dictation.audio.playback import Sound
from dictation.storage.recordings import recording_file
from dictation.text.everyday import word_ranks
from dictation.transcript import SAMPLE_RATE
from dictation.ui.recordings.find import FindBar
from dictation.ui.recordings.text import RecordingText
from tests.rig.display import private_display
from tests.rig.recordings import recording_of

_SENTENCES, _WORDS_EACH, _HOUR_S = 500, 20, 3600
_DOUBTFUL_SHARE = 0.05


def _sentences(chance: random.Random, count: int) -> list[str]:
    vocabulary = list(word_ranks("en"))[:3000]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def sentence() -> str:
        words = chance.choices(vocabulary, cum_weights=weights, k=_WORDS_EACH)
        return " ".join("~" * (chance.random() < _DOUBTFUL_SHARE) + word for word in words) + "."

    return [sentence() for _ in range(count)]


def _report(name: str, work: Callable[[], object], times: int = 1) -> None:
    costs = []
    for _ in range(times):
        began = time.thread_time()
        work()
        QApplication.processEvents()
        costs.append(1000 * (time.thread_time() - began))
    print(f"| {name} | {median(costs):.0f} | {max(costs):.0f} |")


def _measure(hours: int, folder: Path) -> None:
    chance, stored = random.Random(0), recording_file(folder / "talk.json")
    sentences = enumerate(_sentences(chance, hours * _SENTENCES))
    stored.save(recording_of(*((n * _HOUR_S / _SENTENCES, s) for n, s in sentences), pace=0.33))
    with soundfile.SoundFile(folder / "talk.flac", "w", SAMPLE_RATE, 1) as file:
        for _ in range(60 * hours):
            file.write(np.zeros(60 * SAMPLE_RATE, np.int16))
    sound, views = Sound(folder / "talk.flac", None), []

    def open_view() -> None:
        views.append(RecordingText(stored.load()))
        views[0].resize(660, 480)
        views[0].show()

    print("| Work | Median, ms | Slowest |\n|---|---|---|")
    _report("Open", open_view)
    view = views[0]
    bar, finder = view.verticalScrollBar(), FindBar(view)
    finder.wanted.setText("the")
    finder.replacement.setText("one more")
    changed = view.toPlainText().replace(" the ", " a big ").replace("\n", "\n\n")
    _report("Seek", lambda: view.light(chance.uniform(0, hours * _HOUR_S), scroll=True), 100)
    _report("Scroll", lambda: bar.setValue(chance.randrange(bar.maximum())), 100)
    _report("Next doubtful word", lambda: view.select_doubtful(backward=False), 100)
    _report("Type a letter", lambda: view.insertPlainText("a"), 50)
    _report("Start a paragraph", lambda: view.insertPlainText("\n"), 10)
    _report("Name the speaker", lambda: view.rename_speaker("Ann"))
    _report("Replace every “the”", finder.replace_all)
    for name, text in (
        ("a changed copy", changed),
        ("that, as one line", changed.replace("\n", " ")),
    ):
        view.selectAll()
        _report(f"Paste {name} over it all", lambda text=text: view.insertPlainText(text))
    _report("Subtitles of that", lambda: view.recording.exported("srt"))
    _report("Undo the paste", view.undo)
    while not sound.is_whole:
        time.sleep(0.1)
    print(f"\nMemory, with the sound: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
    sound.close()
    view.close()


def main() -> None:
    with private_display("1024x768") as display, TemporaryDirectory() as folder:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        application = QApplication(["dictation"])
        _measure(int(sys.argv[1]) if sys.argv[1:] else 1, Path(folder))
        application.shutdown()


if __name__ == "__main__":
    main()

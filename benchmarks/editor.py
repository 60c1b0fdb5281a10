"""What the editor's work costs the window, painting included, on an hour of 10,000 words.

Usage: python -m benchmarks.editor
"""

import os
import random
import time
from collections.abc import Callable
from statistics import median

from PySide6.QtWidgets import QApplication

from dictation.text.everyday import word_ranks
from dictation.ui.recordings.find import FindBar
from dictation.ui.recordings.text import RecordingText
from tests.rig.display import private_display
from tests.rig.recordings import recording_of

_SENTENCES, _WORDS_EACH, _HOUR_S = 500, 20, 3600
_DOUBTFUL_SHARE = 0.05


def _sentence(chance: random.Random, vocabulary: list[str]) -> str:
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    words = chance.choices(vocabulary, weights, k=_WORDS_EACH)
    return " ".join("~" * (chance.random() < _DOUBTFUL_SHARE) + word for word in words) + "."


def _report(name: str, work: Callable[[], object], times: int) -> None:
    costs = []
    for _ in range(times):
        began = time.thread_time()
        work()
        QApplication.processEvents()
        costs.append(1000 * (time.thread_time() - began))
    print(f"| {name} | {median(costs):.0f} | {max(costs):.0f} |")


def _measure() -> None:
    chance, vocabulary = random.Random(0), list(word_ranks("en"))[:3000]
    each_s = _HOUR_S / _SENTENCES
    said = [(number * each_s, _sentence(chance, vocabulary)) for number in range(_SENTENCES)]
    recording = recording_of(*said, pace=0.33)
    views = []

    def open_view() -> None:
        views.append(RecordingText(recording))
        views[0].resize(660, 480)
        views[0].show()

    print("| Work | Median, ms | Slowest |\n|---|---|---|")
    _report("Open", open_view, 1)
    view = views[0]
    bar, finder = view.verticalScrollBar(), FindBar(view)
    finder.wanted.setText("the")
    finder.replacement.setText("one more")
    _report("Seek", lambda: view.light(chance.uniform(0, _HOUR_S), scroll=True), 100)
    _report("Scroll", lambda: bar.setValue(chance.randrange(bar.maximum())), 100)
    _report("Next doubtful word", lambda: view.select_doubtful(backward=False), 100)
    _report("Type a letter", lambda: view.insertPlainText("a"), 50)
    _report("Start a paragraph", lambda: view.insertPlainText("\n"), 10)
    _report("Replace every “the”", finder.replace_all, 1)
    view.selectAll()
    view.insertPlainText("Oops")
    _report("Undo typing over all of it", view.undo, 1)
    view.close()


def main() -> None:
    with private_display("1024x768") as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        application = QApplication(["dictation"])
        _measure()
        application.shutdown()


if __name__ == "__main__":
    main()

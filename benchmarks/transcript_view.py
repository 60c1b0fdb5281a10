"""What a partial and a final cost the window, painting included, as the transcript grows.

Usage: python -m benchmarks.transcript_view
"""

import os
import time
from collections.abc import Callable
from statistics import median

from PySide6.QtWidgets import QApplication

from dictation import Event, Word
from dictation.ui.transcript_view import TranscriptView
from tests.rig.display import private_display

_SENTENCE = "Please ask Saoirse whether the figures for the third quarter can go out before noon."
_WORDS = tuple(
    Word(text=text, start=0, end=0, confidence=1, hotword=text if text == "Saoirse" else None)
    for text in _SENTENCE.split()
)


def _costs_ms(work: Callable[[int], None], times: int) -> list[float]:
    costs = []
    for step in range(times):
        began = time.thread_time()
        work(step)
        QApplication.processEvents()
        costs.append(1000 * (time.thread_time() - began))
    return costs


def _measure(sentences: int) -> tuple[list[float], list[float]]:
    view = TranscriptView()
    view.resize(600, 400)
    view.show()
    view.append_final(" ".join([_SENTENCE] * sentences), _WORDS * sentences)
    _costs_ms(lambda _: time.sleep(0.02), 20)

    def partial(step: int) -> None:
        words = _WORDS[: 1 + step % len(_WORDS)]
        text = " ".join(word.text for word in words)
        view.show_partial(Event(type="partial", text=text, words=words, settled=len(words) // 2))

    costs = _costs_ms(partial, 60), _costs_ms(lambda _: view.append_final(_SENTENCE, _WORDS), 3)
    view.close()
    return costs


def main() -> None:
    with private_display("1024x768") as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        application = QApplication(["dictation"])
        print("| Words in one paragraph | Partial, ms | Slowest | Final |\n|---|---|---|---|")
        for sentences in (1, 100, 1000):
            partials, finals = _measure(sentences)
            costs = (f"{ms:.1f}" for ms in (median(partials), max(partials), median(finals)))
            print(f"| {sentences * len(_WORDS):,} | {' | '.join(costs)} |")
        application.shutdown()


if __name__ == "__main__":
    main()

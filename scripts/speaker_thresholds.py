"""Fits the thresholds in dictation/speakers, one at a time, from those that are there now.

Usage: python -m scripts.speaker_thresholds files|live|names FOLDER, which is pyannote-audio's
tests/data. `scripts/benchmark speakers` measures the result on other readers.
"""

import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TypeVar

from benchmarks.speakers.scoring import as_captions, as_files, recognition
from benchmarks.speakers.talks import FITTED_ON, made_up, meetings, monologues
from dictation.speakers.clustering import FITTED, RecordingThresholds, Thresholds
from dictation.speakers.tracker import LIVE, LiveThresholds

T = TypeVar("T", bound=Thresholds)

_LEAST_GAIN = 0.1


def fit(best: T, figures: Callable[[T], list[float]], weights: list[float]) -> None:
    def merit(thresholds: T) -> float:
        return sum(a * b for a, b in zip(figures(thresholds), weights, strict=True))

    most = merit(best)
    for step in (1.5, 1.2, 1.2, 1.07, 1.07):
        for field in fields(best):
            for factor in (step, 1 / step):
                tried = replace(best, **{field.name: round(getattr(best, field.name) * factor, 3)})
                if (gained := merit(tried)) > most + _LEAST_GAIN:
                    best, most = tried, gained
                    break
        print(best, *(f"{figure:.1f}" for figure in figures(best)), flush=True)


def for_files(folder: Path) -> None:
    clean, hard = list(made_up(FITTED_ON, 40)), list(made_up(FITTED_ON, 20, hard=True))
    hard += [talk.until(30) for talk in hard for _ in range(2)]  # short talks matter as much
    real, alone = list(meetings(folder)), [*monologues(FITTED_ON), *monologues("modern")]

    def figures(t: RecordingThresholds) -> list[float]:
        a, b, c, d = (as_files(talks, t) for talks in (clean, hard, real, alone))
        return [a.words_share, a.count_share, b.words_share, c.words_share, d.count_share]

    print("Words and number right; words in a room; words in meetings; lone speakers kept whole")
    fit(FITTED, figures, [1, 0.25, 0.7, 0.2, 0.5])


def for_live(folder: Path) -> None:
    clean, real = list(made_up(FITTED_ON, 5)), list(meetings(folder))

    def figures(t: LiveThresholds) -> list[float]:
        a, b = as_captions(clean, t), as_captions(real, t)
        false = (a.false_changes + b.false_changes) / (a.minutes + b.minutes)
        return [a.shown_within(1.5), false, a.words_share, b.words_share]

    print("Changes shown within 1.5 s; false ones a minute; words right; words in meetings")
    fit(LIVE, figures, [0.5, -8, 1, 0.5])


def for_names(_: Path) -> None:
    print("Distance; then for two sets of readers, the known and the strangers who are named")
    for near in (0.1, 0.15, 0.2, 0.25, 0.3, 0.35):
        shares = (*recognition(FITTED_ON, near), *recognition("modern", near))
        print(near, *(f"{share:.1f}" for share in shares))


if __name__ == "__main__":
    {"files": for_files, "live": for_live, "names": for_names}[sys.argv[1]](Path(sys.argv[2]))

"""Who said what, with Parakeet, on readers that no threshold was fitted on.

Usage: scripts/benchmark speakers [PART...] [--meetings FOLDER]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import tables
from benchmarks.speakers.scoring import Score, as_captions, as_files, recognition
from benchmarks.speakers.talks import HELD_OUT, Talk, made_up, meetings, monologues, parakeet
from dictation.pipeline.recording import transcribe_blocks
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.transcript import SAMPLE_RATE, Floats, Segment


def _files(folder: Path | None) -> None:
    def row(name: str, score: Score) -> None:
        tables.row(name, score.talks, f"{score.words_share:.1f}%", f"{score.count_share:.0f}%")

    tables.heading("Recordings", "Talks", "Count", "Words right", "Number of speakers right")
    talks = list(made_up(HELD_OUT, 40))
    row("2 to 6 readers, no gap", as_files(talks))
    row("The same, with their number given", as_files(talks, given=True))
    row("Breaking in, in one noisy room", as_files(made_up(HELD_OUT, 10, hard=True)))
    row("One reader", as_files(monologues(HELD_OUT)))
    if folder:
        row("Real meetings, where one person speaks", as_files(meetings(folder)))


def _live(folder: Path | None) -> None:
    columns = ("Changes", "Median wait", "Within 1.5 s", "Within 3 s", "False, a minute")
    tables.heading("Captions", "Talks", *columns, "Words right")
    score = as_captions(made_up(HELD_OUT, 6))
    tables.row(
        "2 to 6 readers, no gap",
        len(score.waits_s),
        f"{sorted(score.waits_s)[len(score.waits_s) // 2]:.2f} s",
        *(f"{score.shown_within(seconds):.0f}%" for seconds in (1.5, 3)),
        f"{score.false_changes / score.minutes:.2f}",
        f"{score.words_share:.1f}%",
    )


def _names(folder: Path | None) -> None:
    tables.heading("With 8 voices remembered", "They are named", "A stranger is named")
    tables.row(*(f"{share:.1f}%" for share in recognition(HELD_OUT)))


def _time(folder: Path | None) -> None:
    """In turns, so that a change of load falls on both."""
    spent = {None: [0.0, 0.0], "auto": [0.0, 0.0]}
    for talk in made_up(HELD_OUT, 4):
        transcribe_blocks([talk.audio[:SAMPLE_RATE]], parakeet(), "silero", speakers=Speakers())
        for asked in (None, "auto", "auto", None):
            wall, cpu = time.perf_counter(), time.process_time()
            transcribe_blocks([talk.audio], parakeet(), "silero", speakers=asked and Speakers())
            spent[asked][0] += time.perf_counter() - wall
            spent[asked][1] += time.process_time() - cpu
    tables.heading("Time added to a file", "By the clock", "CPU")
    tables.row(*(f"{a / b - 1:.1%}" for a, b in zip(spent["auto"], spent[None], strict=True)))


def _growth(folder: Path | None) -> None:
    """The speakers' part alone, on one talk of six readers that is said again and again."""
    *_, talk = made_up(HELD_OUT, 5)
    length_s = len(talk.audio) / SAMPLE_RATE
    tables.heading("Growth", "Minutes", "CPU, s an hour", "Memory, MB an hour", "Speakers")
    for minutes in (20, 200):
        times = round(60 * minutes / length_s)
        said = [_later(each, n * length_s) for n in range(times) for each in talk.segments()]

        def find(said: list[Segment] = said, times: int = times) -> set[str]:
            diarizer = Diarizer()
            diarizer.add_all(said, _blocks(talk, times))
            return {word.speaker for each in diarizer.labelled(Speakers()) for word in each.words}

        began = time.process_time()
        found = find()
        cpu_s, hours = time.process_time() - began, times * length_s / 3600
        tracemalloc.start()
        find()
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        tables.row(minutes, f"{cpu_s / hours:.1f}", f"{megabytes / hours:.0f}", len(found))


def _later(segment: Segment, by_s: float) -> Segment:
    words = (replace(word, start=word.start + by_s, end=word.end + by_s) for word in segment.words)
    return replace(segment, words=tuple(words))


def _blocks(talk: Talk, times: int) -> Iterator[Floats]:
    for _ in range(times):
        for start in range(0, len(talk.audio), SAMPLE_RATE):
            yield talk.audio[start : start + SAMPLE_RATE].copy()


_PARTS: dict[str, Callable[[Path | None], None]] = {
    part.__name__[1:]: part for part in (_files, _live, _names, _time, _growth)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(_PARTS))
    parser.add_argument("--meetings", type=Path, help="pyannote-audio's tests/data")
    arguments = parser.parse_args()
    for name in arguments.parts or _PARTS:
        _PARTS[name](arguments.meetings)


if __name__ == "__main__":
    main()

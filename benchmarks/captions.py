"""How soon captions show and settle, and how many of their words change, at real speed."""

import argparse
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from benchmarks import tables
from benchmarks.alignment import SpokenWord, align
from benchmarks.contestants import options_for
from benchmarks.corpus import Clip, clips
from benchmarks.speed.playback import Playback, play
from benchmarks.speed.showing import bare_words, count_changes, first_showings
from dictation import Event
from dictation.app.captions.steadying import Steadier
from dictation.pipeline.events import with_words
from dictation.transcript import SAMPLE_RATE, Floats

SETS = {"long": ("long", ""), "meeting": ("spontaneous", "meeting-")}


@dataclass
class Tally:
    waits_s: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, playback: Playback, spoken: list[SpokenWord]) -> None:
        self.waits_s += [at - word.end for word, at in first_showings(playback, spoken).items()]
        self.counts += count_changes(playback)
        self.counts["stayed"] += len(bare_words(playback.text))

    @property
    def changed(self) -> str:
        """Of all the words that ever showed, those that were replaced or taken back."""
        changed = self.counts["unsettled changed"] + self.counts["settled changed"]
        shown = changed + self.counts["stayed"]
        return f"{changed} of {shown}, {changed / shown:.1%}"


def views_of(playback: Playback) -> dict[str, Playback]:
    def through(change: Callable[[Event], Event]) -> Playback:
        return Playback([(at, change(event)) for at, event in playback.events])

    return {
        "Every guess": playback,
        "The strip": through(Steadier().steady),
        "Settled only": through(lambda event: with_words(event, event.words[: event.settled])),
    }


def spoken_words(clip: Clip) -> list[SpokenWord]:
    words = re.findall(r"[a-z]+(?:'[a-z]+)*", clip.text.lower().replace("’", "'"))
    return align(clip.audio, " ".join(words))


def excerpt(clip: Clip, start_s: float, end_s: float) -> tuple[Floats, list[SpokenWord]]:
    """The sound and its words. A clip that ends before `start_s` is taken whole."""
    if clip.seconds <= start_s:
        start_s, end_s = 0, clip.seconds
    spoken = [
        SpokenWord(word.text, word.start - start_s, word.end - start_s)
        for word in spoken_words(clip)
        if start_s <= word.start and word.end <= end_s
    ]
    return clip.audio[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)], spoken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["whisper-base", "parakeet-v3"])
    parser.add_argument("--only", default="", help="part of the name of the clips to play")
    parser.add_argument("--between", nargs=2, type=float, default=(0, 3600), metavar="SECONDS")
    arguments = parser.parse_args()
    sets = {
        name: [excerpt(clip, *arguments.between) for clip in chosen]
        for name, place in SETS.items()
        if (chosen := [clip for clip in clips(*place) if arguments.only in clip.path.name])
    }
    tables.heading(
        "The end of a word to its first showing, and the words that change afterwards",
        *("Model", "Clips", "View", "Median ms", "95% ms", "Changed"),
    )
    for model in arguments.models:
        options = options_for(model, wants_times=True)
        for name, aligned in sets.items():
            tallies: dict[str, Tally] = {}
            for audio, spoken in aligned:
                # The second of silence lets a pause end the last phrase, as in a real talk.
                playback = play(np.pad(audio, (0, SAMPLE_RATE)), options)
                for view, seen in views_of(playback).items():
                    tallies.setdefault(view, Tally()).add(seen, spoken)
            for view, tally in tallies.items():
                tables.row(model, name, view, *tables.milliseconds(tally.waits_s), tally.changed)


if __name__ == "__main__":
    main()

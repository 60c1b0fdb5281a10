"""How often a cut for length shows in the text, against the same stretch read whole.

Any two readings of the same speech differ now and then, so places with no cut are counted too.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count, islice, pairwise

import numpy as np

from benchmarks import tables
from benchmarks.accuracy import live_finals
from benchmarks.contestants import machine, options_for
from benchmarks.corpus import clips
from benchmarks.hard_audio import without_pauses
from dictation import Segment, Word
from dictation.pipeline.options import Options
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import SAMPLE_RATE, Floats

_PASSAGE_S = 150
_AROUND_S = 6.0
_ALIGNED_WORDS = 8


def passages(folders: Sequence[str]) -> Iterator[Floats]:
    """Without end. Each round starts a little later, and so is cut in other places."""
    parts = [without_pauses(clip.audio) for folder in folders for clip in clips(folder)]
    speech = np.concatenate([0.05 * part / part.std() for part in parts])
    for start in count(step=_PASSAGE_S * SAMPLE_RATE):
        yield speech.take(range(start, start + _PASSAGE_S * SAMPLE_RATE), mode="wrap")


def differs(before: Sequence[Word], after: Sequence[Word], whole: str) -> bool:
    """In the word on each side, a stop between them, or the second one's capital."""
    left = [word.text for word in before[-_ALIGNED_WORDS:]]
    ours, theirs = left + [word.text for word in after[:_ALIGNED_WORDS]], whole.split()
    keys = ([re.sub(r"\W", "", word.lower()) for word in words] for words in (ours, theirs))
    for first, other, size in SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks():
        if first < len(left) < first + size:
            place = other + len(left) - first
            return _seam(*ours[len(left) - 1 :][:2]) != _seam(*theirs[place - 1 :][:2])
    return True


def _seam(last: str, first: str) -> tuple[bool, bool]:
    return bool(re.search(r"[.?!]\W*$", last)), first[0].isupper()


def trials(options: Options, folders: Sequence[str], live: bool) -> Iterator[tuple[bool, bool]]:
    """For each cut: whether it differs, and whether the middle of the segment before it does."""

    def read(audio: Floats) -> Sequence[Segment]:
        return transcribe_blocks([audio], options, "silero").segments

    def compare(audio: Floats, before: Sequence[Word], after: Sequence[Word]) -> bool:
        start = max(0, round((after[0].start - _AROUND_S) * SAMPLE_RATE))
        stretch = audio[start : start + round(2 * _AROUND_S * SAMPLE_RATE)]
        whole = " ".join(segment.text for segment in read(stretch))
        if is_other := differs(before, after, whole):
            sides = (" ".join(word.text for word in side) for side in (before[-4:], after[:4]))
            print("    {} | {}  <>  ".format(*sides) + whole, file=sys.stderr)
        return is_other

    for audio in passages(folders):
        for first, second in pairwise(live_finals(audio, options) if live else read(audio)):
            middle = len(first.words) // 2
            if middle and second.start - first.end < 0.5:
                cut = compare(audio, first.words, second.words)
                yield cut, compare(audio, first.words[:middle], first.words[middle:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folders", nargs="+", default=["english-extra", "long"])
    parser.add_argument("--cuts", type=int, default=300)
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    parser.add_argument("--live", action="store_true")
    arguments = parser.parse_args()
    tables.heading(machine(), "Model", "Cuts", "Differ at the cut", "Differ where there is no cut")
    for model in arguments.models:
        found = trials(options_for(model, wants_times=True), arguments.folders, arguments.live)
        shares = np.mean(list(islice(found, arguments.cuts)), axis=0)
        tables.row(model, arguments.cuts, *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()

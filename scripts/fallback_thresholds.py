"""Measures how often a recording goes to the right model when none is named.

The corpus is that of language_errors.py. The thresholds in dictation/pipeline/fallback.py were
read off rows 31 to 38 of each language, with --rows 31 38 --scores, so by default later ones are
used. Each clip is a recording of its own, which is the hardest case.
"""

import argparse
import math
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
from language_errors import HELD_OUT_ROWS, sentences

from dictation import Transcriber
from dictation.audio.files import read_file
from dictation.models.catalogue import BEST_MODEL, DEFAULT_MODEL, find_entry
from dictation.models.library import Library
from dictation.models.progress import Watcher

KNOWN = find_entry(BEST_MODEL).languages


def print_scores(clips: list[tuple[str, Path]]) -> None:
    """Parakeet's mean confidence, and Whisper's probability of all Parakeet's languages."""
    parakeet, whisper = Transcriber(BEST_MODEL), Library().load(DEFAULT_MODEL, Watcher())
    for language, clip in clips:
        audio = np.concatenate(list(read_file(clip)))
        words = [word for each in parakeet.transcribe(audio).segments for word in each.words]
        log_probs = whisper.encode(audio).language_log_probs()
        known = sum(math.exp(log_probs[code]) for code in KNOWN)
        confidence = fmean([word.confidence for word in words] or [0])
        print(language, language in KNOWN, f"{confidence:.2f} {known:.2f}", sep="\t", flush=True)


def print_outcomes(clips: list[tuple[str, Path]]) -> None:
    transcriber, counts = Transcriber(), Counter[tuple[bool, bool]]()
    for language, clip in clips:
        heard = transcriber.transcribe(clip).language
        to_whisper = heard not in (*KNOWN, None)
        counts[language in KNOWN, to_whisper] += 1
        if to_whisper == (language in KNOWN):
            print(f"{clip.name} was taken for {heard}", flush=True)
    for is_known, kind in ((True, "In Parakeet's languages"), (False, "In others")):
        total = counts[is_known, True] + counts[is_known, False]
        print(f"{kind}: {counts[is_known, True]} of {total} went to Whisper")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", nargs=2, type=int, default=(39, 46), metavar=("FIRST", "LAST"))
    parser.add_argument("--scores", action="store_true", help="print what the thresholds apply to")
    arguments = parser.parse_args()
    first, last = (row - HELD_OUT_ROWS for row in arguments.rows)
    clips = [
        (folder.name.split("-")[0], clip)
        for folder in sorted(arguments.corpus.glob("*/"))
        for clip in list(sentences(folder))[first - 1 : last]
    ]
    (print_scores if arguments.scores else print_outcomes)(clips)


if __name__ == "__main__":
    main()

"""Word times against a forced alignment, and cue times over an hour."""

import argparse
import itertools
import random
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks import tables
from benchmarks.alignment import SpokenWord, align
from benchmarks.corpus import Clip, clips
from dictation import Transcriber, Transcript
from dictation.text.commands import key
from dictation.text.subtitles import LINE_WIDTH, LONGEST_S, cues_of
from dictation.transcript import SAMPLE_RATE

RATE = 44_100
TOLERANCE_S = 0.3
CLOSE_S = 0.15


def write_talk(path: Path, minutes: float, sentences: list[Clip]) -> list[SpokenWord]:
    """Sentences at known times, 1 to 30 s apart."""
    chance, spoken = random.Random(0), []
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for clip in chance.sample(sentences, len(sentences)):
            file.write(np.zeros(round(RATE * chance.uniform(1, 30)), np.float32))
            at = file.frames / RATE
            spoken += [
                SpokenWord(w.text, at + w.start, at + w.end) for w in align(clip.audio, clip.text)
            ]
            file.write(soxr.resample(clip.audio, SAMPLE_RATE, RATE))
            if at > 60 * minutes:
                break
    return spoken


def start_errors(transcript: Transcript, spoken: list[SpokenWord]) -> dict[float, float]:
    """For each word that was recognised: when we say it starts, and how far off that is."""
    words = [word for segment in transcript.segments for word in segment.words]
    matcher = SequenceMatcher(
        None, [key(w.text) for w in words], [key(w.text) for w in spoken], False
    )
    pairs = ((a + i, b + i) for a, b, size in matcher.get_matching_blocks() for i in range(size))
    return {words[a].start: abs(words[a].start - spoken[b].start) for a, b in pairs}


def _summary(errors: list[float]) -> str:
    return f"{1000 * np.median(errors):.0f} ms, {np.mean(np.array(errors) <= TOLERANCE_S):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--folder", default="english")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "talk.wav")
        spoken = write_talk(path, arguments.minutes, clips(arguments.folder))
        title = f"Starts over {spoken[-1].end / 60:.0f} minutes: median error, share within 0.3 s"
        tables.heading(
            title,
            "",
            "Words",
            f"Words within {CLOSE_S} s",
            "Cues",
            "First tenth",
            "Last tenth",
            "Cues out of bounds",
        )
        for model in arguments.models:
            transcript = Transcriber(model, language="en").transcribe(path)
            errors, cues = start_errors(transcript, spoken), cues_of(transcript.segments)
            of_cues = [errors[cue.start] for cue in cues if cue.start in errors]
            tenth = len(of_cues) // 10
            faulty = sum(
                cue.end - cue.start > LONGEST_S + 1e-6
                or len(cue.lines) > 2
                or max(map(len, cue.lines)) > LINE_WIDTH
                or cue.end > following.start
                for cue, following in itertools.pairwise(cues)
            )
            of_words = list(errors.values())
            close = f"{np.mean(np.array(of_words) <= CLOSE_S):.1%}"
            groups = (of_cues, of_cues[:tenth], of_cues[-tenth:])
            tables.row(
                model, _summary(of_words), close, *map(_summary, groups), f"{faulty} of {len(cues)}"
            )


if __name__ == "__main__":
    main()

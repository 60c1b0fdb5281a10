"""Whether silence before and after speech makes a model pass over it, live and as files."""

import argparse
from collections.abc import Sequence
from itertools import cycle

import numpy as np

from benchmarks import tables
from benchmarks.accuracy import live_finals
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, word_error_rate
from dictation.audio.detectors import Silero
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import SAMPLE_RATE, Floats, Segment

SILENCES_S = (0, 0.1, 0.25, 0.5, 1, 2)
# Speech counts as passed over from this length on, if it is further than the margin from any word.
LEAST_S, MARGIN_S = 0.5, 0.25
LONGEST_WORD_S = 1.0


def with_silence(audio: Floats, before_s: float, after_s: float) -> Floats:
    return np.pad(audio, (round(before_s * SAMPLE_RATE), round(after_s * SAMPLE_RATE)))


def wordless_s(audio: Floats, segments: Sequence[Segment]) -> float:
    """The seconds of clear voice, by a detector of its own, that no word accounts for."""
    size, detector = Silero.frame_samples, Silero()
    frames = audio[: len(audio) // size * size].reshape(-1, size)
    times = np.flatnonzero([detector(frame) >= 0.9 for frame in frames]) * size / SAMPLE_RATE
    for word in (word for segment in segments for word in segment.words):
        end = min(word.end, word.start + LONGEST_WORD_S)
        times = times[(times < word.start - MARGIN_S) | (times > end + MARGIN_S)]
    runs = np.split(times, np.flatnonzero(np.diff(times) > MARGIN_S) + 1)
    return sum(seconds for run in runs if (seconds := len(run) * size / SAMPLE_RATE) >= LEAST_S)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="parakeet-v3")
    parser.add_argument("--every", type=int, default=6, help="use only every nth clip")
    arguments = parser.parse_args()
    options = options_for(arguments.model)
    chosen = [c for c in (*clips("english"), *clips("modern")) if c.seconds < 8][:: arguments.every]
    # Each clip gets every silence before it, and the silences after it go round.
    afters = cycle((*SILENCES_S, 0.4))
    cases = [(clip, before_s, next(afters)) for clip in chosen for before_s in SILENCES_S]
    ways = {
        "As files": lambda audio: transcribe_blocks([audio], options, "silero").segments,
        "Live": lambda audio: list(live_finals(audio, options)),
    }
    title = f"{arguments.model}: {len(chosen)} clips, each with {len(SILENCES_S)} pairs of silences"
    tables.heading(title, "", "Empty texts", "Seconds of speech with no words", "Word errors %")
    for name, way in ways.items():
        texts, lost_s = [], 0.0
        for clip, before_s, after_s in cases:
            audio = with_silence(clip.audio, before_s, after_s)
            segments = way(audio)
            texts.append(" ".join(segment.text for segment in segments))
            lost_s += wordless_s(audio, segments)
        errors = word_error_rate((clip.text for clip, _, _ in cases), texts)
        tables.row(name, texts.count(""), f"{lost_s:.1f}", f"{errors:.2f}")


if __name__ == "__main__":
    main()

"""What a long list adds to the last reading of a sentence that was read as it was spoken."""

import time

from benchmarks.contestants import options_for
from benchmarks.corpus import clips
from benchmarks.hotwords.recordings import padded
from benchmarks.hotwords.samples import shared
from benchmarks.tables import heading, milliseconds, row
from dictation import Hotword
from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Recognizer
from dictation.transcript import SAMPLE_RATE, Floats

_STEP = SAMPLE_RATE // 2


def _last_reading_s(options: Options, audio: Floats) -> float:
    """No reading ahead of time is used, so the whole cost of the list is in it."""
    longest_s = options.model.capabilities.longest_s
    segmenter = Segmenter(make_detector("silero"), pause_s=longest_s, longest_s=longest_s)
    recognizer = Recognizer()
    for start in range(0, len(audio), _STEP):
        segmenter.push(audio[start : start + _STEP])
        current = segmenter.current()
        # The last second is left to the final.
        if current and start + 3 * _STEP < len(audio):
            recognizer.partial(current, options)
    utterance = segmenter.flush()[-1]
    started = time.perf_counter()
    recognizer.final(utterance, options)
    return time.perf_counter() - started


def main(folder: str, every: int, models: list[str]) -> None:
    sentences = [clip for clip in clips(folder) if clip.seconds < 10][:: 4 * every]
    heading(f"Added to {len(sentences)} waits, ms", "Model", "Median", "95th percentile")
    for model in models:
        plain = options_for(model)
        listed = plain.with_hotwords(map(Hotword, padded(shared(folder), 10_000)))
        _last_reading_s(plain, sentences[0].audio)
        added = [
            _last_reading_s(listed, clip.audio) - _last_reading_s(plain, clip.audio)
            for clip in sentences
        ]
        row(model, *milliseconds(added))

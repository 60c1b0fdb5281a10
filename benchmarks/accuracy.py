"""Word error rate and time through the whole pipeline, beside faster-whisper in the same run."""

import argparse
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator
from statistics import median

from benchmarks.contestants import MAKERS_MOONSHINE, faster_whisper_base, machine, model_path
from benchmarks.corpus import Clip, clips, normalise, word_error_rate
from dictation import Transcriber
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import DEFAULT_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.transcript import Floats

PEER = "faster-whisper base"
SHORT_S = 12
# The peer's threads spin for a moment after it returns.
REST_S = 0.05

Run = Callable[[Floats], str]


def contestants(models: list[str]) -> dict[str, Run]:
    peer = faster_whisper_base()
    runs: dict[str, Run] = {PEER: lambda audio: peer(audio, ())}
    for model in models:
        transcriber = Transcriber(model_path(model), language="en")
        runs[model] = lambda audio, ours=transcriber: ours.transcribe(audio).text
    return runs


def compare(runs: dict[str, Run], sentences: list[Clip]) -> None:
    texts, times = defaultdict(list), defaultdict(list)
    for run in runs.values():
        run(sentences[0].audio)
    for clip in sentences:
        audio = clip.audio
        for name, run in runs.items():
            time.sleep(REST_S)
            started = time.perf_counter()
            texts[name].append(run(audio))
            if clip.seconds < SHORT_S:
                times[name].append(time.perf_counter() - started)
    words = clips("spontaneous", "word-")
    noises = clips("noise")
    print(f"{len(sentences)} clips, {len(times[PEER])} under {SHORT_S} s; {machine()}\n")
    print("| Model | WER % | Median ms | Quicker, median | Quicker, total | Words | Noises |")
    print("|---|---|---|---|---|---|---|")
    for name, run in runs.items():
        error_rate = word_error_rate((clip.text for clip in sentences), texts[name])
        right = sum(normalise(run(clip.audio)) == clip.text for clip in words)
        invented = sum(bool(run(clip.audio).strip()) for clip in noises)
        print(
            f"| {name} | {error_rate:.2f} | {1000 * median(times[name]):.0f} "
            f"| {median(times[PEER]) / median(times[name]):.1f}× "
            f"| {sum(times[PEER]) / sum(times[name]):.1f}× "
            f"| {right} of {len(words)} | {invented} of {len(noises)} |",
            flush=True,
        )


class Unpaced:
    """Speech as quickly as the live pipeline will take it."""

    can_wait = True

    def __init__(self, audio: Floats) -> None:
        self._audio = audio

    def blocks(self, stop: threading.Event) -> Generator[Floats, None, None]:
        yield self._audio


def print_live_error_rate(model: str, sentences: list[Clip]) -> None:
    """Live, sentences are cut at shorter pauses, which leaves the model less context."""
    recognizer = Recognizer(Library().load(model_path(model), Watcher()), Options(language="en"))
    texts = []
    for clip in sentences:
        events = live_events(Unpaced(clip.audio), recognizer, "silero", DEFAULT_PAUSE_S)
        texts.append(" ".join(event.text for event in events if event.type == "final"))
    print(
        f"{model}, live: WER {word_error_rate((c.text for c in sentences), texts):.2f}%", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="english")
    parser.add_argument("--every", type=int, default=1, help="use only every nth clip")
    parser.add_argument(
        "--models", nargs="+", default=["whisper-base", "moonshine-tiny", MAKERS_MOONSHINE]
    )
    parser.add_argument("--live", action="store_true", help="only our error rate when live")
    arguments = parser.parse_args()
    sentences = clips(arguments.folder)[:: arguments.every]
    if arguments.live:
        for model in arguments.models:
            print_live_error_rate(model, sentences)
    else:
        compare(contestants(arguments.models), sentences)


if __name__ == "__main__":
    main()

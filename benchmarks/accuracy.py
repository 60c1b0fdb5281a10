"""Word error rate and time through the whole pipeline, beside a peer in the same run."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks.contestants import (
    FASTER_WHISPER,
    REST_S,
    faster_whisper_base,
    machine,
    model_path,
    options_for,
)
from benchmarks.corpus import Clip, clips, normalise, word_error_rate
from dictation import Transcriber
from dictation.audio.utterance import Utterance
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.pipeline.session import DEFAULT_PAUSE_S, live_segmenter
from dictation.transcript import SAMPLE_RATE, Floats, Segment

SHORT_S = 12

Run = Callable[[Floats], str]


def contestants(models: list[str], peer_name: str | None) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    if peer_name:
        title, peer = _peer(peer_name)
        runs[title] = lambda audio: peer(audio, ())
    for model in models:
        transcriber = Transcriber(model_path(model), language="en")
        runs[model] = lambda audio, ours=transcriber: ours.transcribe(audio).text
    return runs


def _peer(name: str) -> tuple[str, Callable[[Floats, Sequence[str]], str]]:
    if name == "faster-whisper":
        return FASTER_WHISPER, faster_whisper_base()
    from benchmarks import parakeet_peers  # late: it imports torch

    if name == "onnx-asr":
        return parakeet_peers.ONNX_ASR, parakeet_peers.onnx_asr_parakeet()
    return parakeet_peers.TRANSFORMERS, parakeet_peers.transformers_parakeet()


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
    first = times[next(iter(runs))]
    words = clips("spontaneous", "word-")
    noises = clips("noise")
    print(f"{len(sentences)} clips, {len(first)} under {SHORT_S} s; {machine()}\n")
    print("| Model | WER % | Median ms | Quicker, median | Quicker, total | Words | Noises |")
    print("|---|---|---|---|---|---|---|")
    for name, run in runs.items():
        error_rate = word_error_rate((clip.text for clip in sentences), texts[name])
        right = sum(normalise(run(clip.audio)) == clip.text for clip in words)
        invented = sum(bool(run(clip.audio).strip()) for clip in noises)
        print(
            f"| {name} | {error_rate:.2f} | {1000 * median(times[name]):.0f} "
            f"| {median(first) / median(times[name]):.1f}× "
            f"| {sum(first) / sum(times[name]):.1f}× "
            f"| {right} of {len(words)} | {invented} of {len(noises)} |",
            flush=True,
        )


def print_live_error_rate(model: str, sentences: list[Clip]) -> None:
    """Live, sentences are cut at shorter pauses, and words settle before the rest is heard."""
    options = options_for(model)
    references = [clip.text for clip in sentences]
    live = [" ".join(s.text for s in live_finals(clip.audio, options)) for clip in sentences]
    files = [transcribe_blocks([clip.audio], options, "silero").text for clip in sentences]
    live_rate, file_rate = (word_error_rate(references, texts) for texts in (live, files))
    print(f"{model}, {len(sentences)} clips: {live_rate:.2f}% live, {file_rate:.2f}% as files")


def live_finals(audio: Floats, options: Options) -> Iterator[Segment]:
    """With a partial every half second, however quick this machine is."""
    recognizer = Recognizer()
    segmenter = live_segmenter(options.model.capabilities, "silero", DEFAULT_PAUSE_S)

    def finals(finished: list[Utterance]) -> list[Segment]:
        heard = (recognizer.final(utterance, options) for utterance in finished)
        return [final.segment for final in heard if final]

    for start in range(0, len(audio), SAMPLE_RATE // 2):
        yield from finals(segmenter.push(audio[start : start + SAMPLE_RATE // 2]))
        if current := segmenter.current():
            recognizer.partial(current, options)
    yield from finals(segmenter.flush())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="english")
    parser.add_argument("--every", type=int, default=1, help="use only every nth clip")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    peers = ("faster-whisper", "onnx-asr", "transformers")
    parser.add_argument("--peer", choices=peers, default=peers[0])
    parser.add_argument("--no-peer", action="store_true", help="compare with the first model")
    parser.add_argument("--live", action="store_true", help="only our error rate when live")
    arguments = parser.parse_args()
    sentences = clips(arguments.folder)[:: arguments.every]
    if arguments.live:
        for model in arguments.models:
            print_live_error_rate(model, sentences)
    else:
        compare(
            contestants(arguments.models, None if arguments.no_peer else arguments.peer), sentences
        )


if __name__ == "__main__":
    main()

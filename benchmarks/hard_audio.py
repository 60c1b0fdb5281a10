"""Word errors on damaged speech, each beside the same sentences clean."""

import argparse
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import tables
from benchmarks.contestants import faster_whisper_base, machine, options_for
from benchmarks.corpus import Clip, clips, word_error_rate
from dictation.audio.detectors import Silero
from dictation.audio.segmenter import Segmenter
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import SAMPLE_RATE, Floats

UNBROKEN_S = 120

Run = Callable[[Floats], str]


def as_recorded(audio: Floats) -> Floats:
    """In 16 bits, which leaves quiet speech only a few of them."""
    return (np.round(audio.clip(-1, 1) * 32767) / 32767).astype(np.float32)


def too_quiet(audio: Floats) -> Floats:
    return as_recorded(audio * 10 ** (-30 / 20))


def clipped(audio: Floats) -> Floats:
    """Its peak is 20 dB above full scale."""
    return as_recorded(10 * audio / np.abs(audio).max())


def with_offset(audio: Floats) -> Floats:
    return as_recorded(audio + 0.3)


def over_noise(audio: Floats, noise: Floats) -> Floats:
    """The noise is looped, and is 10 dB below the speech on average."""
    gain = audio.std() / noise.std() * 10 ** (-10 / 20)
    return as_recorded(audio + gain * np.resize(noise, len(audio)))


def without_pauses(audio: Floats) -> Floats:
    """No gap is longer than 0.2 s."""
    segmenter = Segmenter(Silero(), pause_s=0.15, longest_s=60)
    parts = segmenter.push(audio) + segmenter.flush()
    return np.concatenate([audio[max(p.start, p.voice_start - 1000) : p.voice_end] for p in parts])


def unbroken_passages(sentences: list[Clip]) -> Iterator[tuple[list[Clip], Floats]]:
    """Two minutes each. What is left over is not used."""
    used, parts = [], []
    for clip in sentences:
        used.append(clip)
        parts.append(without_pauses(clip.audio))
        if sum(map(len, parts)) >= UNBROKEN_S * SAMPLE_RATE:
            yield used, np.concatenate(parts)
            used, parts = [], []


def measure(name: str, run: Run, sentences: list[Clip], with_noise: bool) -> None:
    clean = {clip: run(clip.audio) for clip in sentences}

    def report(title: str, scored: list[Clip], texts: list[str]) -> None:
        said = [" ".join(clip.text for clip in scored)]
        before = word_error_rate(said, [" ".join(map(clean.get, scored))])
        after = word_error_rate(said, [" ".join(texts)])
        words = len(said[0].split())
        tables.row(name, title, words, f"{before:.1f}", f"{after:.1f}", f"{after - before:+.1f}")

    groups, passages = zip(*unbroken_passages(sentences), strict=True)
    report("Two minutes with no pause", [c for g in groups for c in g], list(map(run, passages)))
    damages = {"30 dB too quiet": too_quiet, "Clipped": clipped, "DC offset": with_offset}
    for title, damage in damages.items():
        report(title, sentences, [run(damage(clip.audio)) for clip in sentences])
    if with_noise:
        some, heard = sentences[::5], []
        for noise in clips("noise"):
            heard += [run(over_noise(clip.audio, noise.audio)) for clip in some]
            report(f"Over {noise.path.stem}", some, heard[-len(some) :])
        report("Over each noise, together", some * (len(heard) // len(some)), heard)


def _ours(model: str) -> Run:
    options = options_for(model)
    return lambda audio: transcribe_blocks([audio], options, "silero").text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="english-extra")
    parser.add_argument("--every", type=int, default=2, help="use only every nth clip")
    parser.add_argument("--models", nargs="*", default=["whisper-base", "moonshine-tiny"])
    parser.add_argument("--no-noise", action="store_true")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    sentences = clips(arguments.folder)[:: arguments.every]
    tables.heading(machine(), "Model", "Speech", "Words", "Clean, errors %", "Damaged", "Points")
    for model in arguments.models:
        measure(model, _ours(model), sentences, not arguments.no_noise)
    if not arguments.no_peer:
        peer = faster_whisper_base(timestamps=True)
        measure("faster-whisper base", lambda audio: peer(audio, ()), sentences, with_noise=False)


if __name__ == "__main__":
    main()

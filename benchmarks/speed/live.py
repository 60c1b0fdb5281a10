"""The waits of live dictation, with 100 hotwords on."""

import time
from argparse import Namespace
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import nan
from statistics import median

import numpy as np

from benchmarks import tables
from benchmarks.alignment import SpokenWord, align
from benchmarks.contestants import (
    FASTER_WHISPER,
    REST_S,
    faster_whisper_base,
    options_for,
    whisper_cpp_base,
)
from benchmarks.corpus import Clip, clips, word_error_rate
from benchmarks.hotwords.recordings import own_and_others, padded
from benchmarks.hotwords.samples import shared
from benchmarks.parakeet_peers import ONNX_ASR, SHERPA, Peer, onnx_asr_parakeet, sherpa_parakeet
from benchmarks.speed.playback import MoonshineVoice, Playback, play
from benchmarks.speed.showing import count_changes, first_showings
from dictation import Hotword
from dictation.pipeline.session import DEFAULT_PAUSE_S, LONGEST_PAUSE_S
from dictation.transcript import SAMPLE_RATE, Floats

FOLDER = "english-extra"
MAKERS = "moonshine-voice tiny"
# A quick finger: the last sound has hardly died away.
RELEASE_AFTER_S = 0.15
LATE_S = 15


@dataclass(frozen=True)
class Sentence:
    clip: Clip
    words: list[SpokenWord]
    hotwords: list[Hotword]

    @property
    def until_release(self) -> Floats:
        return self.clip.audio[: round((self.words[-1].end + RELEASE_AFTER_S) * SAMPLE_RATE)]

    @property
    def with_pause(self) -> Floats:
        return np.pad(self.clip.audio, (0, round(2 * DEFAULT_PAUSE_S * SAMPLE_RATE)))


@dataclass
class Tally:
    references: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    def add(self, sentence: Sentence, text: str, *waits: float) -> None:
        self.references.append(sentence.clip.text)
        self.texts.append(text)
        self.waits += waits

    @property
    def error_rate(self) -> str:
        return f"{word_error_rate(self.references, self.texts):.1f}"


def measure_waits(arguments: Namespace) -> None:
    sentences = choose_sentences(FOLDER, 3, 10, arguments.sentences)
    ours = {model: options_for(model) for model in arguments.models}
    peers = {FASTER_WHISPER: faster_whisper_base(), "whisper.cpp base": whisper_cpp_base()}
    peers |= _parakeet_peers(arguments)
    makers = MoonshineVoice()
    for peer in peers.values():
        peer(sentences[0].until_release, ())
    makers.play(sentences[0].until_release)
    released, hands_free, showing = defaultdict(Tally), defaultdict(Tally), defaultdict(Tally)
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for index, sentence in enumerate(sentences):
        audio = sentence.until_release
        for name, peer in peers.items():
            time.sleep(REST_S)
            started = time.perf_counter()
            released[name].add(sentence, peer(audio, ()), time.perf_counter() - started)
        released[MAKERS].add(sentence, *makers.play(audio))
        for model, plain in ours.items():
            options = plain.with_hotwords(sentence.hotwords)
            playback = play(audio, options)
            wait = playback.finals[-1][0] - len(audio) / SAMPLE_RATE
            released[model].add(sentence, playback.text, wait)
            showing[model].add(sentence, playback.text, *_showing_delays(playback, sentence))
            changes[model] += count_changes(playback)
            if index % 2 == 0:
                playback = play(sentence.with_pause, options)
                hands_free[model].add(sentence, playback.text, *_waits_after_pauses(playback))

    peer_s, makers_s = (median(released[name].waits) for name in (FASTER_WHISPER, MAKERS))
    columns = ("", "Median ms", "95% ms", "Word errors %", "Quicker than faster-whisper")
    usual_s = min(
        (median(released[name].waits) for name in _parakeet_peers(arguments)), default=nan
    )
    title = f"Key release to text, {len(sentences)} sentences"
    tables.heading(title, *columns, "Than moonshine-voice", "Than the quickest other Parakeet")
    for name, tally in released.items():
        ratios = (f"{each / median(tally.waits):.1f}×" for each in (peer_s, makers_s, usual_s))
        tables.row(name, *tables.milliseconds(tally.waits), tally.error_rate, *ratios)
    tables.heading("Hands-free: the end of the pause to text, every other sentence", *columns)
    for name, tally in hands_free.items():
        ratio = f"{peer_s / median(tally.waits):.0f}×"
        tables.row(name, *tables.milliseconds(tally.waits), tally.error_rate, ratio)
    tables.heading(
        "The end of a word to its first showing",
        *columns[:3],
        "Settled changed",
        "Unsettled changed",
    )
    for name, tally in showing.items():
        tables.row(name, *tables.milliseconds(tally.waits), *_changed(changes[name]))


def measure_unbroken_speech(arguments: Namespace) -> None:
    """Long sentences one after another, with no pause long enough to end an utterance."""
    sentences = choose_sentences("english", 18, 24, 5)
    tables.heading(
        f"{len(sentences)} sentences of 18 to 24 s",
        *("", "First showing, median ms", "95% ms", f"After {LATE_S} s, median ms", "95% ms"),
        *("Release to text, median ms", "95% ms", "Word errors %"),
        *("Settled changed", "Unsettled changed"),
    )
    for model in arguments.models:
        plain = options_for(model)
        tally, delays, late, changes = Tally(), [], [], Counter[str]()
        for sentence in sentences:
            options = plain.with_hotwords(sentence.hotwords)
            audio = sentence.until_release
            playback = play(audio, options, LONGEST_PAUSE_S)
            tally.add(sentence, playback.text, playback.finals[-1][0] - len(audio) / SAMPLE_RATE)
            delays += _showing_delays(playback, sentence)
            late += _showing_delays(playback, sentence, after_s=LATE_S)
            changes += count_changes(playback)
        times = (cell for each in (delays, late, tally.waits) for cell in tables.milliseconds(each))
        tables.row(model, *times, tally.error_rate, *_changed(changes))
    for name, peer in _parakeet_peers(arguments).items():
        tally = Tally()
        for sentence in sentences:
            time.sleep(REST_S)
            started = time.perf_counter()
            tally.add(sentence, peer(sentence.until_release, ()), time.perf_counter() - started)
        tables.row(name, *[""] * 4, *tables.milliseconds(tally.waits), tally.error_rate, "", "")


def _parakeet_peers(arguments: Namespace) -> dict[str, Peer]:
    if "parakeet-v3" not in arguments.models:
        return {}
    return {ONNX_ASR: onnx_asr_parakeet(), SHERPA: sherpa_parakeet()}


def choose_sentences(
    folder: str, shortest_s: float, longest_s: float, count: int
) -> list[Sentence]:
    fitting = [clip for clip in clips(folder) if shortest_s <= clip.seconds <= longest_s]
    chosen = [fitting[i] for i in sorted({i * len(fitting) // count for i in range(count)})]
    samples = shared(folder)
    unsaid = padded(samples, 10_000, said=False)
    terms = {each.name: own_and_others(each, unsaid) for each in samples}
    return [
        Sentence(clip, align(clip.audio, clip.text), list(map(Hotword, terms[clip.path.stem])))
        for clip in chosen
    ]


def _showing_delays(playback: Playback, sentence: Sentence, after_s: float = 0) -> list[float]:
    shown = first_showings(playback, sentence.words)
    return [at - word.end for word, at in shown.items() if word.end > after_s]


def _waits_after_pauses(playback: Playback) -> list[float]:
    return [at - event.end - DEFAULT_PAUSE_S for at, event in playback.finals]


def _changed(counts: Counter[str]) -> list[str]:
    share = counts["unsettled changed"] / counts["unsettled"]
    return [f"{counts['settled changed']} of {counts['settled']}", f"{share:.0%}"]

"""Talks whose turns are known, and what Parakeet hears in them, which is cached."""

import csv
import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from benchmarks.contestants import CACHE, options_for
from benchmarks.corpus import speech_folder
from dictation.audio.files import read_file
from dictation.audio.utterance import Utterance
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import finals_of
from dictation.pipeline.session import DEFAULT_PAUSE_S, live_segmenter
from dictation.transcript import SAMPLE_RATE, Floats, Segment

T = TypeVar("T")

FITTED_ON, HELD_OUT = "english", "english-extra"
_SHORTEST_S, _LONGEST_S = 2, 20
_PARTIAL_EVERY = SAMPLE_RATE // 4


class Turn(NamedTuple):
    speaker: str
    start: float
    end: float


class Reading(NamedTuple):
    """A partial or a final of live recognition."""

    span: tuple[int, int]
    """The samples of its utterance."""
    heard_s: float
    segment: Segment
    settled: int | None


@dataclass(frozen=True, eq=False)
class Talk:
    audio: Floats
    turns: list[Turn]
    whole: "Talk | None" = None
    """That which this is the start of."""

    def until(self, seconds: float) -> "Talk":
        turns = [turn for turn in self.turns if turn.start < seconds - 1]
        return Talk(self.audio[: round(seconds * SAMPLE_RATE)], turns, self)

    @property
    def speakers(self) -> int:
        return len({turn.speaker for turn in self.turns})

    def speaker_at(self, seconds: float) -> str | None:
        """None unless exactly one person speaks."""
        found = {turn.speaker for turn in self.turns if turn.start <= seconds < turn.end}
        return found.pop() if len(found) == 1 else None

    def utterance(self, start: int, end: int) -> Utterance:
        return Utterance(start, self.audio[start:end], np.ones((end - start) // 512, "f"), 512)

    def segments(self) -> list[Segment]:
        def read() -> list[Segment]:
            return [f.segment for f in finals_of([self.audio], parakeet(), "silero", Recognizer())]

        if self.whole:
            end_s = len(self.audio) / SAMPLE_RATE
            return [
                replace(segment, words=words)
                for segment in self.whole.segments()
                if (words := tuple(word for word in segment.words if word.end <= end_s))
            ]
        return self._cached("file", read)

    def readings(self) -> list[Reading]:
        """As captions get them on a machine that keeps up."""
        return self._cached("live", lambda: list(self._read_live()))

    def _read_live(self) -> Iterator[Reading]:
        options, recognizer = replace(parakeet(), wants_times=True), Recognizer()
        segmenter = live_segmenter(options.model.capabilities, "silero", DEFAULT_PAUSE_S)
        audio = np.pad(self.audio, (0, SAMPLE_RATE))
        for end in range(_PARTIAL_EVERY, len(audio), _PARTIAL_EVERY):
            for whole in segmenter.push(audio[end - _PARTIAL_EVERY : end]):
                if final := recognizer.final(whole, options):
                    yield Reading((whole.start, whole.end), end / SAMPLE_RATE, final.segment, None)
            if part := segmenter.current():
                segment, settled = recognizer.partial(part, options)
                if segment:
                    yield Reading((part.start, part.end), end / SAMPLE_RATE, segment, settled)

    def _cached(self, kind: str, work: Callable[[], T]) -> T:
        path = CACHE / "speakers" / f"{hashlib.sha256(self.audio).hexdigest()[:16]}.{kind}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(work()))
        return pickle.loads(path.read_bytes())


@cache
def parakeet() -> Options:
    return options_for("parakeet-v3")


@cache
def readers(folder: str) -> dict[str, list[Floats]]:
    """Each one's clips, without the quiet at their ends."""
    root, found = speech_folder() / folder, defaultdict(list)
    with (root / "manifest.tsv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE):
            found[row["speaker"]].append(_trimmed(_load(root / row["file"])))
    return found


def made_up(folder: str, count: int, *, hard: bool = False) -> Iterator[Talk]:
    """2 to 6 readers in turns of 2 to 20 s with no gap.

    In a `hard` one they break in mid-sentence, and share a room with reverberation and noise.
    """
    chance, clips = np.random.default_rng(hard), readers(folder)
    for number in range(count):
        chosen = chance.choice(sorted(clips), 2 + number % 5, replace=False)
        left = {name: list(chance.permutation(len(clips[name]))[:4]) for name in chosen}
        waiting, said = list(chosen), []
        while len(said) < 2 * len(chosen) + 2:
            able = [name for name in chosen if left[name] and not (said and said[-1][0] == name)]
            if not able:
                break
            name = waiting.pop() if waiting else chance.choice(able)
            longest_s = chance.uniform(_SHORTEST_S, 10) if hard else _LONGEST_S
            said.append((name, clips[name][left[name].pop()][: round(longest_s * SAMPLE_RATE)]))
        talk = joined(said)
        yield replace(talk, audio=in_a_room(talk.audio, chance)) if hard else talk


def monologues(folder: str) -> Iterator[Talk]:
    """All that each reader says, which is often from several days."""
    for name, clips in readers(folder).items():
        if name and len(clips) > 2:
            yield joined([(name, np.pad(clip, (0, SAMPLE_RATE // 2))) for clip in clips])


def meetings(folder: Path) -> Iterator[Talk]:
    """The AMI clips in pyannote-audio's tests/data, with the corpus's own turns."""
    rows = [line.split() for line in (folder / "debug.train.rttm").read_text("utf-8").splitlines()]
    for path in sorted(folder.glob("trn*.wav")):
        own = [(row[7], float(row[3]), float(row[4])) for row in rows if row[1] == path.stem]
        yield Talk(_load(path), [Turn(name, start, start + length) for name, start, length in own])


def joined(said: list[tuple[str, Floats]]) -> Talk:
    ends = np.cumsum([len(audio) for _, audio in said]) / SAMPLE_RATE
    turns = map(Turn, (str(name) for name, _ in said), [0, *ends], ends)
    return Talk(np.concatenate([audio for _, audio in said]), list(turns))


def in_a_room(audio: Floats, chance: np.random.Generator) -> Floats:
    """With a reverberation time of 0.3 s, 6 dB down, and noise 25 dB down."""
    length = round(0.3 * SAMPLE_RATE)
    response = chance.standard_normal(length) * np.logspace(0, -3, length)
    response *= 0.5 / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(audio) + length).bit_length()
    heard = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(response, size))[: len(audio)]
    return (heard + 0.056 * heard.std() * chance.standard_normal(len(audio))).astype(np.float32)


def _load(path: Path) -> Floats:
    return np.concatenate(list(read_file(path)))


def _trimmed(audio: Floats) -> Floats:
    power = audio[: len(audio) // 320 * 320].reshape(-1, 320).var(axis=1)
    loud = np.flatnonzero(power > 0.003 * np.percentile(power, 90))
    return audio[320 * loud[0] : 320 * (loud[-1] + 1)]

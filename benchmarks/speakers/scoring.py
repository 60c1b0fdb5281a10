"""How well the speakers of talks are found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, product

import numpy as np

from benchmarks.speakers.talks import Talk, joined, readers
from dictation.speakers.clustering import FITTED, RecordingThresholds, Voice
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.speakers.encoder import Resemblyzer
from dictation.speakers.naming import NEAR, remembered_names
from dictation.speakers.tracker import LIVE, LiveThresholds, Tracker
from dictation.transcript import SAMPLE_RATE, Floats, Word

_NEAR_CHANGE_S = 1.0
_REMEMBERED = 8


@dataclass
class Score:
    talks: int = 0
    counted_right: int = 0
    words: int = 0
    words_right: int = 0
    minutes: float = 0
    false_changes: int = 0
    waits_s: list[float] = field(default_factory=list)
    """Live, from each change until it first showed. Infinite if the settled text lacks it."""

    @property
    def words_share(self) -> float:
        return 100 * self.words_right / self.words

    @property
    def count_share(self) -> float:
        return 100 * self.counted_right / self.talks

    def shown_within(self, seconds: float) -> float:
        return 100 * float(np.mean(np.array(self.waits_s) <= seconds))

    def add(self, talk: Talk, words: Sequence[Word]) -> None:
        """Labels are paired with speakers one to one, the commonest pair first."""
        labels = [word.speaker or "Speaker 1" for word in words]
        truths = [talk.speaker_at((word.start + word.end) / 2) for word in words]
        pairs, paired = Counter(p for p in zip(labels, truths, strict=True) if p[1]), set()
        for pair, count in pairs.most_common():
            if paired.isdisjoint(pair):
                paired.update(pair)
                self.words_right += count
        self.words += pairs.total()
        self.talks += 1
        self.counted_right += len(set(labels)) == talk.speakers
        self.minutes += len(talk.audio) / SAMPLE_RATE / 60


class _CachingEncoder:
    name, _seen = Resemblyzer.name, dict[int, Floats]()

    def __call__(self, sounds: Sequence[Floats]) -> Floats:
        keys = [hash(sound.tobytes()) for sound in sounds]
        if not all(key in self._seen for key in keys):
            self._seen.update(zip(keys, Resemblyzer()(sounds), strict=True))
        return np.array([self._seen[key] for key in keys])


@cache
def _diarizer(talk: Talk) -> Diarizer:
    diarizer = Diarizer()
    diarizer.add_all(talk.segments(), [talk.audio])
    return diarizer


def as_files(
    talks: Iterable[Talk], t: RecordingThresholds = FITTED, *, given: bool = False
) -> Score:
    """With the number of speakers `given`, or not."""
    score = Score()
    for talk in talks:
        segments = _diarizer(talk).labelled(Speakers(talk.speakers if given else None), t)
        score.add(talk, [word for segment in segments for word in segment.words])
    return score


def as_captions(talks: Iterable[Talk], t: LiveThresholds = LIVE) -> Score:
    score = Score()
    for talk in talks:
        tracker, words = Tracker(encoder=_CachingEncoder(), thresholds=t), []
        first_shown_s: dict[float, float] = {}
        for span, heard_s, segment, settled in talk.readings():
            now = tracker.labelled(segment, talk.utterance(*span), settled).words
            for start in _changes_found(talk, [*words[-1:], *now]):
                first_shown_s.setdefault(start, heard_s)
            words += now if settled is None else ()
        score.add(talk, words)
        kept = _changes_found(talk, words)
        score.waits_s += [
            first_shown_s[start] - start if start in kept else np.inf
            for _, start, _ in talk.turns[1:]
        ]
        score.false_changes += max(0, len(_changes(words)) - len(kept))
    return score


def _changes_found(talk: Talk, words: Sequence[Word]) -> set[float]:
    """The starts of the turns near which the words change their speaker."""
    starts = (turn.start for turn in talk.turns[1:])
    return {
        at for at, shown in product(starts, _changes(words)) if abs(at - shown) <= _NEAR_CHANGE_S
    }


def _changes(words: Sequence[Word]) -> list[float]:
    return [after.start for before, after in pairwise(words) if before.speaker != after.speaker]


@cache
def _voices(folder: str) -> list[tuple[Voice, list[Voice]]]:
    """For each reader: their voice in half of their clips, and in each of the others."""

    def voice(clips: Sequence[Floats]) -> Voice:
        audio = joined([("", clip) for clip in clips]).audio
        pieces = np.array_split(audio, max(1, round(len(audio) / SAMPLE_RATE / 1.2)))
        seconds = len(audio) / SAMPLE_RATE
        return Voice(Resemblyzer()(pieces).mean(axis=0) * seconds, seconds)

    return [
        (voice(clips[: len(clips) // 2]), [voice([clip]) for clip in clips[len(clips) // 2 :]])
        for clips in readers(folder).values()
        if len(clips) > 1
    ]


def recognition(folder: str, near: float = NEAR) -> tuple[float, float]:
    """In percent: remembered readers who are named, and strangers who are, with 8 remembered."""
    voices, chance = _voices(folder), np.random.default_rng(0)
    named, strangers = [], []
    for _ in range(40):
        chosen = chance.choice(len(voices), _REMEMBERED, replace=False)
        known = {str(number): voices[number][0] for number in chosen}
        for number, (_, later) in enumerate(voices):
            for voice in (sum(later[1:], later[0]), *later[:2]):
                (name,) = remembered_names([voice], known, near)
                if number in chosen:
                    named.append(name == str(number))
                else:
                    strangers.append(bool(name))
    return 100 * float(np.mean(named)), 100 * float(np.mean(strangers))

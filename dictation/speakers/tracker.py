"""Follows who is speaking in live speech."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count, islice, takewhile

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.speakers.clustering import (
    MOST_SPEAKERS,
    Labels,
    Thresholds,
    Voice,
    best_path,
    change_costs,
    distances,
    similarities,
)
from dictation.speakers.encoder import Encoder, Resemblyzer
from dictation.speakers.naming import Known, numbered, remembered_names
from dictation.speakers.pieces import Break, Piece, pieces_of
from dictation.transcript import Segment, Word

# A voice is learnt from a piece once so much has followed, which may show whose it was.
_HINDSIGHT_S = 2.0
# With two sources, a first voice that has said less may be the other one's echo.
_ECHO_S = 2.5


@dataclass(frozen=True)
class LiveThresholds(Thresholds):
    same: float = 0.35
    noise_s: float = 0.4
    at_sentence: float = 0.027
    at_clause: float = 0.2
    at_word: float = 0.35
    least_loss: float = 0.1
    stranger: float = 0.52
    """The similarity under which speech is taken to be a new speaker's."""
    least_new_s: float = 0.467


LIVE = LiveThresholds()


@dataclass(eq=False)
class _Speaker:
    number: int
    voice: Voice
    name: str = ""
    """Set if the voice is a remembered one."""


class Tracker:
    """For one source. A settled word keeps its speaker, and a lone voice has no label."""

    def __init__(
        self,
        known: Callable[[], Known] = dict,
        source: str = "",
        encoder: Encoder | None = None,
        thresholds: LiveThresholds = LIVE,
    ) -> None:
        """If the `source` has a name, that stands for its first speaker, and numbers the rest."""
        self._known = known
        self._source = source
        self._encoder = encoder or Resemblyzer()
        self._t = thresholds
        self._speakers: list[_Speaker] = []
        self._last: tuple[Word, _Speaker] | None = None
        """The last word that a voice was learnt from."""
        self._has_changed = False
        self._start: int | None = None
        self._settled: list[str] = []
        """The labels of the utterance that began at `_start`."""
        self._learnt = 0
        """How many of its words voices were learnt from."""

    def labelled(self, segment: Segment, sound: Utterance, settled: int | None = None) -> Segment:
        """A final, or with `settled` a partial, with a speaker for each word."""
        if sound.start != self._start:
            self._start, self._settled, self._learnt = sound.start, [], 0
        words, before = segment.words[self._learnt :], self._last and self._last[0]
        pieces = pieces_of(words, before, segment.language, sound.audio, sound.start, self._encoder)
        path = self._path(pieces)
        labels = self._labels(np.repeat(path, [piece.words for piece in pieces]).tolist())
        self._settled = labels[: None if settled is None else max(settled, len(self._settled))]
        self._has_changed = self._has_changed or any(self._settled)
        self._learn(segment.words, pieces, path, settled)
        if settled is None:
            self._start = None
            self._review()
        pairs = zip(segment.words, labels, strict=False)
        return replace(segment, words=tuple(replace(word, speaker=each) for word, each in pairs))

    def _path(self, pieces: Sequence[Piece]) -> Labels:
        """Each piece's place among the speakers. The place after them is a new speaker's."""
        t, voices = self._t, [speaker.voice for speaker in self._speakers]
        if not pieces:
            return np.zeros(0, np.intp)
        if not voices:  # nothing has settled yet, so the opening stands for the first speaker
            opening = takewhile(lambda piece: piece.before is not Break.SENTENCE, pieces[1:3])
            voices = [Voice.of([pieces[0], *opening])]
        seconds = np.array([piece.seconds for piece in pieces], np.float32)
        alike = similarities([piece.embedding for piece in pieces], voices)
        # Little sound gives a noisy embedding, which is less like any other.
        alike *= np.sqrt(1 + 2 * t.noise_s / np.array([voice.seconds for voice in voices]))
        stranger = t.stranger / np.sqrt(1 + 2 * t.noise_s / seconds)
        scores = seconds[:, None] * np.column_stack([alike, stranger])
        costs = change_costs(pieces, t)
        if self._last:
            scores[0, self._speakers.index(self._last[1])] += costs[0]
        else:
            scores[0, -1] = -np.inf

        def total(path: Labels) -> float:
            changes = costs[1:][np.diff(path) != 0]
            return float(scores[np.arange(len(path)), path].sum() - changes.sum())

        among_known, with_new = best_path(scores[:, :-1], costs), best_path(scores, costs)
        is_new = total(with_new) - total(among_known) >= t.least_loss
        is_new &= seconds[with_new == len(voices)].sum() >= t.least_new_s
        return with_new if is_new and len(voices) < MOST_SPEAKERS else among_known

    def _labels(self, places: Sequence[int]) -> list[str]:
        """A label for each of the utterance's words. `places` are for those not yet learnt from."""
        names = [each.name or self._name(each.number) for each in self._speakers]
        names += map(self._name, islice(self._free_numbers(), 2))
        labels, has_changed = self._settled.copy(), self._has_changed
        for place in places[len(labels) - self._learnt :]:
            has_changed = has_changed or bool(names[place])
            labels.append(names[place] or (numbered(1) if has_changed and not self._source else ""))
        return labels

    def _name(self, number: int) -> str:
        if number == 1:
            return ""
        return f"{self._source} {number}" if self._source else numbered(number)

    def _free_numbers(self) -> Iterator[int]:
        return (n for n in count(1) if all(each.number != n for each in self._speakers))

    def _learn(
        self, words: Sequence[Word], pieces: Sequence[Piece], path: Labels, settled: int | None
    ) -> None:
        ends = list(accumulate((piece.words for piece in pieces), initial=self._learnt))[1:]
        for piece, place, end in zip(pieces, path.tolist(), ends, strict=True):
            is_recent = words[-1].end - words[end - 1].end < _HINDSIGHT_S
            if settled is not None and (end > settled or is_recent):
                return
            if place == len(self._speakers):
                self._speakers.append(_Speaker(next(self._free_numbers()), Voice.of([piece])))
            else:
                self._speakers[place].voice += Voice.of([piece])
            self._last, self._learnt = (words[end - 1], self._speakers[place]), end

    def _review(self) -> None:
        """Between utterances: merge a speaker who has turned out to be another, and name them."""
        while self._last and len(self._speakers) > 1:
            voices = [each.voice for each in self._speakers]
            apart = distances(voices, voices, self._t.noise_s)
            apart[np.tril_indices(len(voices))] = np.inf
            if apart.min() >= self._t.same:
                break
            older, newer = divmod(int(apart.argmin()), len(voices))
            kept, gone = self._speakers[older], self._speakers.pop(newer)
            kept.voice += gone.voice
            if self._last[1] is gone:
                self._last = self._last[0], kept
        if self._source and len(self._speakers) == 1 and self._speakers[0].voice.seconds < _ECHO_S:
            self._speakers, self._last = [], None
        names = remembered_names([each.voice for each in self._speakers], self._known())
        for speaker, name in zip(self._speakers, names, strict=True):
            speaker.name = name

"""Groups the pieces of a recording by speaker, in time and memory that grow as it does.

Agglomerative clustering proposes too many speakers. Then the Viterbi algorithm gives each piece to
one of them, at a cost for each change, and those that are alike are merged, until none are.
scripts/speaker_thresholds.py fits the numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dictation.speakers.pieces import Break, Piece
from dictation.transcript import Floats

Labels = NDArray[np.intp]

MOST_SPEAKERS = 30
_BATCH = 200
_CHUNK_S = 2.0
_MOST_TURNS = 2


@dataclass(frozen=True)
class Thresholds:
    same: float = 0.42
    """The distance under which two voices are one."""
    noise_s: float = 0.28
    """Divided by a voice's seconds, this is the distance that chance alone adds."""
    at_sentence: float = 0.105
    at_clause: float = 0.3
    at_word: float = 0.233
    """The costs of a change, in seconds times cosine similarity."""
    least_loss: float = 0.321
    """Two speakers stay apart only if merging them costs at least this, in the same unit."""


@dataclass(frozen=True)
class RecordingThresholds(Thresholds):
    one_turn: float = 0.561
    """The share of that cost which counts if either speaks only once."""


FITTED = RecordingThresholds()


@dataclass(frozen=True, eq=False)
class Voice:
    """What is known of one speaker's sound."""

    total: Floats
    """The sum of its embeddings, each times its seconds."""
    seconds: float

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Voice":
        seconds = np.array([piece.seconds for piece in pieces], np.float32)
        total = np.einsum("n,nd->d", seconds, [piece.embedding for piece in pieces])
        return cls(total, float(seconds.sum()))

    @classmethod
    def each_of(cls, pieces: Sequence[Piece], labels: Labels) -> list["Voice"]:
        groups = (np.flatnonzero(labels == label).tolist() for label in np.unique(labels))
        return [cls.of([pieces[n] for n in group]) for group in groups]

    @property
    def direction(self) -> Floats:
        return self.total / np.float32(max(float(np.linalg.norm(self.total)), 1e-9))

    def __add__(self, other: "Voice") -> "Voice":
        return Voice(self.total + other.total, self.seconds + other.seconds)


def similarities(these: Sequence[Floats], those: Sequence[Voice]) -> Floats:
    """[these, those]. A matrix product would wake BLAS threads that spin against the model's."""
    return np.asarray(np.einsum("ad,bd->ab", these, [voice.direction for voice in those]))


def distances(these: Sequence[Voice], those: Sequence[Voice], noise_s: float) -> Floats:
    """[these, those]: the cosine distance, less what chance explains when there is little sound."""
    chance = [noise_s / np.array([v.seconds for v in each], np.float32) for each in (these, those)]
    alike = similarities([voice.direction for voice in these], those)
    return np.asarray(1 - alike - np.add.outer(*chance))


def cluster(
    pieces: Sequence[Piece], count: int | None = None, t: RecordingThresholds = FITTED
) -> Labels:
    """Each piece's speaker, numbered from 0 as they first speak. `count` is how many there are."""
    if not pieces:
        return np.zeros(0, np.intp)
    voices: list[Voice] = []
    chunks = _chunks(pieces)
    for first in range(0, len(chunks), _BATCH):
        voices = merged(voices + chunks[first : first + _BATCH], t.same / 2, t, count or 1)
    embeddings = [piece.embedding for piece in pieces]
    seconds = np.array([piece.seconds for piece in pieces], np.float32)
    costs = change_costs(pieces, t)
    while True:
        scores = seconds[:, None] * similarities(embeddings, voices)
        labels = best_path(scores, costs)
        voices = Voice.each_of(pieces, labels)
        if len(voices) <= (count or 1):
            break
        fewer = merged(voices, t.same, t, count or 1)
        if len(fewer) == len(voices):
            loss, a, b = _cheapest_merge(voices, labels, seconds, costs, t)
            # A longer recording has more odd stretches, such as laughter.
            if not count and loss >= t.least_loss * math.log(2 + seconds.sum() / 5):
                break
            fewer = [a + b, *(each for each in voices if each not in (a, b))]
        voices = fewer
    _, firsts, labels = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[labels]


def merged(voices: Sequence[Voice], limit: float, t: Thresholds, fewest: int = 1) -> list[Voice]:
    """The nearest two become one, for as long as they are within `limit` or there are too many."""
    voices, is_left = list(voices), np.ones(len(voices), bool)
    table = distances(voices, voices, t.noise_s)
    np.fill_diagonal(table, np.inf)
    directions = np.array([voice.direction for voice in voices])
    chance = t.noise_s / np.array([voice.seconds for voice in voices])
    for left in range(len(voices), fewest, -1):
        a, b = divmod(int(table.argmin()), len(voices))
        if table[a, b] >= limit and left <= MOST_SPEAKERS:
            break
        voices[a], is_left[b] = voices[a] + voices[b], False
        directions[a], chance[a] = voices[a].direction, t.noise_s / voices[a].seconds
        row = 1 - np.einsum("nd,d->n", directions, directions[a]) - chance - chance[a]
        table[a] = table[:, a] = np.where(is_left, row, np.inf)
        table[b] = table[:, b] = table[a, a] = np.inf
    return [voices[n] for n in np.flatnonzero(is_left)]


def change_costs(pieces: Sequence[Piece], t: Thresholds) -> Floats:
    """The cost of a change of speaker before each piece."""
    return np.array((t.at_sentence, t.at_clause, t.at_word), np.float32)[[p.before for p in pieces]]


def best_path(scores: Floats, costs: Floats) -> Labels:
    """The Viterbi algorithm, on scores of [pieces, speakers]."""
    leaders, stays = np.zeros(len(scores), np.intp), np.zeros(scores.shape, bool)
    totals = np.zeros(scores.shape[1])
    for n, (score, cost) in enumerate(zip(scores, costs, strict=True)):
        leaders[n] = leader = totals.argmax()
        stays[n] = totals >= totals[leader] - cost
        totals = np.maximum(totals, totals[leader] - cost) + score
    labels, label = np.zeros(len(scores), np.intp), totals.argmax()
    for n in reversed(range(len(scores))):
        labels[n] = label
        label = label if stays[n, label] else leaders[n]
    return labels


def _chunks(pieces: Sequence[Piece]) -> list[Voice]:
    """Join neighbouring pieces within a sentence, since one alone is too noisy."""
    chunks: list[Voice] = []
    for piece in pieces:
        voice = Voice(piece.seconds * piece.embedding, piece.seconds)
        if chunks and piece.before is Break.WORD and chunks[-1].seconds < _CHUNK_S:
            voice += chunks.pop()
        chunks.append(voice)
    return chunks


def _cheapest_merge(
    voices: Sequence[Voice], labels: Labels, seconds: Floats, costs: Floats, t: RecordingThresholds
) -> tuple[float, Voice, Voice]:
    """Two speakers, and how much less the path would score were they one, without their changes."""
    places = np.unique(labels, return_inverse=True)[1]
    changes = np.zeros((len(voices), len(voices)))
    np.add.at(changes, (places[:-1], places[1:]), costs[1:])
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    turns, longest_s = np.bincount(places[firsts]), np.zeros(len(voices))
    np.maximum.at(longest_s, places[firsts], np.add.reduceat(seconds, firsts))
    # Scraps that are alike, such as laughs, add up in a long recording and still are no speaker.
    shares = np.minimum(1, _MOST_TURNS * longest_s / [voice.seconds for voice in voices])
    totals = [share * voice.total for share, voice in zip(shares, voices, strict=True)]

    def loss(a: int, b: int) -> float:
        apart = np.linalg.norm(totals[a]) + np.linalg.norm(totals[b])
        saved = min(shares[a], shares[b]) * (changes[a, b] + changes[b, a])
        trust = t.one_turn if min(turns[a], turns[b]) == 1 else 1
        return trust * float(apart - np.linalg.norm(totals[a] + totals[b]) - saved)

    least, a, b = min((loss(*pair), *pair) for pair in combinations(range(len(voices)), 2))
    return least, voices[a], voices[b]

"""Makes Parakeet's transducer look like any other decoder to the search.

At a frame, the transducer writes a token or a blank, and says how many frames to move on. Here the
blanks are summed out: a hypothesis has a probability of standing at each frame, and the probability
of its next token is the sum over all the frames that blanks lead to. To run off the last frame is
to end the text, so the blank's number serves as the end token.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dictation.decoding.search import Hypothesis, Stepper
from dictation.decoding.tokens import TokenIds, TokenTable
from dictation.engines.parakeet.checkpoint import BLANK, DURATIONS
from dictation.engines.parakeet.encoder import FRAME_S
from dictation.engines.parakeet.letters import add_chances, as_the_model_wrote
from dictation.runtime import Graph
from dictation.transcript import Floats

PREDICTOR = "predictor.onnx"
JOINT = "joint.onnx"

_NEGLIGIBLE = 1e-3
_NEVER = 1e-30
# A run costs about as much as this many more frames in it, so it also takes those that follow.
_FRAMES_PER_RUN = 4
# How far a token may move when its frames are encoded again.
_DRIFT_FRAMES = 2
# With a tenth of the blank's probability skipped speech comes back. A thousandth invents words.
_RARER_BLANK = 0.1

Places = dict[int, float]
"""The probability of standing at each frame."""


class Prediction(NamedTuple):
    """What the predictor makes of a text."""

    vector: Floats
    state: Floats


class Transducer:
    def __init__(self, graphs: Path) -> None:
        self._predictor = Graph(graphs / PREDICTOR)
        self._joint = Graph(graphs / JOINT)
        empty = np.zeros(int(self._predictor.inputs["state"][-1]), np.float32)
        self._last_read: tuple[Sequence[int], list[Prediction]] = ((), self.step([empty], [BLANK]))

    def step(self, states: Sequence[Floats], tokens: Sequence[int]) -> list[Prediction]:
        feed = {"tokens": np.array([tokens], np.int64), "state": np.array([states])}
        vectors, after = self._predictor.run(feed)
        return list(map(Prediction, vectors[0], after[0]))

    def read(self, text: Sequence[int]) -> list[Prediction]:
        """The prediction before each token, and after the last.

        Each reading of an utterance starts with the words of the one before, so those are kept.
        """
        known, predictions = self._last_read
        pairs = enumerate(zip(known, text, strict=False))
        same = next((index for index, (a, b) in pairs if a != b), min(len(known), len(text)))
        predictions = predictions[: same + 1]
        for token in text[same:]:
            predictions += self.step([predictions[-1].state], [token])
        if same < len(text):
            self._last_read = (tuple(text), predictions)
        return predictions

    def join(self, sums: Floats) -> tuple[Floats, Floats]:
        """For each frame plus prediction, the probabilities of the tokens and of the durations."""
        tokens, durations = self._joint.run({"sums": sums[None]})
        return tokens[0], durations[0]


@dataclass(frozen=True)
class Sound:
    """The encoded frames, and the rules by which they are read."""

    transducer: Transducer
    table: TokenTable
    frames: Floats
    blank_weights: Floats
    """For each frame, a factor on the blank's probability."""
    banned: TokenIds
    """The tokens that are never written."""
    last_seam_s: float
    """Up to here its frames were kept from earlier runs of the encoder; -inf if none was."""
    first_frame: int = 0
    """Those before it were not encoded, and hold no words."""

    def start(self, language: str, translate: bool, prefix: Sequence[int] = ()) -> Stepper:
        return TransducerStepper(self, prefix, 0.0)

    def after(self, prefix: Hypothesis) -> "TransducerStepper":
        """It goes on from the time of the last token."""
        return TransducerStepper(self, prefix.tokens, max(prefix.times_s, default=0.0))

    def scoring_after(self, prefix: Hypothesis, language: str) -> "TransducerStepper":
        """As `after`, but it may add to the last word, and takes that language's added letters."""
        return TransducerStepper(self, prefix.tokens, max(prefix.times_s, default=0.0), language)

    def with_fewer_blanks(self, spans: Sequence[tuple[float, float]]) -> "Sound":
        weights = self.blank_weights.copy()
        for start_s, end_s in spans:
            weights[round(start_s / FRAME_S) : round(end_s / FRAME_S) + 1] = _RARER_BLANK
        return replace(self, blank_weights=weights)


class _Visit(NamedTuple):
    frame: int
    weight: float
    """Times `tokens`, it gives the probability of coming to this frame and writing each."""
    tokens: Floats
    durations: list[float]


@dataclass
class _Row:
    text: tuple[int, ...]
    prediction: Prediction
    places: Places
    banned: TokenIds
    visits: list[_Visit] = field(default_factory=list)

    def after(self, token: int) -> tuple[Places, int]:
        """Where it stands once it has written `token`, and the likeliest frame for that token."""
        chances = [visit.weight * float(visit.tokens[token]) + _NEVER for visit in self.visits]
        if not chances:
            return dict(self.places), min(self.places, default=0)
        total = sum(chances)
        places: Places = {}
        for visit, chance in zip(self.visits, chances, strict=True):
            for frame, share in enumerate(visit.durations, start=visit.frame):
                places[frame] = places.get(frame, 0.0) + share * chance / total
        return places, self.visits[chances.index(max(chances))].frame


class TransducerStepper:
    def __init__(
        self, sound: Sound, prefix: Sequence[int], prefix_end_s: float, scored_in: str = ""
    ) -> None:
        """`prefix_end_s` is when the last token of `prefix` was heard."""
        self._transducer = transducer = sound.transducer
        self._sound = sound
        self._scored_in = scored_in
        self._frame_of: dict[tuple[int, ...], int] = {}
        prefix = as_the_model_wrote(prefix, sound.table)
        predictions = transducer.read(prefix)
        places, banned = {sound.first_frame: 1.0}, sound.banned
        if prefix and prefix_end_s >= sound.first_frame * FRAME_S:
            # Only its last token is looked for again, so a long prefix costs no more than a short.
            heard_at = min(int(prefix_end_s / FRAME_S), len(sound.frames) - 1)
            near = range(max(sound.first_frame, heard_at - _DRIFT_FRAMES), len(sound.frames))
            near = near[: heard_at + _DRIFT_FRAMES + 1 - near.start]
            before = _Row((), predictions[-2], {}, banned)
            tokens, durations = transducer.join(sound.frames[near] + before.prediction.vector)
            for frame, *chances in zip(near, tokens, durations.tolist(), strict=True):
                before.visits.append(_Visit(frame, 0.5 ** abs(frame - heard_at), *chances))
            places, _ = before.after(prefix[-1])
            if not scored_in:
                banned = np.union1d(banned, sound.table.extending)  # its last word stays as it is
        self._stand([_Row((), predictions[-1], places, banned)])

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        old = [self._rows[parent] for parent in parents]
        written = [as_the_model_wrote([token], self._sound.table) for token in tokens]
        tokens = [own[0] if own else BLANK for own in written]
        predictions = self._transducer.step([row.prediction.state for row in old], tokens)
        rows = []
        for row, token, own, prediction in zip(old, tokens, written, predictions, strict=True):
            if not own:
                rows.append(row)
                continue
            text = (*row.text, token)
            places, self._frame_of[text] = row.after(token)
            rows.append(_Row(text, prediction, places, self._sound.banned))
        self._stand(rows)

    def times_s(self, tokens: Sequence[int]) -> list[float]:
        """When each of `tokens` was heard. They are a text that the search went along."""
        frames = [0]
        for length in range(1, len(tokens) + 1):
            frames.append(max(frames[-1], self._frame_of.get(tuple(tokens[:length]), 0)))
        return [(frame + 0.5) * FRAME_S for frame in frames[1:]]

    def _stand(self, rows: list[_Row]) -> None:
        self._rows = rows
        self._follow_blanks()
        chances = np.full((len(rows), BLANK + 1), _NEVER, np.float32)
        for row, own in zip(rows, chances, strict=True):
            for visit in row.visits:
                own += np.float32(visit.weight) * visit.tokens
            own[BLANK] = _NEVER + sum(p for f, p in row.places.items() if f >= self._end)
        add_chances(chances, self._sound.table, self._scored_in)
        self.logits = np.log(chances)

    @property
    def _end(self) -> int:
        return len(self._sound.frames)

    def _follow_blanks(self) -> None:
        """Visit every frame at which a row may stand, for all rows in the same runs."""
        while wanted := [(row, span) for row in self._rows if (span := self._next_frames(row))]:
            frames = self._sound.frames
            sums = [frames[span.start : span.stop] + row.prediction.vector for row, span in wanted]
            tokens, durations = self._transducer.join(np.concatenate(sums))
            results = zip(tokens, durations.tolist(), strict=True)
            for row, span in wanted:
                for frame in span:
                    self._visit(row, frame, *next(results))

    def _next_frames(self, row: _Row) -> range:
        likely = (frame for frame, chance in row.places.items() if chance > _NEGLIGIBLE)
        first = min(likely, default=self._end)
        return range(first, min(first + _FRAMES_PER_RUN, self._end))

    def _visit(self, row: _Row, frame: int, tokens: Floats, durations: list[float]) -> None:
        weight = row.places.pop(frame, 0.0)
        if weight < _NEGLIGIBLE**2:
            return
        # What is taken from some tokens goes to the others at this frame, the blank among them.
        tokens[row.banned] = 0
        tokens[BLANK] = blank = tokens[BLANK] * self._sound.blank_weights[frame] + _NEVER
        weight /= float(tokens.sum())
        row.visits.append(_Visit(frame, weight, tokens, durations))
        for step in range(DURATIONS):
            later = frame + max(1, step)  # a blank always moves on
            row.places[later] = row.places.get(later, 0.0) + weight * float(blank) * durations[step]

"""What the recogniser asks of a speech model."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from dictation.audio.utterance import Utterance
from dictation.decoding.guards import SURE, Voicing
from dictation.decoding.search import NOTHING, Bias, Hypothesis, Stepper
from dictation.decoding.tokens import TokenTable
from dictation.transcript import Floats

# Keeps a one-word utterance from being cut short.
_TOKEN_SLACK = 8

LogProbs = Mapping[str, float]
"""By language."""


@dataclass(frozen=True)
class Capabilities:
    tokens_per_s: Mapping[str, float]
    """For each language that the model knows, the most tokens that speech plausibly takes."""
    most_tokens: int
    longest_s: float
    """The longest utterance to give the model, well under its hard limit."""
    translates: bool = False
    hears_language: bool = False
    """Whether it tells the language from the sound. It then writes only one in an utterance."""
    least_opening_log_prob: float = SURE
    """For a brief sound without pitch to count as a word: the bar for its first token."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.tokens_per_s)

    def token_budget(self, duration_s: float, language: str, per_s: float | None = None) -> int:
        tokens = math.ceil(duration_s * (per_s or self.tokens_per_s[language])) + _TOKEN_SLACK
        return min(tokens, self.most_tokens)


def among(languages: Collection[str], log_probs: LogProbs) -> dict[str, float]:
    """Relative to the best of `languages`, or all of a shortlist could seem equally unlikely."""
    best = max(log_probs[code] for code in languages)
    return {code: log_probs[code] - best for code in languages}


def _likeliest(log_probs: LogProbs, duration_s: float) -> str:
    return max(log_probs, key=log_probs.__getitem__)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    languages: tuple[str, ...]
    """Those that may be spoken."""
    choose_language: Callable[[LogProbs, float], str] = _likeliest
    """From the evidence in so many seconds of sound."""
    translate: bool = False
    prefix: Hypothesis = NOTHING
    """Whole words that the text must start with."""
    prefix_language: str | None = None
    """If given, the language is not chosen again."""
    draft: tuple[int, ...] = ()
    """What probably follows the prefix. A good guess makes the reading quicker."""
    bias: Bias | None = None
    without_terms: Callable[[str], str] = str
    """Takes the hotwords out of a text, since they say nothing about its language."""
    beam_width: int = 4
    tokens_per_s: float | None = None
    is_complete: bool = True
    """False while the speaker goes on. Costly checks for skipped speech then wait."""
    wants_times: bool = False
    """Whether to time the tokens, even if that takes another run of the decoder."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a model made of an utterance."""

    end: int
    """Of the sound that was read."""
    voicing: Voicing
    hypothesis: Hypothesis | None = None
    """The whole text, with the prefix. None if nothing was said."""
    language: str = ""
    language_log_probs: LogProbs = field(default_factory=dict)
    """For every language that the model knows."""
    boundaries_s: Sequence[float] | None = None
    """When each token starts, then when the last ends. None if they were not timed."""
    decoder_at: Callable[[int], Stepper] | None = None
    """Gives a decoder that has read so many of the tokens, to score other words there."""
    cache: Any = None
    """The engine's own. It saves work when the utterance has grown."""


class Encoding(Protocol):
    """One utterance as the encoder heard it. It can be decoded any number of times."""

    def start(self, language: str, translate: bool, prefix: Sequence[int] = ()) -> Stepper:
        """A decoder that has read `prefix`."""


class Engine(Protocol):
    capabilities: Capabilities
    tokens: TokenTable

    @property
    def accelerator(self) -> str:
        """Where the encoder really runs."""

    def read(
        self, utterance: Utterance, options: ReadOptions, earlier: Reading | None = None
    ) -> Reading:
        """Decode it, guard against invented words, and repair the model's own bad habits.

        `earlier` is the last reading of the same utterance, whose work is reused.
        """

    def encode_ahead(self, utterance: Utterance) -> Reading | None:
        """A reading of no words yet, to give to `read` as `earlier`. None if that saves nothing.

        It may run while another thread reads.
        """

    def encode(self, audio: Floats) -> Encoding:
        """The bare model, for warming it up and timing it."""

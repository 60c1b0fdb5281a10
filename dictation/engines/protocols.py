"""What the pipeline asks of a speech model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

from dictation.decoding.guards import SURE
from dictation.decoding.search import Stepper
from dictation.decoding.tokens import TokenTable
from dictation.transcript import Floats

# Keeps a one-word utterance from being cut short.
_TOKEN_SLACK = 8


@dataclass(frozen=True)
class Capabilities:
    tokens_per_s: Mapping[str, float]
    """For each language that the model knows, the most tokens that speech plausibly takes."""
    most_tokens: int
    longest_s: float
    """The longest utterance to give the model, well under its hard limit."""
    translates: bool = False
    least_opening_log_prob: float = SURE
    """For a brief sound without pitch to count as a word: the bar for its first token."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.tokens_per_s)

    def token_budget(self, duration_s: float, language: str, per_s: float | None = None) -> int:
        tokens = math.ceil(duration_s * (per_s or self.tokens_per_s[language])) + _TOKEN_SLACK
        return min(tokens, self.most_tokens)


class Encoding(Protocol):
    """One utterance as the encoder heard it. It can be decoded any number of times."""

    def language_log_probs(self) -> Mapping[str, float]: ...

    def no_speech(self) -> float:
        """The model's probability that nobody speaks; 0 if it has no opinion."""

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> Stepper:
        """A decoder that has read `prefix`. It is quicker if `draft` is close to what follows."""

    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> list[float] | None:
        """The seconds at which each token starts, then the end; None if the model cannot tell."""


class TimedStepper(Stepper, Protocol):
    def times_s(self, tokens: Sequence[int]) -> list[float]:
        """When each token was heard, for a text that the search went along."""


@runtime_checkable
class TimedEncoding(Encoding, Protocol):
    """From a model that writes each token at a moment of the sound, so that times cost nothing."""

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> TimedStepper: ...

    @property
    def last_seam_s(self) -> float:
        """Up to here its frames were kept from earlier runs of the encoder; -inf if none was."""

    def resuming_at(self, time_s: float) -> Self:
        """For a prefix whose last token was heard then."""

    def insisting_on(self, spans: Sequence[tuple[float, float]]) -> Self:
        """Readier to write something in those stretches."""


class Encoder(Protocol):
    def encode(self, audio: Floats) -> Encoding: ...


class Engine(Encoder, Protocol):
    capabilities: Capabilities
    tokens: TokenTable

    @property
    def accelerator(self) -> str:
        """Where the encoder really runs."""

    def growing_encoder(self) -> Encoder:
        """An encoder for one utterance as it grows. It may reuse its work on the start."""


@runtime_checkable
class LanguageBlindEngine(Engine, Protocol):
    """A model that is told no language and reports none. Only its text shows which it chose."""

    def steered_encoder(self, language: str) -> Encoder:
        """A growing encoder whose encodings lean to `language`, and keep to its script."""

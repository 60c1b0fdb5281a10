"""Chooses an utterance's language with a model that hears it, and is then told which to write."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dictation.audio.utterance import Utterance
from dictation.decoding.search import Decoded
from dictation.engines.protocols import Encoder, Encoding, Engine
from dictation.pipeline.language import LanguageTracker, among

Read = Callable[[Encoding, str, Callable[[], Encoder]], Decoded | None]
"""Decodes an encoding in a language. The function makes encoders for parts of the utterance."""


@dataclass(frozen=True)
class Continuation:
    """What follows the settled words."""

    decoded: Decoded | None
    language: str
    log_probs: Mapping[str, float]
    """For every language that the model knows."""
    encoding: Encoding | None = None


class ToldLanguage:
    """For one utterance as it grows. The language is fixed once a word has settled."""

    def __init__(
        self, engine: Engine, languages: tuple[str, ...], tracker: LanguageTracker
    ) -> None:
        self._engine = engine
        self._languages = languages
        self._tracker = tracker
        self._encoder = engine.growing_encoder()
        self._language = languages[0]
        self._log_probs: Mapping[str, float] = {}

    def read(self, utterance: Utterance, settled: Decoded, read: Read) -> Continuation:
        encoding = self._encoder.encode(utterance.audio)
        if not settled.tokens:
            self._log_probs = encoding.language_log_probs()
            allowed = among(self._languages, self._log_probs)
            self._language = self._tracker.guess(allowed, utterance.duration_s)
        decoded = read(encoding, self._language, self._engine.growing_encoder)
        return Continuation(decoded, self._language, self._log_probs, encoding)

"""Engines wrapped for the hotword benchmark."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Self

from tokenizers import Tokenizer

from dictation.decoding.search import Stepper
from dictation.engines.protocols import Encoder, Encoding, Engine, LanguageBlindEngine
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.transcript import Floats

# In nats. Much more, and the text falls apart.
FLAT_BOOST = 2.0


class RememberingEngine:
    """Encodes each utterance once, however often it is read."""

    def __init__(self, engine: Engine) -> None:
        self.capabilities, self.tokens = engine.capabilities, engine.tokens
        self._engine = engine
        self._encodings: dict[bytes, Encoding] = {}

    def encode(self, audio: Floats) -> Encoding:
        key = audio.tobytes()
        if key not in self._encodings:
            self._encodings[key] = self._engine.encode(audio)
        return self._encodings[key]

    def growing_encoder(self) -> Self:
        return self

    def forget(self) -> None:
        self._encodings.clear()


class _RememberingBlindEngine(RememberingEngine):
    def steered_encoder(self, language: str) -> Encoder:
        assert isinstance(self._engine, LanguageBlindEngine)
        return self._engine.steered_encoder(language)


def remembering(engine: Engine) -> RememberingEngine:
    is_blind = isinstance(engine, LanguageBlindEngine)
    return (_RememberingBlindEngine if is_blind else RememberingEngine)(engine)


class FlatlyBoosted:
    """The usual logit bias: each token of each term is raised at every step."""

    def __init__(self, engine: Engine) -> None:
        self.capabilities, self.tokens = engine.capabilities, engine.tokens
        self.boosted: list[int] = []
        self._engine = engine

    def encode(self, audio: Floats) -> Encoding:
        return _BoostedEncoding(self._engine.encode(audio), self.boosted)

    def growing_encoder(self) -> Self:
        return self


class _BoostedEncoding:
    def __init__(self, encoding: Encoding, boosted: list[int]) -> None:
        self._encoding, self._boosted = encoding, boosted

    def language_log_probs(self) -> Mapping[str, float]:
        return self._encoding.language_log_probs()

    def no_speech(self) -> float:
        return self._encoding.no_speech()

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> Stepper:
        return _BoostedStepper(
            self._encoding.start(language, translate, prefix, draft), self._boosted
        )


class _BoostedStepper:
    def __init__(self, stepper: Stepper, boosted: list[int]) -> None:
        self._stepper, self._boosted = stepper, boosted

    @property
    def logits(self) -> Floats:
        logits = self._stepper.logits.copy()
        logits[:, self._boosted] += FLAT_BOOST
        return logits

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        self._stepper.advance(parents, tokens)


def tokens_of(terms: list[str], model: str) -> list[int]:
    """The tokens of each term in mid-sentence, with and without a capital."""
    # The other tokenizers add the leading space by themselves.
    lead = " " if model.startswith("whisper") else ""
    family = "moonshine-tiny" if model.startswith("moonshine") else model
    forms = [lead + form for term in terms for form in (term, term.capitalize())]
    encoded = _tokenizer(family).encode_batch(forms, add_special_tokens=False)
    return sorted({token for each in encoded for token in each.ids})


@cache
def _tokenizer(model: str) -> Tokenizer:
    Library().install(model, Watcher())
    return Tokenizer.from_file(str(Library().root / model / "tokenizer.json"))

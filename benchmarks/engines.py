"""Engines wrapped for the hotword benchmark."""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
from tokenizers import Tokenizer

from benchmarks.contestants import CACHE
from dictation.decoding.search import Hypothesis, Stepper, search
from dictation.engines.parakeet.engine import Parakeet
from dictation.engines.protocols import Engine, Reading
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.transcript import Floats

# In nats. Much more, and the text falls apart.
FLAT_BOOST = 2.0


def remembering(engine: Engine) -> Engine:
    """A copy that encodes a whole utterance once, however often it is read.

    Parakeet's frames are small and slow to make, so they are kept in .cache too.
    """
    other: Any = copy.copy(engine)

    @lru_cache(maxsize=16)
    def encode(steering: tuple[str | None, ...], samples: bytes) -> Any:
        encoder, audio = engine.growing_encoder(*steering), np.frombuffer(samples, np.float32)
        if isinstance(engine, Parakeet):
            key = hashlib.sha256(str(steering).encode() + samples).hexdigest()[:20]
            path = CACHE / "encoded" / f"{key}.npy"
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                np.save(path, encoder.encoder.hear(audio))
            encoder = replace(
                encoder, encoder=SimpleNamespace(hear=lambda _, may_refresh: np.load(path), kept=0)
            )
        return encoder.encode(audio)

    other.growing_encoder = lambda *steering: SimpleNamespace(
        encode=lambda audio, may_refresh=False: encode(steering, audio.tobytes())
    )
    return other


def flatly_boosted(engine: Engine, boosted: list[int]) -> Engine:
    """A copy with the usual logit bias: each of the tokens is raised at every step."""
    other: Any = copy.copy(engine)

    def boosting(stepper: Stepper, *given: Any, **how: Any) -> Hypothesis:
        return search(_BoostedStepper(stepper, boosted), *given, **how)

    def read(*given: Any) -> Reading:
        with patch("dictation.engines.searching.search", boosting):
            return engine.read(*given)

    other.read = read
    return other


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

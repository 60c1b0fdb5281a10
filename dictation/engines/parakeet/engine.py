"""Runs Parakeet's converted graphs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from dictation.decoding.tokens import TokenIds, TokenTable, read_pieces
from dictation.engines.accelerators import PlacedGraph
from dictation.engines.parakeet.checkpoint import BLANK, TOKENIZER, read_checkpoint
from dictation.engines.parakeet.encoder import FRAME_S, GrowingEncoder
from dictation.engines.parakeet.steering import primer, tokens_of_other_scripts
from dictation.engines.parakeet.transducer import Sound, Transducer, TransducerStepper
from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError
from dictation.transcript import Floats

LANGUAGES = (
    *("en", "bg", "cs", "da", "de", "el", "es", "et", "fi", "fr", "hr", "hu", "it"),
    *("lt", "lv", "mt", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk"),
)
# Greek takes the most, at about a token for every two letters.
_TOKENS_PER_S = 20.0
# With a tenth of the blank's probability skipped speech comes back. A thousandth invents words.
_CHEAPER_BLANK = 0.1


class Parakeet:
    capabilities = Capabilities(
        dict.fromkeys(LANGUAGES, _TOKENS_PER_S),
        most_tokens=600,
        longest_s=25.0,
        # It is often unsure how a real word starts, and writes little but murmurs for noise.
        least_opening_log_prob=-1.5,
    )

    def __init__(self, folder: Path, graphs: Path, encoder: PlacedGraph) -> None:
        self._checkpoint = read_checkpoint(folder)
        self._encoder = encoder
        self._transducer = Transducer(graphs)
        pieces = read_pieces(folder / TOKENIZER)
        if len(pieces) != BLANK + 1:
            raise DictationError(
                f"{folder / TOKENIZER} has {len(pieces):,} tokens, not {BLANK + 1:,}.",
                "Use the tokenizer that came with the weights.",
            )
        self.tokens = TokenTable(pieces, end=BLANK)
        self._foreign = cache(partial(tokens_of_other_scripts, self.tokens))

    @property
    def accelerator(self) -> str:
        return self._encoder.accelerator

    def encode(self, audio: Floats) -> "_Encoding":
        return self.growing_encoder().encode(audio)

    def growing_encoder(self) -> "_GrowingEncoder":
        encoder = GrowingEncoder(self._encoder, self._checkpoint)
        return _GrowingEncoder(encoder, self._transducer, self.tokens, np.zeros(0, np.intp))

    def steered_encoder(self, language: str) -> "_GrowingEncoder":
        encoder = GrowingEncoder(self._encoder, self._checkpoint, primer(language))
        return _GrowingEncoder(encoder, self._transducer, self.tokens, self._foreign(language))


@dataclass(frozen=True)
class _GrowingEncoder:
    encoder: GrowingEncoder
    transducer: Transducer
    tokens: TokenTable
    banned: TokenIds

    def encode(self, audio: Floats) -> "_Encoding":
        frames = self.encoder.hear(audio)
        sound = Sound(frames, np.ones(len(frames), np.float32), self.banned, self.tokens.extending)
        return _Encoding(self.transducer, sound, self.encoder.kept * FRAME_S or -math.inf)


@dataclass(frozen=True)
class _Encoding:
    transducer: Transducer
    sound: Sound
    last_seam_s: float
    prefix_end_s: float = 0.0

    def language_log_probs(self) -> Mapping[str, float]:
        return dict.fromkeys(LANGUAGES, 0.0)

    def no_speech(self) -> float:
        return 0.0

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> TransducerStepper:
        return TransducerStepper(self.transducer, self.sound, prefix, self.prefix_end_s)

    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> None:
        return None

    def resuming_at(self, time_s: float) -> "_Encoding":
        return replace(self, prefix_end_s=time_s)

    def insisting_on(self, spans: Sequence[tuple[float, float]]) -> "_Encoding":
        weights = self.sound.blank_weights.copy()
        for start_s, end_s in spans:
            weights[round(start_s / FRAME_S) : round(end_s / FRAME_S) + 1] = _CHEAPER_BLANK
        return replace(self, sound=replace(self.sound, blank_weights=weights))

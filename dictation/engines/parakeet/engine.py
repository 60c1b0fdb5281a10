"""Reads an utterance with Parakeet's converted graphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.decoding.guards import Voicing
from dictation.decoding.search import Bias, Hypothesis
from dictation.decoding.tokens import TokenIds, TokenTable, read_pieces
from dictation.engines.accelerators import PlacedGraph
from dictation.engines.parakeet.checkpoint import BLANK, TOKENIZER, read_checkpoint
from dictation.engines.parakeet.encoder import FRAME_S, GrowingEncoder
from dictation.engines.parakeet.language import (
    LANGUAGES,
    LanguageCheck,
    primer,
    tokens_of_other_scripts,
)
from dictation.engines.parakeet.letters import restored, with_added_letters
from dictation.engines.parakeet.repairs import Decoder
from dictation.engines.parakeet.transducer import Sound, Transducer
from dictation.engines.protocols import Capabilities, Reading, ReadOptions
from dictation.engines.searching import unless_invented, voicing_of
from dictation.errors import DictationError
from dictation.transcript import Floats

# Greek takes the most, at about a token for every two letters.
_TOKENS_PER_S = 20.0
# From this length on, an utterance that had to be steered will have to be again.
_LASTING_S = 2.5


@dataclass(frozen=True)
class _GrowingEncoder:
    encoder: GrowingEncoder
    transducer: Transducer
    tokens: TokenTable
    banned: TokenIds

    def encode(self, audio: Floats) -> Sound:
        frames = self.encoder.hear(audio)
        blank_weights, seam_s = np.ones(len(frames), np.float32), self.encoder.kept * FRAME_S
        return Sound(
            self.transducer, self.tokens, frames, blank_weights, self.banned, seam_s or -math.inf
        )


@dataclass
class _Cache:
    encoders: dict[str | None, _GrowingEncoder] = field(default_factory=dict)
    """By the language that they steer to."""
    steered_to: str | None = None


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
        self.tokens = TokenTable(with_added_letters(pieces), end=BLANK)
        self._foreign = cache(partial(tokens_of_other_scripts, self.tokens))

    @property
    def accelerator(self) -> str:
        return self._encoder.accelerator

    def read(
        self, utterance: Utterance, options: ReadOptions, earlier: Reading | None = None
    ) -> Reading:
        """A text in a language that is not allowed is read a second time, steered."""
        if earlier and utterance.is_heard_by(earlier.end):
            return earlier
        if (voicing := voicing_of(utterance, earlier)).absent:
            return Reading(end=utterance.end, voicing=voicing)
        kept: _Cache = (earlier and earlier.cache) or _Cache()
        decode = partial(self._decode, utterance, options, voicing, kept)
        check = LanguageCheck(self.tokens, options)
        sound, rest = decode(kept.steered_to)
        log_probs = check.log_probs(rest)
        language = check.choose(log_probs, utterance.duration_s)
        if rest and not kept.steered_to and check.is_foreign(rest):
            steered_sound, steered = decode(language)
            # Someone who really speaks another language keeps their words, if the script is right.
            is_better = steered and (check.has_other_script(rest) or not check.is_foreign(steered))
            if steered and steered.tokens and is_better:
                sound, rest, log_probs = steered_sound, steered, check.log_probs(steered)
                kept.steered_to = language if utterance.duration_s >= _LASTING_S else None
        if rest is None:
            return Reading(end=utterance.end, voicing=voicing, cache=kept)
        written_in = check.written_in(log_probs, language)
        found = options.prefix.followed_by(restored(rest, self.tokens, written_in, utterance.audio))
        return Reading(
            end=utterance.end,
            voicing=voicing,
            hypothesis=found,
            language=language,
            language_log_probs=log_probs,
            boundaries_s=self._boundaries(found, utterance.duration_s),
            decoder_at=lambda place: sound.scoring_after(found.until(place), written_in),
            cache=kept,
        )

    def encode(self, audio: Floats) -> Sound:
        return self.growing_encoder().encode(audio)

    def growing_encoder(self, steered_to: str | None = None) -> _GrowingEncoder:
        """A steered one hears a sentence in that language first, and keeps to its script."""
        if steered_to is None:
            encoder, banned = GrowingEncoder(self._encoder, self._checkpoint), np.zeros(0, np.intp)
        else:
            encoder = GrowingEncoder(self._encoder, self._checkpoint, primer(steered_to))
            banned = self._foreign(steered_to)
        return _GrowingEncoder(encoder, self._transducer, self.tokens, banned)

    def _decode(
        self,
        utterance: Utterance,
        options: ReadOptions,
        voicing: Voicing,
        kept: _Cache,
        steered_to: str | None,
    ) -> tuple[Sound, Hypothesis | None]:
        if steered_to not in kept.encoders:
            kept.encoders[steered_to] = self.growing_encoder(steered_to)
        sound = kept.encoders[steered_to].encode(utterance.audio)

        def encode_part(audio: Floats) -> Sound:
            return self.growing_encoder(steered_to).encode(audio)

        def decode(bias: Bias | None, draft: Sequence[int]) -> Hypothesis:
            decoder = Decoder(self, encode_part, utterance, options, bias)
            # Pressed for words, the model would make some up for a cough.
            is_speech = options.prefix.tokens or voicing.clear or voicing.is_word_like
            return decoder.decode_all(sound) if is_speech else decoder.decode(sound)

        return sound, unless_invented(decode, self, options, voicing)

    def _boundaries(self, found: Hypothesis, end_s: float) -> list[float]:
        """From when each token was heard. Only the next word ends a word."""
        boundaries = [end_s]
        for token, time_s in zip(reversed(found.tokens), reversed(found.times_s), strict=True):
            is_sounded = self.tokens.letters([token])
            boundaries.append(min(time_s, boundaries[-1]) if is_sounded else boundaries[-1])
        return boundaries[::-1]

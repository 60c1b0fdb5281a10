"""Reads an utterance with Parakeet's converted graphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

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
from dictation.transcript import SAMPLE_RATE, Floats

# Greek takes the most, at about a token for every two letters.
_TOKENS_PER_S = 20.0
# From this length on, an utterance that had to be steered will have to be again.
_LASTING_S = 2.5
# If live speech is not heard, the encoder starts again this long before its end.
_RESTART_S = 2.0
# Less would not be noticed as a gap, and so would never be read.
_LEAST_LEFT_OUT_S = 1.2
_KEPT_PARTS = 8


@dataclass(frozen=True)
class _GrowingEncoder:
    encoder: GrowingEncoder
    transducer: Transducer
    tokens: TokenTable
    banned: TokenIds

    def encode(self, audio: Floats, may_refresh: bool = False) -> Sound:
        frames = self.encoder.hear(audio, may_refresh=may_refresh)
        blank_weights, seam_s = np.ones(len(frames), np.float32), self.encoder.kept * FRAME_S
        return Sound(
            self.transducer, self.tokens, frames, blank_weights, self.banned, seam_s or -math.inf
        )


class _Way(NamedTuple):
    """Of encoding an utterance."""

    steered_to: str | None = None
    first_frame: int = 0


@dataclass
class _Encodings:
    """Of one utterance, as it grows."""

    encoders: dict[_Way, _GrowingEncoder] = field(default_factory=dict)
    parts: dict[tuple[str | None, int], Sound] = field(default_factory=dict)
    """The stretches that were last read alone. The next reading has the same gaps."""


@dataclass(frozen=True)
class _Cache:
    """What a reading leaves for the next one."""

    encodings: _Encodings = field(default_factory=_Encodings)
    way: _Way = field(default_factory=_Way)
    """The one that the next partial starts with."""
    steered_to: str | None = None
    """The language that the utterance had to be steered to."""
    is_complete: bool = False
    """Whether the reading took the utterance as complete."""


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
        kept: _Cache = (earlier and earlier.cache) or _Cache()
        # The other ways hear more of speech that is cut off, but get more words wrong.
        way = _Way(kept.steered_to) if options.is_complete else kept.way
        is_good_enough = way == kept.way or kept.is_complete
        if earlier and earlier.hypothesis and is_good_enough and utterance.is_heard_by(earlier.end):
            return earlier
        if (voicing := voicing_of(utterance, earlier)).absent:
            return Reading(end=utterance.end, voicing=voicing)
        decode = partial(self._decode, utterance, options, voicing, kept.encodings)
        check, is_lasting = LanguageCheck(self.tokens, options), utterance.duration_s >= _LASTING_S
        used, sound, rest = decode(way)
        if used != way:
            # Short speech is mostly heard once it has grown, and better than after a primer.
            kept = replace(kept, way=used if is_lasting else way)
        log_probs = check.log_probs(rest)
        language = check.choose(log_probs, utterance.duration_s)
        if rest and not way.steered_to and check.is_foreign(rest):
            _, steered_sound, steered = decode(_Way(language))
            # Someone who really speaks another language keeps their words, if the script is right.
            is_better = steered and (check.has_other_script(rest) or not check.is_foreign(steered))
            if steered and steered.tokens and is_better:
                sound, rest, log_probs = steered_sound, steered, check.log_probs(steered)
                steered_to = language if is_lasting else None
                kept = replace(kept, way=_Way(steered_to), steered_to=steered_to)
        kept = replace(kept, is_complete=options.is_complete)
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

    def encode_ahead(self, utterance: Utterance) -> Reading:
        kept, voicing = _Cache(), voicing_of(utterance, None)
        if not voicing.absent:
            self._encode_in(utterance, kept.encodings, kept.way)
        return Reading(end=utterance.start, voicing=voicing, cache=kept)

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
        encodings: _Encodings,
        way: _Way,
    ) -> tuple[_Way, Sound, Hypothesis | None]:
        """With the way whose words were taken, which is another if `way` heard no speech."""
        may_refresh = not options.is_complete  # nobody waits for it then
        encode_in = cache(partial(self._encode_in, utterance, encodings, may_refresh=may_refresh))
        used, other = way, _other_way(utterance, options)

        def encode_part(audio: Floats) -> Sound:
            key = (way.steered_to, hash(audio.tobytes()))
            known = encodings.parts.pop(key, None)
            part = known or self.growing_encoder(way.steered_to).encode(audio)
            encodings.parts = dict([*encodings.parts.items(), (key, part)][-_KEPT_PARTS:])
            return part

        def decode(bias: Bias | None, draft: Sequence[int]) -> Hypothesis:
            nonlocal used
            decoder, sound = Decoder(self, encode_part, utterance, options, bias), encode_in(way)
            # Pressed for words, the model would make some up for a cough.
            if not (options.prefix.tokens or voicing.clear or voicing.is_word_like):
                return decoder.decode(sound)
            encode_otherwise = partial(encode_in, other) if voicing.clear else None
            found, heard_in = decoder.decode_all(sound, encode_otherwise)
            used = way if heard_in is sound else other
            return found

        known = set(encodings.encoders)
        found = unless_invented(decode, self, options, voicing)
        if other not in {used, *known}:  # it heard no more
            encodings.encoders.pop(other, None)
        return used, encode_in(used), found

    def _encode_in(
        self, utterance: Utterance, encodings: _Encodings, way: _Way, *, may_refresh: bool = False
    ) -> Sound:
        if way not in encodings.encoders:
            encodings.encoders[way] = self.growing_encoder(way.steered_to)
        first, first_s = way.first_frame, way.first_frame * FRAME_S
        audio = utterance.audio[round(first_s * SAMPLE_RATE) :]
        sound = encodings.encoders[way].encode(audio, may_refresh)
        if not first:
            return sound
        return replace(
            sound,
            frames=np.pad(sound.frames, ((first, 0), (0, 0))),
            blank_weights=np.pad(sound.blank_weights, (first, 0)),
            last_seam_s=sound.last_seam_s + first_s,
            first_frame=first,
        )

    def _boundaries(self, found: Hypothesis, end_s: float) -> list[float]:
        """From when each token was heard. Only the next word ends a word."""
        boundaries = [end_s]
        for token, time_s in zip(reversed(found.tokens), reversed(found.times_s), strict=True):
            is_sounded = self.tokens.letters([token])
            boundaries.append(min(time_s, boundaries[-1]) if is_sounded else boundaries[-1])
        return boundaries[::-1]


def _other_way(utterance: Utterance, options: ReadOptions) -> _Way:
    """For speech that the encoder took for none. A primer cures that two times in three."""
    primed = options.languages[0] if len(options.languages) == 1 else None
    left_out_s = utterance.duration_s - _RESTART_S
    # Once it is complete, the repairs find the words. Live, they would cost more each time.
    restarts = not options.is_complete and left_out_s >= _LEAST_LEFT_OUT_S
    return _Way(primed, round(left_out_s / FRAME_S) if restarts else 0)

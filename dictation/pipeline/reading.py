"""Decodes one utterance, behind the guards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Decoded, Stepper, search
from dictation.engines.protocols import Encoder, Encoding, Engine, TimedEncoding
from dictation.hotwords.bias import Bias
from dictation.pipeline.timed_reading import TimedReading

# Two halves differ a little from the whole even when it skipped nothing.
_RECOVERED_SHARE = 1.12


@dataclass(frozen=True, kw_only=True)
class Reader:
    engine: Engine
    language: str
    translate: bool
    tokens_per_s: float | None
    bias: Bias | None
    width: int
    new_encoder: Callable[[], Encoder]
    """For a part of the utterance that is heard again by itself."""

    def read(
        self,
        utterance: Utterance,
        encoding: Encoding,
        voicing: guards.Voicing,
        prefix: Decoded = NOTHING,
        draft: Sequence[int] = (),
    ) -> Decoded | None:
        """What follows `prefix`; None if nothing was said."""
        if prefix.tokens or voicing.clear:
            decoded = self._decode_all(utterance, encoding, self.bias, prefix, draft)
            return decoded if prefix.tokens or self._is_speech(decoded, encoding, voicing) else None
        # A doubtful sound is judged without hotwords, so that they never turn noise into text.
        decode = self._decode_all if voicing.is_word_like else self._decode
        plain = decode(utterance, encoding, None, NOTHING, draft)
        if not self._is_speech(plain, encoding, voicing):
            return None
        return decode(utterance, encoding, self.bias, NOTHING, plain.tokens) if self.bias else plain

    def recover_skipped(self, utterance: Utterance, decoded: Decoded, settled: Decoded) -> Decoded:
        """If there is too little text for so much voice, see whether two halves give more."""
        if decoded.times_s:  # `read` has seen to every stretch
            return decoded
        return self.keeping(settled, decoded, self._by_halves(utterance, decoded))

    def keeping(self, settled: Decoded, decoded: Decoded, fuller: Decoded) -> Decoded:
        """The `settled` words and the rest of `fuller`, if that is more than `decoded` has."""
        if fuller is decoded or not settled.tokens:
            return fuller
        after = _end_of_likest_start(settled.tokens, fuller.tokens)
        spliced = settled.followed_by(
            fuller.since(self.engine.tokens.next_word(fuller.tokens, after))
        )
        return spliced if len(spliced.tokens) > len(decoded.tokens) else decoded

    def decode(self, utterance: Utterance, encoding: Encoding) -> Decoded:
        """A part of an utterance that has passed the guards as a whole."""
        return self._decode(utterance, encoding, self.bias)

    def _decode_all(
        self,
        utterance: Utterance,
        encoding: Encoding,
        bias: Bias | None,
        prefix: Decoded,
        draft: Sequence[int],
    ) -> Decoded:
        """Where the model gives times, they show what it left out or wrote twice."""
        if not isinstance(encoding, TimedEncoding):
            return self._decode(utterance, encoding, bias, prefix, draft)

        def decode(sound: Utterance, heard: Encoding, after: Decoded) -> Decoded:
            return self._decode(sound, heard, bias, after)

        table = self.engine.tokens
        return TimedReading(utterance, prefix, table, decode, self.new_encoder).read(encoding)

    def _by_halves(self, utterance: Utterance, decoded: Decoded) -> Decoded:
        if not guards.may_have_skipped(self.engine.tokens.text(decoded.tokens), utterance.voiced_s):
            return decoded
        first, second = (
            self._by_halves(half, self.decode(half, self.new_encoder().encode(half.audio)))
            for half in utterance.halves()
        )
        joined = first.followed_by(second)
        is_fuller = len(joined.tokens) >= _RECOVERED_SHARE * len(decoded.tokens)
        return joined if first.ended and second.ended and is_fuller else decoded

    def _decode(
        self,
        utterance: Utterance,
        encoding: Encoding,
        bias: Bias | None,
        prefix: Decoded = NOTHING,
        draft: Sequence[int] = (),
    ) -> Decoded:
        capabilities = self.engine.capabilities
        budget = capabilities.token_budget(utterance.duration_s, self.language, self.tokens_per_s)
        run = partial(
            search,
            table=self.engine.tokens,
            budget=budget - len(prefix.tokens),
            width=self.width,
            bias=bias,
            prefix=prefix.tokens,
        )
        if isinstance(encoding, TimedEncoding):
            resumed = encoding.resuming_at(max(prefix.times_s, default=0.0))
            timed = resumed.start(self.language, self.translate, prefix.tokens)
            decoded = run(timed, may_stop_early=False)
            return replace(decoded, times_s=tuple(timed.times_s(decoded.tokens)))

        def start() -> Stepper:
            stepper = encoding.start(self.language, self.translate, prefix.tokens, draft)
            if prefix.tokens:  # it ends with a settled word, which must stay as it is
                stepper.logits[0, self.engine.tokens.extending] = -np.inf
            return stepper

        decoded = run(start())
        if guards.has_looped(decoded):
            # Cutting the loop off would lose whatever was said after it.
            return run(start(), banned=guards.repeating_tokens)
        return decoded

    def _is_speech(self, decoded: Decoded, encoding: Encoding, voicing: guards.Voicing) -> bool:
        text = self.engine.tokens.text(decoded.tokens)
        least = self.engine.capabilities.least_opening_log_prob
        return not guards.is_invented(text, decoded, encoding.no_speech(), voicing, least)


def _end_of_likest_start(start: Sequence[int], text: Sequence[int]) -> int:
    """The length of the start of `text` that is the fewest edits away from `start`."""
    edits = list(range(len(text) + 1))
    for token in start:
        above, edits = edits, [edits[0] + 1]
        for index, other in enumerate(text):
            edits.append(min(above[index] + (token != other), above[index + 1] + 1, edits[-1] + 1))
    return max(range(len(edits)), key=lambda length: (-edits[length], length))

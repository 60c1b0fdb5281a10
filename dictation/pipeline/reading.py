"""Decodes one utterance, behind the guards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.bias import Bias
from dictation.decoding.search import Decoded, search
from dictation.engines.protocols import Encoding, Engine

# Two halves differ a little from the whole even when it skipped nothing.
_RECOVERED_SHARE = 1.2


@dataclass(frozen=True, kw_only=True)
class Reader:
    engine: Engine
    language: str
    translate: bool
    tokens_per_s: float | None
    bias: Bias | None
    width: int

    def read(
        self,
        utterance: Utterance,
        encoding: Encoding,
        voicing: guards.Voicing,
        prefix: Sequence[int] = (),
    ) -> Decoded | None:
        """What follows `prefix`; None if nothing was said."""
        if prefix or voicing.clear:
            decoded = self._decode(utterance, encoding, self.bias, prefix)
            return decoded if prefix or self._is_speech(decoded, encoding, voicing) else None
        # A doubtful sound is judged without hotwords, so that they never turn noise into text.
        plain = self._decode(utterance, encoding, None)
        if not self._is_speech(plain, encoding, voicing):
            return None
        return self._decode(utterance, encoding, self.bias) if self.bias else plain

    def recover_skipped(self, utterance: Utterance, decoded: Decoded) -> Decoded:
        """If there is too little text for so much voice, see whether two halves give more."""
        if not guards.may_have_skipped(self.engine.tokens.text(decoded.tokens), utterance.voiced_s):
            return decoded
        first, second = (
            self.recover_skipped(
                half, self._decode(half, self.engine.encode(half.audio), self.bias)
            )
            for half in utterance.halves()
        )
        tokens = first.tokens + second.tokens
        if not (first.ended and second.ended) or len(tokens) < _RECOVERED_SHARE * len(
            decoded.tokens
        ):
            return decoded
        return Decoded(tokens, first.log_probs[:-1] + second.log_probs, ended=True)

    def _decode(
        self,
        utterance: Utterance,
        encoding: Encoding,
        bias: Bias | None,
        prefix: Sequence[int] = (),
    ) -> Decoded:
        capabilities = self.engine.capabilities
        budget = capabilities.token_budget(utterance.duration_s, self.language, self.tokens_per_s)
        start = partial(encoding.start, self.language, self.translate, prefix)
        run = partial(
            search,
            table=self.engine.tokens,
            budget=budget - len(prefix),
            width=self.width,
            bias=bias,
            prefix=prefix,
        )
        decoded = run(start())
        if guards.has_looped(decoded):
            # Cutting the loop off would lose whatever was said after it.
            return run(start(), banned=guards.repeating_tokens)
        return decoded

    def _is_speech(self, decoded: Decoded, encoding: Encoding, voicing: guards.Voicing) -> bool:
        text = self.engine.tokens.text(decoded.tokens)
        return not guards.is_invented(text, decoded, encoding.no_speech(), voicing)

"""Keeps a model that cannot be told a language to the languages that the user chose."""

import re
from collections.abc import Mapping

from dictation.audio.utterance import Utterance
from dictation.decoding.search import Decoded
from dictation.engines.protocols import Encoder, LanguageBlindEngine
from dictation.hotwords.lexicon import Lexicon
from dictation.letters import script_of, scripts_in
from dictation.pipeline.language import LanguageTracker, among
from dictation.pipeline.told_language import Continuation, Read
from dictation.text.written_language import log_likelihoods

# In nats. Languages that explain a text about equally well are all possible.
_CLOSE = 2.5
# From this length on, a second reading that was needed will be needed again.
_LASTING_S = 2.5
# What the model writes for a short word in a language that it has not recognised.
_MURMUR = re.compile(r"\W*(mm|mm-hmm|uh-huh|yeah)\W*", re.IGNORECASE)
_SENTENCE = re.compile(r"[^.?!]+")


class LanguageHold:
    """For one utterance as it grows. A text in another language is read a second time, steered."""

    def __init__(
        self,
        engine: LanguageBlindEngine,
        languages: tuple[str, ...],
        tracker: LanguageTracker,
        hotwords: Lexicon,
    ) -> None:
        self._engine = engine
        self._languages = languages
        self._tracker = tracker
        self._hotwords = hotwords
        self._encoders: dict[str | None, Encoder] = {None: engine.growing_encoder()}
        self._steered_to: str | None = None

    def read(self, utterance: Utterance, settled: Decoded, read: Read) -> Continuation:
        decoded = self._read(utterance, self._steered_to, read)
        log_probs = self._log_probs(self._text(settled) + self._text(decoded))
        language = self._choose(log_probs, utterance)
        if decoded and not self._steered_to and self._strays(first := self._text(decoded)):
            second = self._read(utterance, language, read)
            # Someone who really speaks another language keeps their words, if the script is right.
            if (
                second
                and second.tokens
                and (self._has_other_script(first) or not self._strays(self._text(second)))
            ):
                decoded = second
                log_probs = self._log_probs(self._text(settled) + self._text(second))
                self._steered_to = language if utterance.duration_s >= _LASTING_S else None
        return Continuation(decoded, language, log_probs)

    def _read(self, utterance: Utterance, language: str | None, read: Read) -> Decoded | None:
        def new_encoder() -> Encoder:
            engine = self._engine
            return engine.steered_encoder(language) if language else engine.growing_encoder()

        if language not in self._encoders:
            self._encoders[language] = new_encoder()
        encoding = self._encoders[language].encode(utterance.audio)
        return read(encoding, language or self._languages[0], new_encoder)

    def _text(self, decoded: Decoded | None) -> str:
        """Without its hotwords, which are right in any language."""
        text = self._engine.tokens.text(decoded.tokens) if decoded else ""
        for hit in reversed(list(self._hotwords.find(text) if self._hotwords else ())):
            text = text[: hit.start] + text[hit.end :]
        return text

    def _log_probs(self, text: str) -> dict[str, float]:
        known = self._engine.capabilities.languages
        return among(known, log_likelihoods(text, known, self._languages))

    def _choose(self, log_probs: Mapping[str, float], utterance: Utterance) -> str:
        """What was said before decides only among those that the text may well be in."""
        allowed = among(self._languages, log_probs)
        if self._is_allowed(log_probs):
            allowed = {code: each for code, each in allowed.items() if each > -_CLOSE}
        return self._tracker.guess(allowed, utterance.duration_s)

    def _strays(self, text: str) -> bool:
        if len(self._languages) == len(self._engine.capabilities.languages):
            return False
        if "en" not in self._languages and _MURMUR.fullmatch(text):
            return True
        sentences = map(self._log_probs, _SENTENCE.findall(text))
        return self._has_other_script(text) or not all(map(self._is_allowed, sentences))

    def _is_allowed(self, log_probs: Mapping[str, float]) -> bool:
        return max(log_probs[code] for code in self._languages) > -_CLOSE

    def _has_other_script(self, text: str) -> bool:
        """Russian and Greek borrow names in Latin letters, but not a whole text."""
        own, found = set(map(script_of, self._languages)), scripts_in(text)
        return bool(found - own - {"LATIN"}) or bool(found and not found & own)

"""Hands a recording's speech to a second model where the first does not know its language.

Parakeet cannot tell what language it hears, but in one that it does not know it is unsure of most
words. Only then is Whisper loaded and asked. scripts/fallback_thresholds.py measures the result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean

from dictation.audio.utterance import Utterance
from dictation.engines.protocols import ReadOptions
from dictation.errors import DictationError
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Final, Recognizer

SURE = 0.9
"""The words' mean confidence from which the first model's text stands."""
MOST_KNOWN = 0.4
"""The probability of all the first model's languages together, above which its text stands."""
_VERY_UNSURE = 0.7
_LEAST_VOICE_S, _LEAST_VOICE_TO_FETCH_S = 1.0, 1.5


@dataclass(frozen=True)
class Fallback:
    options: Callable[[], Options]
    """Loads the second model, set to detect the language."""
    is_installed: bool
    """If not, it is fetched only once most of the speech has been in doubt."""
    on_problem: Callable[[DictationError], object]


def finals_in(utterance: Utterance, options: Options, recognizer: Recognizer) -> list[Final]:
    parts = recognizer.by_language(utterance, options)
    return [final for part in parts if (final := recognizer.final(part, options))]


class TwoModels:
    """For one recording."""

    def __init__(self, first: Options, recognizer: Recognizer, fallback: Fallback) -> None:
        self._first, self._first_recognizer = first, recognizer
        self._fallback: Fallback | None = fallback
        self._second: Options | None = None
        self._second_recognizer = Recognizer()
        self._was_foreign = False
        self._voice_s = self._unsure_s = 0.0

    def finals(self, utterance: Utterance) -> list[Final]:
        # A language goes on, so after foreign speech the second model is asked first.
        if self._was_foreign and (finals := self._foreign_finals(utterance)):
            return finals
        was_asked, self._was_foreign = self._was_foreign, False
        own = finals_in(utterance, self._first, self._first_recognizer)
        confidences = [word.confidence for final in own for word in final.segment.words]
        if not confidences and utterance.voiced_s < _LEAST_VOICE_S:
            return own
        confidence = fmean(confidences or [0])
        self._voice_s += utterance.voiced_s
        self._unsure_s += utterance.voiced_s * (confidence < _VERY_UNSURE)
        if confidence >= SURE or was_asked or not self._is_foreign(utterance):
            return own
        finals = self._foreign_finals(utterance)
        self._was_foreign = bool(finals)
        return finals or own

    def _is_foreign(self, utterance: Utterance) -> bool:
        if (second := self._load()) is None:
            return False
        how = ReadOptions(languages=second.languages, beam_width=1, is_complete=False)
        heard = second.model.run(lambda engine: engine.read(utterance, how), second.priority)
        log_probs = heard.language_log_probs
        known = sum(math.exp(log_probs.get(code, -math.inf)) for code in self._first.languages)
        return bool(log_probs) and known < MOST_KNOWN

    def _foreign_finals(self, utterance: Utterance) -> list[Final]:
        """Empty if the second model takes it all for languages that the first knows."""
        assert self._second
        finals = finals_in(utterance, self._second, self._second_recognizer)
        is_foreign = any(each.segment.language not in self._first.languages for each in finals)
        return finals if is_foreign else []

    def _load(self) -> Options | None:
        is_mostly_unsure = self._unsure_s >= max(_LEAST_VOICE_TO_FETCH_S, self._voice_s / 2)
        if (fallback := self._fallback) and (fallback.is_installed or is_mostly_unsure):
            self._fallback = None
            try:
                loaded = fallback.options()
            except DictationError as error:
                cause = f"The speech may be in a language that needs another model. {error.cause}"
                fallback.on_problem(DictationError(cause, error.remedy))
            else:
                self._second = replace(loaded, wants_times=True, priority=self._first.priority)
        return self._second

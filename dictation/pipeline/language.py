"""Chooses the language: the one asked for, the system's, or the one that is heard."""

import locale
import os
import re
import sys
from collections import defaultdict

from dictation.audio.utterance import Utterance
from dictation.engines.protocols import Capabilities, LogProbs, among
from dictation.errors import DictationError

AUTO = "auto"

_WHISPER_LANGUAGES = 99
_WHISPER_NAMES = {"nb": "no", "jv": "jw", "fil": "tl"}
# In nats, for English and the system's language. In short speech with an accent another language
# can lead by up to 2.5, and in speech that really is in it, by 4 or more.
_OWN_LANGUAGE = 3.0
_MOST_WEIGHT_S = 5.0
_LEAST_LOG_PROB = -6.0
_MEMORY = 0.5
# How far the best language leads the next, in nats.
_CLEAR_LEAD, _SURE_LEAD = 3.0, 3.5
_LEAST_CLEAR_S = 3.0


def resolve_languages(asked: str | None, capabilities: Capabilities) -> tuple[str, ...]:
    """The languages to choose among. `asked` may list several, with commas."""
    parts = [part for part in (asked or "").split(",") if part.strip()]
    codes = [resolve_language(part, capabilities) for part in parts] or [
        resolve_language(None, capabilities)
    ]
    return capabilities.languages if AUTO in codes else tuple(dict.fromkeys(codes))


def resolve_language(asked: str | None, capabilities: Capabilities) -> str:
    """A code that the model knows, or AUTO. None asks for the system's language."""
    known = capabilities.languages
    code = language_code(asked) if asked else system_language()
    if code in known:
        return code
    if asked and code != AUTO:
        if len(known) == 1:
            raise DictationError(
                f"This model knows only “{known[0]}”, not “{asked}”.",
                "For other languages use a multilingual model, such as whisper-base.",
            )
        if code == "yue":
            raise DictationError(
                "This model does not know Cantonese.", "Use whisper-large-v3-turbo."
            )
        if len(known) < _WHISPER_LANGUAGES:
            raise DictationError(
                f"This model does not know the language “{asked}”.",
                f"Use whisper-base or whisper-small, which know {_WHISPER_LANGUAGES} languages. "
                f"This one takes auto or one of: {', '.join(sorted(known))}.",
            )
        raise DictationError(
            f"This model knows no language with the code “{asked}”.",
            f"Use auto or one of: {', '.join(sorted(known))}.",
        )
    return known[0] if len(known) == 1 else AUTO


def system_language() -> str:
    code = language_code(system_locale())
    return AUTO if code in ("", "c", "posix") else code


def system_locale() -> str:
    """As the system names it, such as `zh_TW.UTF-8`. It may be empty."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return name


def language_code(name: str) -> str:
    """`de` from `de_DE.UTF-8` or `de-AT`."""
    code = re.split(r"[-_.@]", name.strip().lower())[0]
    return _WHISPER_NAMES.get(code, code)


def _clear_leader(log_probs: LogProbs, lead: float) -> str | None:
    best, *others = sorted(log_probs, key=log_probs.__getitem__, reverse=True)
    return best if others and log_probs[best] - log_probs[others[0]] >= lead else None


def sure_language(log_probs: LogProbs) -> str | None:
    return _clear_leader(log_probs, _SURE_LEAD)


class LanguageTracker:
    """Weighs each utterance with those before, so that a short one does not flip the language."""

    def __init__(self) -> None:
        self._prior = dict.fromkeys(("en", system_language()), _OWN_LANGUAGE)
        self._history: dict[str, float] = {}
        self._clear_s: defaultdict[str, float] = defaultdict(float)
        self._all_s = 0.0

    def guess(self, log_probs: LogProbs, duration_s: float) -> str:
        if duration_s >= _LEAST_CLEAR_S and (sure := sure_language(log_probs)):
            return sure
        scores, weight = self._scores(log_probs, duration_s), min(duration_s, _MOST_WEIGHT_S)
        return max(scores, key=lambda code: scores[code] + weight * self._prior.get(code, 0.0))

    def remember(self, allowed: tuple[str, ...], log_probs: LogProbs, heard: Utterance) -> None:
        """`log_probs` are for all the languages that the model knows."""
        scores = self._scores(among(allowed, log_probs), heard.duration_s)
        self._history = {language: score * _MEMORY for language, score in scores.items()}
        self._all_s += heard.voiced_s
        if clear := _clear_leader(log_probs, _CLEAR_LEAD):
            self._clear_s[clear] += heard.voiced_s

    def clear_majority(self) -> str | None:
        """The language that most of the speech so far was clearly in, allowed or not."""
        enough_s = max(_LEAST_CLEAR_S, self._all_s / 2)
        return next((code for code, seconds in self._clear_s.items() if seconds > enough_s), None)

    def _scores(self, log_probs: LogProbs, duration_s: float) -> dict[str, float]:
        weight = min(duration_s, _MOST_WEIGHT_S)
        return {
            language: self._history.get(language, 0.0) + weight * max(log_prob, _LEAST_LOG_PROB)
            for language, log_prob in log_probs.items()
        }

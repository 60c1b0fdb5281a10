"""Chooses the language: the one asked for, the system's, or the one that is heard."""

import locale
import os
import re
import sys
from collections.abc import Mapping

from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError

AUTO = "auto"

_WHISPER_NAMES = {"nb": "no", "jv": "jw", "fil": "tl"}
# In nat-seconds. It decides only for a word or two, which could be in many languages.
_ENGLISH_HEAD_START = 1.0
_MOST_WEIGHT_S = 5.0
_LEAST_LOG_PROB = -6.0
_MEMORY = 0.5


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
    code = _code(asked) if asked else system_language()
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
        raise DictationError(
            f"This model knows no language with the code “{asked}”.",
            f"Use auto or one of: {', '.join(sorted(known))}.",
        )
    return known[0] if len(known) == 1 else AUTO


def system_language() -> str:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return AUTO if _code(name) in ("", "c", "posix") else _code(name)


def _code(name: str) -> str:
    """`de` from `de_DE.UTF-8` or `de-AT`."""
    code = re.split(r"[-_.@]", name.strip().lower())[0]
    return _WHISPER_NAMES.get(code, code)


class LanguageTracker:
    """Weighs each utterance with those before, so that a short one does not flip the language."""

    def __init__(self) -> None:
        self._history = {"en": _ENGLISH_HEAD_START}

    def guess(self, log_probs: Mapping[str, float], duration_s: float) -> str:
        scores = self._scores(log_probs, duration_s)
        return max(scores, key=scores.__getitem__)

    def remember(self, log_probs: Mapping[str, float], duration_s: float) -> None:
        scores = self._scores(log_probs, duration_s)
        self._history = {language: score * _MEMORY for language, score in scores.items()}

    def _scores(self, log_probs: Mapping[str, float], duration_s: float) -> dict[str, float]:
        weight = min(duration_s, _MOST_WEIGHT_S)
        return {
            language: self._history.get(language, 0.0) + weight * max(log_prob, _LEAST_LOG_PROB)
            for language, log_prob in log_probs.items()
        }

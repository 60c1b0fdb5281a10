"""Parakeet is told no language and reports none. Only its text shows which it took."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenIds, TokenTable
from dictation.engines.parakeet.features import Features
from dictation.engines.protocols import LogProbs, ReadOptions, among
from dictation.letters import script_of, scripts_in
from dictation.text.sentences import split_sentences
from dictation.text.written_language import log_likelihoods
from dictation.transcript import Floats

LANGUAGES = (
    *("en", "bg", "cs", "da", "de", "el", "es", "et", "fi", "fr", "hr", "hu", "it"),
    *("lt", "lv", "mt", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk"),
)
PRIMERS = Path(__file__).parents[2] / "assets" / "primers"

# In nats. Languages that explain a text about equally well are all possible.
_CLOSE = 2.5
# What the model writes for a short word in a language that it has not recognised.
_MURMUR = re.compile(r"\W*(mm|mm-hmm|uh-huh|yeah)\W*", re.IGNORECASE)


@cache
def primer(language: str) -> Floats:
    """The features of a sentence in `language`. The model is apt to go on as it has begun."""
    audio, _ = soundfile.read(PRIMERS / f"{language}.ogg", dtype="float32")
    return Features().of(audio)


def tokens_of_other_scripts(table: TokenTable, language: str) -> TokenIds:
    own = {script_of(language)}
    texts = (table.text([token]) for token in range(len(table.pieces)))
    return np.flatnonzero([bool(scripts_in(text) - own) for text in texts])


@dataclass(frozen=True)
class LanguageCheck:
    """Compares what follows the prefix with the languages that the user allows."""

    table: TokenTable
    options: ReadOptions

    def log_probs(self, rest: Hypothesis | None) -> LogProbs:
        return self._log_probs(self._text(self.options.prefix) + self._text(rest))

    def choose(self, log_probs: LogProbs, duration_s: float) -> str:
        """What was said before decides only among those that the text may well be in."""
        allowed = among(self.options.languages, log_probs)
        if self._is_allowed(log_probs):
            allowed = {code: each for code, each in allowed.items() if each > -_CLOSE}
        return self.options.choose_language(allowed, duration_s)

    def written_in(self, log_probs: LogProbs, chosen: str) -> str:
        """The chosen language, unless the text is clearly in another."""
        return chosen if log_probs[chosen] > -_CLOSE else max(log_probs, key=log_probs.__getitem__)

    def is_foreign(self, rest: Hypothesis) -> bool:
        languages, text = self.options.languages, self._text(rest)
        if len(languages) == len(LANGUAGES):
            return False
        if "en" not in languages and _MURMUR.fullmatch(text):
            return True
        sentences = map(self._log_probs, split_sentences(text))
        return self.has_other_script(rest) or not all(map(self._is_allowed, sentences))

    def has_other_script(self, rest: Hypothesis) -> bool:
        """Russian and Greek borrow names in Latin letters, but not a whole text."""
        own, found = set(map(script_of, self.options.languages)), scripts_in(self._text(rest))
        return bool(found - own - {"LATIN"}) or bool(found and not found & own)

    def _text(self, found: Hypothesis | None) -> str:
        return self.options.without_terms(self.table.text(found.tokens)) if found else ""

    def _log_probs(self, text: str) -> LogProbs:
        return among(LANGUAGES, log_likelihoods(text, LANGUAGES, self.options.languages))

    def _is_allowed(self, log_probs: LogProbs) -> bool:
        return max(log_probs[code] for code in self.options.languages) > -_CLOSE

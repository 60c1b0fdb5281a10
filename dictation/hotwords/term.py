"""A term that the user wants recognised."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dictation.errors import DictationError

DEFAULT_BOOST = 1.0
HIGHEST_BOOST = 3.0
HIGHEST_STRENGTH = 3.0
LONGEST_TERM = 200
LONGEST_REPLACEMENT = 5_000
MOST_SOUNDS_LIKE = 20
MOST_TERMS = 100_000


@dataclass(frozen=True)
class Hotword:
    """A word or phrase, spelt as it should be written."""

    term: str
    strength: float = 1.0
    """Scales the boost for this term. Below 0, the term is suppressed instead."""
    sounds_like: tuple[str, ...] = ()
    """Other spellings to listen for. When one is heard, `term` is written."""
    replacement: str | None = None
    """Text to write in place of the term: an abbreviation's long form, or a whole snippet."""

    def __post_init__(self) -> None:
        # One string in place of a tuple is an easy slip, and would be read letter by letter.
        forms = (self.sounds_like,) if isinstance(self.sounds_like, str) else self.sounds_like
        object.__setattr__(self, "term", _tidy(self.term))
        object.__setattr__(self, "sounds_like", tuple(dict.fromkeys(map(_tidy, forms))))
        object.__setattr__(self, "replacement", (self.replacement or "").strip() or None)
        if len(self.sounds_like) > MOST_SOUNDS_LIKE:
            raise DictationError(
                f"“{self.term}” sounds like {len(self.sounds_like):,} things.",
                f"Keep {MOST_SOUNDS_LIKE} or fewer.",
            )
        if len(self.replacement or "") > LONGEST_REPLACEMENT:
            raise DictationError(
                f"The replacement for “{self.term}” is too long.",
                f"Shorten it to {LONGEST_REPLACEMENT:,} characters or fewer.",
            )
        if not abs(self.strength) <= HIGHEST_STRENGTH:
            raise DictationError(
                f"The strength of “{self.term}” is {self.strength:g}.",
                f"Use a number from {-HIGHEST_STRENGTH:g} to {HIGHEST_STRENGTH:g}; 1 is normal.",
            )


def term_key(term: str) -> str:
    """Letter case tells only symbols apart: mm and mM, Mg and mg, MHz and mHz."""
    is_symbol = len(term) < 3 or (len(term) == 3 and not term[1:].islower())
    return term if is_symbol else term.casefold()


def merge(
    hotwords: Iterable[Hotword], on_conflict: Callable[[str], object] = lambda _: None
) -> tuple[Hotword, ...]:
    """One entry for each term. It keeps its first spelling and all that was added."""
    merged: dict[str, Hotword] = {}
    for hotword in hotwords:
        earlier = merged.setdefault(key := term_key(hotword.term), hotword)
        if earlier is not hotword:
            merged[key] = kept = Hotword(
                earlier.term,
                earlier.strength if hotword.strength == 1 else hotword.strength,
                earlier.sounds_like + hotword.sounds_like,
                hotword.replacement or earlier.replacement,
            )
            if earlier.replacement not in (None, kept.replacement):
                on_conflict(f"“{kept.term}” has two replacements, and the later one is used.")
            elif earlier.strength not in (1, kept.strength):
                on_conflict(f"“{kept.term}” has two strengths, and the later one is used.")
            elif hotword.term[1:] != kept.term[1:]:
                on_conflict(f"“{hotword.term}” is written as “{kept.term}”, which comes first.")
        if len(merged) > MOST_TERMS:
            raise DictationError(
                f"That makes more than {MOST_TERMS:,} hotwords.",
                "Keep the ones that you say: a shorter list also works better.",
            )
    return tuple(merged.values())


def check_boost(boost: float) -> float:
    if not 0 <= boost <= HIGHEST_BOOST:
        raise DictationError(
            f"The boost is {boost:g}.", f"Use a number from 0 to {HIGHEST_BOOST:g}; 1 is normal."
        )
    return boost


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > LONGEST_TERM:
        raise DictationError(
            f"The hotword “{text[:30]}…” has {len(text):,} characters.",
            f"Shorten it to {LONGEST_TERM} or fewer.",
        )
    if not any(map(str.isalnum, text)):
        raise DictationError(
            f"The hotword “{text}” has no letter or digit.", "Write it as a word, or remove it."
        )
    return text

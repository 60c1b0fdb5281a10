"""Where a sentence ends, and which words must stay on one line."""

import re
from itertools import pairwise

from dictation.text.language import load_language

STOPS = ".!?。！？؟।"

_OPENING = "\"'“‘„(«¿¡["
_CLOSING = "\"'”“’)»]」』"
_SPACES = " \t\xa0\u202f"
_ELLIPSES = ("...", "…")
_NEAR = 40
# These lead on to the next word, so their full stop ends nothing. A title counts only with its
# capital: "Ms." is one, and "5 ms." is not.
_TITLES = re.compile("Mr|Mrs|Ms|Mx|Dr|Dra|Prof|St|Mt|Rev|Hr|Mme|Mlle|Sr|Sra|Srta")
_ABBREVIATIONS = re.compile(
    r"vs|e\.g|i\.e|cf|approx|z\.b|d\.h|bzw|ca|nr|vgl|ggf|evtl|inkl|ej|aprox|env", re.IGNORECASE
)
_SPOKEN_TITLES = re.compile(
    "mister|miss|misses|missus|doctor|professor|saint|herrn?|frau|monsieur|madame|señora?",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-ZÀ-Þ]")
_MERIDIEM = re.compile(r"[ap]\.?m\b", re.IGNORECASE)
_POSSIBLE_START = re.compile(rf"(?:(?<=\s)|(?<=[。！？]))[^\s{STOPS}»”)」』]")


def ends_sentence(text: str, following: str = "", language: str = "en") -> bool:
    """Whether a sentence ends where `text` does. `following` is what comes next, if known.

    The stop of "p.m." or of an initial may also end its sentence. The next word settles that.
    """
    bare = text[-_NEAR:].rstrip(_CLOSING + _SPACES)
    next_word = following[:_NEAR].lstrip(_OPENING + _SPACES)
    if bare.endswith(_ELLIPSES):
        return load_language(language).is_usually_small(next_word)
    if not bare.endswith("."):
        return bare.endswith((*STOPS, "\n"))
    word = (bare[:-1].split() or [""])[-1].lstrip(_OPENING)
    if _leads_on(word) or next_word[:1].islower():
        return False
    if not next_word:
        return True
    known = load_language(language)
    is_ordinal = known.numbers.ordinals_end_in_stop and word.isdigit() and len(word) <= 2
    if is_ordinal or _INITIALS.fullmatch(word):
        return known.is_usually_small(next_word) and next_word[1:2] != "."
    return True


def opens_sentence(text: str, start: int, language: str = "en") -> bool:
    """Whether the word at `start` is the first of a sentence or of a line."""
    before = text[max(start - _NEAR, 0) : start].rstrip(_OPENING + _SPACES)
    return not before or ends_sentence(before, text[start : start + _NEAR], language)


def sentence_starts(text: str, language: str = "en") -> list[int]:
    """The first is 0."""
    places = (found.start() for found in _POSSIBLE_START.finditer(text))
    return [0] + [
        at
        for at in places
        if ends_sentence(text[max(at - _NEAR, 0) : at], text[at : at + _NEAR], language)
    ]


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Each with the spaces after it."""
    return [text[a:b] for a, b in pairwise([*sentence_starts(text, language), len(text)])]


def stays_with_next(word: str, following: str, language: str = "en") -> bool:
    """Whether a line break between two words would split a name, an abbreviation or a time."""
    if ends_sentence(word, following, language):
        return False
    bare = word.lstrip(_OPENING).removesuffix(".")
    if _SPOKEN_TITLES.fullmatch(bare) or (_INITIALS.fullmatch(bare) and len(bare) == 1):
        return following[:1].isupper()
    if bare[-1:].isdigit():
        return word.endswith(".") or bool(_MERIDIEM.match(following))
    return _leads_on(bare)


def _leads_on(word: str) -> bool:
    return bool(_TITLES.fullmatch(word) or _ABBREVIATIONS.fullmatch(word))

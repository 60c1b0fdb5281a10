"""The ways in which a text may be said in some language. spelling.toml explains the sounds."""

import re
from functools import lru_cache

from dictation.hotwords.sounds.dictionaries import commonness, listed_sounds
from dictation.hotwords.sounds.spelling_rules import ENGLISH, languages, rules_of
from dictation.letters import script_of, scripts_in

_PART = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[^\W\d_A-Z]+(?:'[a-z]+)?|[A-Z]|\d|[#+&@]")
_LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        "E bI sI dI I ef JI EC Y JE kE el em en O pI kyU Ar es tI yU vI d@b@lyU eks wY zI".split(),  # noqa: SIM905
        strict=True,
    )
)
_SIGN_NAMES = dict(
    zip(
        "0123456789#+&@",
        "zIrO w@n tU TrI for fYv siks sev@n Et nYn SArp pl@s and at".split(),  # noqa: SIM905
        strict=True,
    )
)
_LONGEST_INITIALS = 5
_DOUBLED = re.compile(r"(.)\1+")
_SPELT_OUT, _SECOND_ENTRY = "spelt out", "second entry"
# On the Zipf scale. Everybody knows how to say a commoner word, wherever it comes from.
_NATURALISED = 4.0


def can_be_said(text: str, language: str = "en") -> bool:
    """Whether its sounds are known, which they are not in most scripts."""
    return text.isascii() or scripts_in(text) <= {"LATIN", script_of(language)}


@lru_cache(maxsize=4096)
def as_spoken(text: str, language: str = "en") -> str:
    """The likeliest way. Empty if it cannot be said."""
    if not can_be_said(text, language):
        return ""
    return _DOUBLED.sub(r"\1", "".join(_in_language(part, language) for part in _parts(text)))


def in_every_way(text: str, language: str = "en") -> list[str]:
    """As that language would, then as English, then as each language that it may come from."""
    if not can_be_said(text):
        return list(filter(None, [as_spoken(text, language)]))
    parts = [_ways(part) | _foreign_ways(part.lower()) for part in _parts(text)]
    names = dict.fromkeys(name for ways in parts for name in ways)
    said = ["".join(ways.get(name, ways[ENGLISH]) for ways in parts) for name in names]
    own = [] if language == "en" else [as_spoken(text, language)]
    return list(dict.fromkeys(_DOUBLED.sub(r"\1", each) for each in (*own, *said) if each))


def _in_language(part: str, language: str) -> str:
    if language == "en" or part in _SIGN_NAMES:
        return _ways(part)[ENGLISH]
    return rules_of(language).say(part.lower().replace("'", ""))


def _parts(text: str) -> list[str]:
    return _PART.findall(text.replace("’", "'"))


def _ways(part: str) -> dict[str, str]:
    if part in _SIGN_NAMES:
        return {ENGLISH: _SIGN_NAMES[part]}
    word = part.lower()
    listed = listed_sounds(word)
    ways = dict(zip((ENGLISH, _SECOND_ENTRY), listed or [_by_rule(word)], strict=False))
    has_no_vowel = not re.search("[aeiouy]", word)
    if word.isascii() and len(word) <= _LONGEST_INITIALS and (part.isupper() or has_no_vowel):
        is_word = listed or (len(word) > 3 and not has_no_vowel)
        ways[_SPELT_OUT if is_word else ENGLISH] = "".join(_LETTER_NAMES.get(c, "") for c in word)
    return ways


def _by_rule(word: str) -> str:
    return languages()[ENGLISH].say(word.replace("'", ""))


def _foreign_ways(word: str) -> dict[str, str]:
    if not word.isalpha() or commonness(word) >= _NATURALISED:
        return {}
    cued = ((name, each) for name, each in languages().items() if each.cue)
    return {name: each.say(word) for name, each in cued if each.cue and each.cue.search(word)}

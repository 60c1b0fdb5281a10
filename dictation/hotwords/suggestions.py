"""Finds the words in a text that are worth listing as hotwords."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial

MOST_SUGGESTIONS = 2000

_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+|\b[\w.+-]{1,64}@[\w-]+\.\S+")
_WORD = re.compile(r"\w+(?:['’]\w+)?(?:\.(?:js|NET|io)\b|#(?!\w)|\+\+)?")
_CLITIC = re.compile(r"['’](?:s|t|d|m|ll|re|ve)$")
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er", "est", "ness")
_LONGEST_WORD = 30
_LONGEST_NAME = 3


def suggest_terms(text: str, is_known: Callable[[str], bool]) -> list[tuple[str, int]]:
    """Names, identifiers and rare words with their counts, most frequent first.

    `is_known` says whether the model knows a lower-case word well.
    """
    counts = Counter(_candidates(text, cache(partial(_is_unusual, is_known=is_known))))
    by_case: dict[str, tuple[str, int]] = {}
    for term, count in counts.most_common():
        spelling, total = by_case.get(term.casefold(), (term, 0))
        by_case[term.casefold()] = (spelling, total + count)
    return sorted(by_case.values(), key=lambda pair: -pair[1])[:MOST_SUGGESTIONS]


def words_in(text: str) -> Iterator[tuple[int, str]]:
    """Each with its place. Addresses are left out, and so is the end of "Zoë's" or "we'll"."""
    for match in _WORD.finditer(_ADDRESS.sub(lambda address: "\n" * len(address[0]), text)):
        word = _CLITIC.sub("", match[0]).rstrip("_")
        yield match.start() + len(word) - len(word.lstrip("_")), word.lstrip("_")


def _candidates(text: str, is_unusual: Callable[[str], bool]) -> Iterator[str]:
    name: list[str] = []
    previous_end = 0
    for start, word in words_in(text):
        unusual = is_unusual(word)
        if unusual:
            yield word
        in_name = unusual and word.istitle()
        if not in_name or text[previous_end:start] != " ":
            yield from _full_name(name)
            name = []
        if in_name:
            name.append(word)
        previous_end = start + len(word)
    yield from _full_name(name)


def _full_name(words: list[str]) -> list[str]:
    return [" ".join(words)] if 1 < len(words) <= _LONGEST_NAME else []


def _is_unusual(word: str, is_known: Callable[[str], bool]) -> bool:
    digits = sum(map(str.isdigit, word))
    if not 2 <= len(word) <= _LONGEST_WORD or not word[0].isalpha() or digits > 3:
        return False
    lower = word.lower()
    if word not in (lower, word.capitalize(), word.upper()):
        return True
    if word == lower and len(word) < 4 and word.isalpha():
        return False
    stems = [lower.removesuffix(ending) for ending in _ENDINGS if lower.endswith(ending)]
    return not any(is_known(form) for form in (lower, *stems, *(stem + "e" for stem in stems)))

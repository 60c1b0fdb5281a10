"""Tells names, identifiers and rare words from the words that a model knows well."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.hotwords.suggestions import words_in
from dictation.letters import is_unspaced
from dictation.text.everyday import EVERYDAY_WORDS, word_ranks
from dictation.text.language import load_language
from dictation.text.sentences import opens_sentence

MOST_NAMES = 50
FUNCTION_WORDS = 50
"""So many of the commonest words, such as "a", "is" and "to", go with almost any other."""

_SHORTEST_RARE_WORD = 5
_LONGEST_WORD = 30
_LONGEST_ACRONYM = 6
_MOST_DIGITS = 3
_PART = re.compile(r"[^\W\d_][^\W\d_A-Z]*")
# With more unknown words than this, the text is in another language.
_MOST_UNKNOWN_SHARE = 0.4


def ranks_for(language: str) -> Mapping[str, int]:
    """A language that has no list is judged by the English one."""
    return word_ranks(language) or word_ranks("en")


def is_ordinary(word: str, language: str) -> bool:
    """Whether it is neither a name, nor rare, nor spelt in a way of its own."""
    rank = ranks_for(language).get(word.casefold().replace("’", "'"))
    if rank is None or word[1:] != word[1:].lower():
        return not any(map(str.isalpha, word))
    is_small = word == word.lower() or load_language(language).is_usually_small(word)
    return is_small or rank < EVERYDAY_WORDS


def names_near(caret: Caret, language: str) -> list[str]:
    """Those worth listening for, the nearest first."""
    text = f"{caret.before}{caret.selected}{caret.after}"
    ranks, place = ranks_for(language), len(caret.before)
    # Where the reading stopped at its limit, a word may be cut in two.
    first = 1 if len(caret.before) >= MOST_CHARACTERS else 0
    last = len(text) - 1 if len(caret.after) >= MOST_CHARACTERS else len(text)
    words = [(at, w) for at, w in words_in(text) if first <= at and at + len(w) <= last]
    small = [word for _, word in words if word.isalpha() and word.islower()]
    unknown = sum(word.casefold() not in ranks for word in small)
    is_foreign = unknown > max(2, _MOST_UNKNOWN_SHARE * len(small))
    names: dict[str, str] = {}
    for at, word in sorted(words, key=lambda each: abs(each[0] - place)):
        if len(names) == MOST_NAMES:
            break
        if not _could_be_said(word) or is_ordinary(word, language):
            continue
        if not (word.isalpha() and word[1:].islower()):
            is_name = not _reads_as_prose(word, ranks)
        elif word.istitle() and not opens_sentence(text, at):
            is_name = True
        elif word.casefold() in ranks:
            is_name = language == "en"  # only there are all small words known to be ordinary
        else:
            is_name = not is_foreign and _is_rare_word(word, ranks)
        if is_name:
            names.setdefault(word.casefold(), word)
    return list(names.values())


def _could_be_said(word: str) -> bool:
    """Not a hash or a key, nor a whole clause of a script without spaces."""
    return (
        2 <= len(word) <= _LONGEST_WORD
        and word[0].isalpha()
        and sum(map(str.isdigit, word)) <= _MOST_DIGITS
        and not any(map(is_unspaced, word))
    )


def _reads_as_prose(word: str, ranks: Mapping[str, int]) -> bool:
    """Listening for `isOpen` would change "the door is open", and a heading's NOTE "note"."""
    if word.isupper() and word.isalpha():
        return word.casefold() in ranks or len(word) > _LONGEST_ACRONYM
    if re.search("['’]", word):  # O'Brien, but not l'homme
        return not (word[0].isupper() and word.istitle())
    parts = [ranks.get(part.casefold()) for part in _PART.findall(word)]
    known = [rank for rank in parts if rank is not None]
    is_pair = len(parts) == len(known) == 2 and not any(map(str.isdigit, word))
    return is_pair and min(known) < FUNCTION_WORDS and max(known) < EVERYDAY_WORDS


def _is_rare_word(word: str, ranks: Mapping[str, int]) -> bool:
    """Not a typing error, which would be spelt so from then on."""
    is_long = word.istitle() or len(word) >= _SHORTEST_RARE_WORD
    commonest = min(ranks.get(each, len(ranks)) for each in _slips(word.casefold()))
    return is_long and commonest >= (EVERYDAY_WORDS if word.istitle() else len(ranks))


def _slips(word: str) -> Iterator[str]:
    """The words that one wrong, missing, extra or swapped letter would turn into `word`."""
    letters = {*ascii_lowercase, *word, "'"}
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]

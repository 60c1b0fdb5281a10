"""Reads what is said digit by digit: codes, phone numbers, versions. They keep their zeros."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dictation.text.language import Language
from dictation.text.polishing.numbers import DIGITS, Match, digit_groups, digit_strings
from dictation.text.tokens import Token

_PAIRS = range(100)
# In a phone number, "eight hundred five" is 800 and 5.
_PHONE_PARTS = frozenset((*_PAIRS, *range(100, 1000, 100)))
_DATE_PARTS = frozenset((*_PAIRS, *range(2000, 2100)))
_DATE = re.compile(r"(0 \d|\d\d?) (0 \d|\d\d?) ((?:19|20) ?(?:0 \d|\d\d))")
_MOST_PARTS = 8
_MOST_CODE_WORDS = 24
_CONTEXT_WORDS = 4


def digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    zeros = language.numbers.zeros
    groups = digit_groups(words, start, language, _PHONE_PARTS)
    if not groups or all(word.key in zeros for word in words[start : groups[-1][0]]):
        return
    end, said = groups[-1][0], "".join(part for _, part in groups)
    phone = _as_phone(said, words, start, language)
    if groups == digit_groups(words, start, language, DIGITS):
        has_leading_zero = said[0] == "0" and words[start].key not in zeros
        if len(said) >= (2 if has_leading_zero else 3):
            yield end, phone or said
        return
    # With parts such as "forty two", it must be a phone number, and not someone counting.
    steps = {int(later) - int(earlier) for (_, earlier), (_, later) in pairwise(groups)}
    if phone and len(groups) >= 4 and len(steps) > 1:
        yield end, phone


def international(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """A phone number after its plus sign."""
    groups = digit_groups(words, start, language, _PAIRS)
    if 8 <= len(said := "".join(part for _, part in groups)) <= 15:
        yield groups[-1][0], said


def phone_in_figures(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """The model groups the digits by chance, or by the speaker's pauses."""
    said = ""
    for end in range(start + 1, min(len(words), start + _MOST_PARTS) + 1):
        word = words[end - 1]
        if not re.fullmatch(r"[0-9]+(?:-[0-9]+)*", word.key) or words[start].key[0] == "0":
            return
        said += word.key.replace("-", "")
        is_last = end == len(words) or not words[end].key[:1].isdigit() or word.ends_sentence
        if is_last and len(said) >= 10 and (phone := _as_phone(said, words, start, language)):
            yield end, phone
        if word.closing not in ("", ","):
            return


def _as_phone(said: str, words: Sequence[Token], start: int, language: Language) -> str:
    """Empty if it is none. In a layout, # is any digit."""
    before = words[max(start - _CONTEXT_WORDS, 0) : start]
    if any(word.key in language.numbers.not_phones for word in before):
        return ""
    for layout in language.numbers.phone_layouts:
        if re.fullmatch(re.sub(r"[^\d#]", "", layout).replace("#", "."), said):
            return re.sub(r"[\d#]", "{}", layout).format(*said)
    return ""


def letters_and_digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """As in "A B one two". It neither begins nor ends with a small "a"."""
    is_word = language.grammar.is_function_word
    parts: list[str] = []
    end = start
    while end < min(len(words), start + _MOST_CODE_WORDS):
        if re.fullmatch("[a-z]", words[end].key):
            parts.append(words[end].text)
            end += 1
        elif groups := digit_groups(words, end, language, _PAIRS):
            parts += (part for _, part in groups)
            end = groups[-1][0]
        else:
            break
        if words[end - 1].closing:
            break
    letters = [part for part in parts if part.isalpha() and not is_word(part.lower())]
    is_time = re.match(r"(?i)\d+[ap]m", "".join(parts))
    is_code = not is_time and len(parts) >= 4 and len(letters) >= 2 and any(map(str.isdigit, parts))
    if is_code and not (is_word(parts[0]) or is_word(parts[-1])):
        yield end, "".join(parts)


def numeric_date(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """ "Oh three, fourteen, nineteen eighty two", in the order in which it was said."""
    parts: list[str] = []
    end, has_slashes = start, False
    while len(parts) < _MOST_PARTS and end < len(words):
        if words[end].key.isdecimal():
            end, digits = end + 1, [words[end].key]
        elif groups := digit_groups(words, end, language, _DATE_PARTS):
            end, digits = groups[-1][0], [part for _, part in groups]
        else:
            break
        parts += digits
        if words[end - 1].closing not in ("", ","):
            break
        if "/" in (sign for _, sign in language.addresses.spoken.at(words, end)):
            end, has_slashes = end + 1, True
    if not (found := _DATE.fullmatch(" ".join(parts))):
        return
    first, second, year = (part.replace(" ", "") for part in found.groups())
    low, high = sorted([int(first), int(second)])
    # "3, 14, 1982" may be a list, and "ten, fifteen, twenty twenty" someone counting.
    has_zero = "0" in (first[0], second[0])
    is_marked = has_slashes or has_zero or (len(parts[-1]) < 4 and int(year[:2]) < 20)
    if is_marked and 1 <= low <= 12 and high <= 31:
        yield end, f"{first}/{second}/{year}"


def dotted(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """A version or an IP address, of three parts or more."""
    parts: list[Match] = []
    while len(parts) < _MOST_PARTS and (part := _dotted_part(words, start, language)):
        parts.append(part)
        if not _is_dot(words, part[0], language):
            break
        start = part[0] + 1
    written = ".".join(figures for _, figures in parts)
    if len(parts) > 1 and written.count(".") > 1:
        yield parts[-1][0], written


def _dotted_part(words: Sequence[Token], start: int, language: Language) -> Match | None:
    if start < len(words) and re.fullmatch(r"[\d.]+", words[start].key):
        return start + 1, words[start].key
    return next(digit_strings(words, start, language), None)


def _is_dot(words: Sequence[Token], index: int, language: Language) -> bool:
    numbers = language.numbers
    is_point = index < len(words) and words[index].key in numbers.point
    signs = [sign for _, sign in language.addresses.spoken.at(words, index)]
    return "." in signs or (is_point and numbers.decimal_mark == ".")

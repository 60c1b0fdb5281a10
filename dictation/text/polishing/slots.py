"""What each {slot} in a language's patterns reads, and how it is written."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from dictation.text.language import Language
from dictation.text.polishing.addresses import addresses
from dictation.text.polishing.numbers import (
    DIGITS,
    Reading,
    amounts,
    digit_groups,
    digit_strings,
    grouped,
    integers,
    ordinals,
    wholes,
)
from dictation.text.tokens import Token

Slot = Callable[[Sequence[Token], int, Language], Iterator[Reading]]

_MOST_CODE_WORDS = 24
_MOST_PHONE_PARTS = 4
# In a phone number, "eight hundred five" is 800 and 5.
_PHONE_PARTS = frozenset((*range(100), *range(100, 1000, 100)))


def _between(least: int, most: int, write: Callable[[int], str] = str) -> Slot:
    def read(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
        for end, value in integers(words, start, language):
            if least <= value <= most:
                yield end, write(value)

    return read


def _two_digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """As in a time or a year: "thirty five", "oh five"."""
    yield from _between(10, 99)(words, start, language)
    groups = digit_groups(words, start, language, DIGITS)[:2]
    if len(groups) == 2 and re.fullmatch(r"0[1-9]", groups[0][1] + groups[1][1]):
        yield groups[1][0], "0" + groups[1][1]


def _minute(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    return (each for each in _two_digits(words, start, language) if int(each[1]) < 60)


def _year(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """Said in two halves."""
    for middle, century in wholes(words, start, language):
        if 10 <= century <= 20:
            for end, rest in _two_digits(words, middle, language):
                if words[middle].key.isalpha() or "-" in words[middle].key:
                    yield end, f"{century}{rest}"


def _number(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """An amount that is written in figures even without a unit: not "two", nor "a hundred"."""
    numbers = language.numbers
    for end, amount in amounts(words, start, language):
        said = {word.key for word in words[start:end]}
        is_round = said <= numbers.round_words | {numbers.article, *numbers.scales}
        is_small = len(amount) == 1 or (
            len(amount) == 3 and not said & numbers.point and amount[1] == numbers.decimal_mark
        )
        if not (is_round or is_small):
            yield end, amount


def _ordinal(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    for end, value, ending in ordinals(words, start, language):
        if value >= 10:
            yield end, grouped(value, language) + ending


def _day(
    words: Sequence[Token], start: int, language: Language, *, with_ending: bool
) -> Iterator[Reading]:
    for end, value, ending in ordinals(words, start, language):
        if 1 <= value <= 31:
            yield end, f"{value}{ending if with_ending else ''}"


def _digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """A code or a phone number, with its zeros."""
    zeros = language.numbers.zeros
    groups = digit_groups(words, start, language, _PHONE_PARTS)
    if not groups or all(word.key in zeros for word in words[start : groups[-1][0]]):
        return
    end, digits = groups[-1][0], "".join(part for _, part in groups)
    if groups == digit_groups(words, start, language, DIGITS):
        has_leading_zero = digits[0] == "0" and words[start].key not in zeros
        if len(digits) >= (2 if has_leading_zero else 3):
            yield end, _as_phone(digits, words, start, language) or digits
        return
    # With parts such as "forty two", it must have the length of a phone number.
    steps = {int(later) - int(earlier) for (_, earlier), (_, later) in pairwise(groups)}
    is_counting = len(steps) == 1
    if (
        len(groups) >= 4
        and not is_counting
        and (phone := _as_phone(digits, words, start, language))
    ):
        yield end, phone


def _phone(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """A phone number that is in figures already, but grouped by chance or by the pauses."""
    digits = ""
    for end in range(start + 1, min(len(words), start + _MOST_PHONE_PARTS) + 1):
        word = words[end - 1]
        if not re.fullmatch(r"[0-9]+(?:-[0-9]+)*", word.key) or words[start].key[0] == "0":
            return
        digits += word.key.replace("-", "")
        is_last = end == len(words) or not words[end].key[:1].isdigit() or word.ends_sentence
        if is_last and len(digits) >= 10 and (phone := _as_phone(digits, words, start, language)):
            yield end, phone
        if word.closing not in ("", ","):
            return


def _as_phone(digits: str, words: Sequence[Token], start: int, language: Language) -> str:
    """Empty if it is none."""
    numbers = language.numbers
    if any(word.key in numbers.not_phones for word in words[max(start - 4, 0) : start]):
        return ""
    return next(filter(None, (_laid_out(digits, each) for each in numbers.phone_layouts)), "")


def _international(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """A phone number after its plus sign."""
    groups = digit_groups(words, start, language, range(100))
    if 8 <= len(digits := "".join(part for _, part in groups)) <= 15:
        yield groups[-1][0], digits


def _roman(value: int) -> str:
    return (
        "X" * (value // 10)
        + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][value % 10]
    )


def _roman_nth(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    for end, value, ending in ordinals(words, start, language):
        if 1 <= value <= 30:
            yield end, _roman(value) + ending


def _laid_out(digits: str, layout: str) -> str:
    """In a layout, # is any digit. Empty if the digits do not fit it."""
    if not re.fullmatch(re.sub(r"[^\d#]", "", layout).replace("#", "."), digits):
        return ""
    remaining = iter(digits)
    return re.sub(r"[\d#]", lambda _: next(remaining), layout)


def _code(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """Letters and digits, spelt out: "A B one two"."""
    code, end, letters = "", start, 0
    while end < min(len(words), start + _MOST_CODE_WORDS):
        word = words[end]
        if len(word.key) == 1 and word.key.isascii() and word.key.isalpha():
            letters += not language.grammar.is_function_word(word.key)
            code, end = code + word.text, end + 1
        elif groups := digit_groups(words, end, language, range(100)):
            code, end = code + "".join(digits for _, digits in groups), groups[-1][0]
        else:
            break
        if words[end - 1].closing:
            break
    ends = (words[start].key, words[end - 1].key) if code else ()
    is_plain = not any(
        len(key) == 1 and key.islower() and language.grammar.is_function_word(key) for key in ends
    )
    if letters >= 2 and end - start >= 4 and is_plain and re.search(r"\d", code):
        yield end, code


def _dotted(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    """A version or an IP address, of three parts or more."""
    parts: list[str] = []
    end = start - 1
    while len(parts) < 8 and (part := next(_figures_or_digits(words, end + 1, language), None)):
        end, last = part[0], part[0]
        parts.append(part[1])
        is_dot = any(sign == "." for _, sign in language.addresses.spoken.at(words, end))
        if not (
            is_dot
            or (
                end < len(words)
                and words[end].key in language.numbers.point
                and language.numbers.decimal_mark == "."
            )
        ):
            break
    if len(parts) > 1 and ".".join(parts).count(".") > 1:
        yield last, ".".join(parts)


def _figures_or_digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    if start < len(words) and re.fullmatch(r"[\d.]+", words[start].key):
        yield start + 1, words[start].key
    yield from digit_strings(words, start, language)


def _function_word(words: Sequence[Token], start: int, language: Language) -> Iterator[Reading]:
    if start < len(words) and language.grammar.is_function_word(words[start].key):
        yield start + 1, words[start].text


SLOTS: dict[str, Slot] = {
    "amount": amounts,
    "sum": partial(amounts, least_grouped=1000),
    "number": _number,
    "ordinal": _ordinal,
    "small": _between(1, 9),
    "whole": _between(0, 9999),
    "cents": _between(1, 99, "{:02}".format),
    "two_digits": _two_digits,
    "hour": _between(1, 12),
    "hour24": _between(0, 24),
    "hour_before": _between(1, 12, lambda hour: str(hour - 1 or 12)),
    "hour24_before": _between(1, 24, lambda hour: str(hour - 1)),
    "minute": _minute,
    "minutes": _between(1, 59, "{:02}".format),
    "minutes_before": _between(1, 29, lambda minutes: str(60 - minutes)),
    "day": _between(1, 31),
    "nth": partial(_day, with_ending=True),
    "nth_day": partial(_day, with_ending=False),
    "year": _year,
    "full_year": _between(1000, 2200),
    "figures": digit_strings,
    "digits": _digits,
    "international": _international,
    "roman": _between(1, 30, _roman),
    "roman_nth": _roman_nth,
    "phone": _phone,
    "code": _code,
    "dotted": _dotted,
    "address": addresses,
    "function_word": _function_word,
}

"""What each {slot} in a language's patterns reads, and how it is written."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dictation.text.language import Language
from dictation.text.polishing import codes
from dictation.text.polishing.addresses import addresses
from dictation.text.polishing.numbers import (
    DIGITS,
    Match,
    amounts,
    digit_groups,
    digit_strings,
    grouped,
    integers,
    ordinals,
    value_of,
    wholes,
)
from dictation.text.tokens import Token

Slot = Callable[[Sequence[Token], int, Language], Iterator[Match]]

BETWEEN_VALUES = "\n"
"""For a slot that gives several."""

_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def _between(least: int, most: int, write: Callable[[int], str] = str) -> Slot:
    def read(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
        for end, value in integers(words, start, language):
            if least <= value <= most:
                yield end, write(value)

    return read


def _two_digits(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """As in a time or a year: "thirty five", "oh five"."""
    yield from _between(10, 99)(words, start, language)
    groups = digit_groups(words, start, language, DIGITS)[:2]
    if len(groups) == 2 and re.fullmatch(r"0[1-9]", groups[0][1] + groups[1][1]):
        yield groups[1][0], "0" + groups[1][1]


def _minute(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    return (each for each in _two_digits(words, start, language) if int(each[1]) < 60)


def _year(
    words: Sequence[Token], start: int, language: Language, first_century: int = 10
) -> Iterator[Match]:
    """Said in two halves."""
    for middle, century in wholes(words, start, language):
        if first_century <= century <= 20:
            for end, rest in _two_digits(words, middle, language):
                if not words[middle].key.isdigit():
                    yield end, f"{century}{rest}"


def _number(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """An amount that is written in figures even without a unit: not "two", nor "a hundred"."""
    numbers = language.numbers
    for end, amount in amounts(words, start, language):
        said = {word.key for word in words[start:end]}
        is_round = said <= numbers.round_words | {numbers.article, *numbers.scales}
        is_digit = re.fullmatch(r"\d(?:[.,]5)?", amount)  # "two", or "two and a half"
        is_small = is_digit and said.isdisjoint(numbers.point)
        if not (is_round or is_small):
            yield end, amount


def _ordinal(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    for end, value, ending in ordinals(words, start, language):
        if value >= 10:
            yield end, grouped(value, language) + ending


def _day(
    words: Sequence[Token], start: int, language: Language, *, with_ending: bool
) -> Iterator[Match]:
    for end, value, ending in ordinals(words, start, language):
        if 1 <= value <= 31:
            yield end, f"{value}{ending if with_ending else ''}"


def _roman(value: int) -> str:
    return "X" * (value // 10) + _ROMAN_UNITS[value % 10]


def _roman_nth(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    for end, value, ending in ordinals(words, start, language):
        if 1 <= value <= 30:
            yield end, _roman(value) + ending


def _function_word(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    if start < len(words) and language.grammar.is_function_word(words[start].key):
        yield start + 1, words[start].text


def _range_with_one_scale(
    words: Sequence[Token], start: int, language: Language
) -> Iterator[Match]:
    """ "Five to ten thousand", as both numbers and the word between them."""
    for middle, low in integers(words, start, language):
        for end, high in wholes(words, middle + 1, language):
            is_thousands = words[end - 1].key in language.numbers.round_words and not high % 1000
            if (
                is_thousands
                and low < high // 1000 <= 5 * low
                and words[middle].key in language.numbers.ranges
            ):
                first, last = (grouped(each, language, 1000) for each in (1000 * low, high))
                yield end, BETWEEN_VALUES.join([first, words[middle].text, last])


def _mailbox_and_host(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    for end, address in addresses(words, start, language, doubtful=True):
        yield end, address.replace("@", BETWEEN_VALUES)


def _paused_time(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """With a mark that the model put for a short pause: "five. thirty PM"."""
    for middle, hour in _between(1, 12)(words, start, language):
        if words[start].closing == "." and middle < len(words) and words[middle].text.islower():
            for later, minute in _minute(words, middle, language):
                for end, half in language.words["meridiem"].at(words, later):
                    yield end, f"{hour}:{minute} {half}"


def _letter(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """Not the article, nor the pronoun."""
    if start < len(words) and re.fullmatch("[a-hj-z]", words[start].key):
        is_last = bool(words[start].closing) or start + 1 == len(words)
        if is_last or not language.grammar.is_function_word(words[start].text):
            yield start + 1, words[start].text.upper()


def _number_and_letter(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """As the model wrote them in one word: "4b", "four-B"."""
    found = start < len(words) and re.fullmatch(r"(?:(\d+)-?|([a-z-]+)-)([a-h])", words[start].key)
    if found and (number := found[1] or value_of([found[2]], language)):
        yield start + 1, f"{number}{found[3].upper()}"


def _name(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    if start < len(words) and words[start].text.istitle() and words[start].key != "i":
        yield start + 1, words[start].text


def _singular_unit(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    units = language.words["unit"].at(words, start)
    return (each for each in units if not words[each[0] - 1].key.endswith("s"))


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
    "late_year": partial(_year, first_century=13),  # "ten fifteen" is more often a time
    "full_year": _between(1000, 2200),
    "figures": digit_strings,
    "digits": codes.digits,
    "international": codes.international,
    "roman": _between(1, 30, _roman),
    "roman_nth": _roman_nth,
    "phone": codes.phone_in_figures,
    "code": codes.letters_and_digits,
    "dotted": codes.dotted,
    "numeric_date": codes.numeric_date,
    "paused_time": _paused_time,
    "range": _range_with_one_scale,
    "hundreds": _between(100, 999),
    "systolic": _between(70, 260),
    "diastolic": _between(30, 140),
    "singular_unit": _singular_unit,
    "address": partial(addresses, doubtful=False),
    "doubtful_address": _mailbox_and_host,
    "letter": _letter,
    "number_and_letter": _number_and_letter,
    "name": _name,
    "function_word": _function_word,
}

"""Reads numbers from words. Each reader yields where a reading ends and what it is, longest first.

text2num gives the value of number words. Millions and above are added up here, because their
words may stay in the written form ("2.5 million").
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from text_to_num import alpha2digit, text2num  # type: ignore[import-untyped]

from dictation.text.language import Language
from dictation.text.tokens import Token

Match = tuple[int, str]

DIGITS = range(10)

_MOST_WORDS = 30
_MOST_DIGITS = 40
_LEAST_GROUPED = 10_000  # smaller ones may be years
_FIGURES = re.compile(r"\d+(?:[.,]\d+)*")


@lru_cache(maxsize=4096)
def _parsed(words: str, code: str) -> int | None:
    try:
        return int(text2num(words, code)) if len(words) < 200 else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _parsed_ordinal(words: str, code: str) -> tuple[int, str] | None:
    """The value, and the ending that text2num writes for it."""
    try:
        found = re.fullmatch(r"(\d+)([^\d\s/]+)", alpha2digit(words, code, 0))
    except ValueError:  # text2num does not know the language
        return None
    return (int(found[1]), found[2]) if found else None


def _spelt(words: Sequence[str], language: Language) -> list[str]:
    parts = (part for word in words for part in word.split("-"))
    return [language.numbers.spellings.get(part, part) for part in parts]


def value_of(words: Sequence[str], language: Language) -> int | None:
    """If they are one whole number, and nothing else."""
    numbers = language.numbers
    parts = _spelt(words, language)
    if not all(map(str.isalpha, parts)) or numbers.not_a_number.search(" ".join(parts)):
        return None
    if len(parts) > 1 and _parsed(parts[0], language.code) == 0:
        return None
    total, start, last_scale = 0, 0, float("inf")
    for index, part in enumerate(parts):
        if scale := numbers.scales.get(part):
            count = _parsed(" ".join(parts[start:index]), language.code)
            if not count or count * scale >= last_scale:
                return None
            total, start, last_scale = total + count * scale, index + 1, scale
    rest = parts[start:]
    if start and len(rest) > 1 and rest[0] in numbers.joiners:
        rest = rest[1:]
    value = _parsed(" ".join(rest), language.code) if rest else 0
    return None if value is None or value >= last_scale else total + value


@lru_cache(maxsize=4096)
def _is_cardinal_word(word: str, language: Language) -> bool:
    numbers = language.numbers
    parts = [part for part in _spelt([word], language) if part not in numbers.joiners]
    return bool(parts) and all(
        part in numbers.scales or (part.isalpha() and _parsed(part, language.code) is not None)
        for part in parts
    )


def is_number_word(word: Token, language: Language, *, or_ordinal: bool = False) -> bool:
    """In figures or in words."""
    if not word.key or word.key in language.numbers.zeros:
        return False
    if word.key.lstrip("$£€¥-")[:1].isdigit() or _is_cardinal_word(word.key, language):
        return True
    return or_ordinal and _parsed_ordinal(word.key, language.code) is not None


def is_inside_number(words: Sequence[Token], edge: int, language: Language) -> bool:
    """Whether number words go on across the place before `words[edge]`."""
    numbers = language.numbers
    if is_number_word(words[edge - 1], language) and is_number_word(words[edge], language):
        return True
    for joiner in (edge - 1, edge):
        if 0 < joiner < len(words) - 1 and words[joiner].key in numbers.joiners:
            left, _, right, *later = words[joiner - 1 : joiner + 3]
            # "One hundred and two hundred" are two numbers.
            is_new = any(w.key in numbers.round_words or w.key in numbers.scales for w in later)
            keys = [left.key, words[joiner].key, right.key]
            return not (left.closing or is_new) and value_of(keys, language) is not None
    return False


def _run_end(words: Sequence[Token], start: int, language: Language) -> int:
    """The end of the number words, with no pause between them, that begin here."""
    end = start
    while end < min(len(words), start + _MOST_WORDS):
        word = words[end]
        is_joiner = end > start and word.key in language.numbers.joiners
        if not (is_joiner or _is_cardinal_word(word.key, language)):
            break
        end += 1
        if word.closing:
            break
    return end


def wholes(words: Sequence[Token], start: int, language: Language) -> Iterator[tuple[int, int]]:
    """Whole numbers that are said in words."""
    numbers = language.numbers
    has_article = start + 1 < len(words) and words[start].key == numbers.article != ""
    first = start + (has_article and words[start + 1].key in numbers.round_words)
    if numbers.article and first == start < len(words) and words[start].key in numbers.round_words:
        return  # "several hundred and ten"
    for end in range(_run_end(words, first, language), first, -1):
        value = value_of([word.key for word in words[first:end]], language)
        if value is not None and words[end - 1].key not in numbers.joiners:
            yield end, value


def integers(words: Sequence[Token], start: int, language: Language) -> Iterator[tuple[int, int]]:
    """The same, or as the model wrote them in figures."""
    if start < len(words) and re.fullmatch(r"0|[1-9][0-9]{0,14}", words[start].key):
        yield start + 1, int(words[start].key)
    yield from wholes(words, start, language)


def ordinals(
    words: Sequence[Token], start: int, language: Language
) -> Iterator[tuple[int, int, str]]:
    """With the ending that each takes in figures."""
    last = _run_end(words, start, language)
    # Spanish says every part as an ordinal.
    while last < min(len(words), start + _MOST_WORDS) and words[last].key[:1].isalpha():
        if not _parsed_ordinal(words[last].key, language.code):
            break
        last += 1
    for end in range(last, start, -1):
        said = " ".join(_spelt([word.key for word in words[start:end]], language))
        found = _parsed_ordinal(said, language.code)
        if found and not language.numbers.not_a_number.search(said):
            yield end, found[0], language.numbers.ordinal_endings.get(found[1], found[1])


def digit_groups(
    words: Sequence[Token], start: int, language: Language, parts: Container[int] = range(1000)
) -> list[Match]:
    """A number that is read out in `parts`: "oh", "double five", "forty two"."""
    numbers = language.numbers
    groups: list[Match] = []
    while start < len(words) and len(groups) < _MOST_DIGITS:
        times = numbers.repeats.get(words[start].key, 1)
        first = start + (times > 1)
        if first < len(words) and words[first].key in numbers.zeros:
            end, value = first + 1, 0
        else:
            allowed = DIGITS if times > 1 else parts
            fitting = (each for each in wholes(words, first, language) if each[1] in allowed)
            end, value = next(fitting, (0, 0))
        if not end or (numbers.article and words[first].key == numbers.article):
            break
        groups.append((end, str(value) * times))
        start = end
        if words[end - 1].closing:
            break
    return groups


def digit_strings(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """The same, joined."""
    groups = digit_groups(words, start, language)
    for count in range(len(groups), 0, -1):
        yield groups[count - 1][0], "".join(digits for _, digits in groups[:count])


def grouped(value: int, language: Language, least: int = _LEAST_GROUPED) -> str:
    return f"{value:,}".replace(",", language.numbers.group_mark if value >= least else "")


def amounts(
    words: Sequence[Token], start: int, language: Language, least_grouped: int = _LEAST_GROUPED
) -> Iterator[Match]:
    """Any quantity: "minus two", "0.5", "two and a half million"."""
    numbers = language.numbers
    if start >= len(words):
        return
    if words[start].key in numbers.minus:
        before = words[start - 1] if start else None
        if before is None or before.closing or before.key in numbers.minus_after:
            for end, amount in _unsigned(words, start + 1, language, least_grouped):
                yield end, "-" + amount
        return
    yield from _unsigned(words, start, language, least_grouped)


def _unsigned(
    words: Sequence[Token], start: int, language: Language, least_grouped: int
) -> Iterator[Match]:
    scales = language.numbers.scales
    for end, figures in _figures(words, start, language, least_grouped):
        following = words[end].key if end < len(words) else ""
        is_decimal = language.numbers.decimal_mark in figures
        if following in scales or (is_decimal and following in language.numbers.round_words):
            yield end + 1, f"{figures} {words[end].text}"
        yield end, figures


def _figures(
    words: Sequence[Token], start: int, language: Language, least_grouped: int
) -> Iterator[Match]:
    numbers = language.numbers
    found = [
        (end, grouped(v, language, least_grouped)) for end, v in wholes(words, start, language)
    ]
    if start < len(words) and _FIGURES.fullmatch(words[start].key):
        found = [(start + 1, words[start].key)]
    elif start + 1 < len(words) and words[start].key in numbers.zeros:
        found = [(start + 1, "0")] if words[start + 1].key in numbers.point else found
    for end, whole in found:
        # "Eight million" keeps its word: the reading without it comes next.
        parts = _spelt([word.key for word in words[start:end]], language)
        if words[end - 1].key in numbers.scales and sum(p in numbers.scales for p in parts) == 1:
            continue
        if numbers.decimal_mark not in whole:
            if end < len(words) and words[end].key in numbers.point:
                for last, fraction in digit_strings(words, end + 1, language):
                    yield last, whole + numbers.decimal_mark + fraction
            # "A million and a half" is not 1,000,000.5.
            if parts[-1] not in numbers.round_words and parts[-1] not in numbers.scales:
                for last, fraction in numbers.half.at(words, end):
                    yield last, whole + numbers.decimal_mark + fraction
        yield end, whole

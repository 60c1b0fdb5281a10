"""Asks the speech model whether "$300 and $25" was one sum or two. The text cannot tell."""

import re
from collections.abc import Callable
from dataclasses import replace

from dictation.text.polishing.number_words import in_words
from dictation.text.tokens import Token, merged, tokens_of, with_tokens
from dictation.transcript import Segment

Scorer = Callable[[str, str], float | None]
"""The speech model's log-probability of other words in place of some that it wrote."""

_TWO_SUMS = re.compile(r"([$£€])([1-9][\d,]{0,8}00) and \1([1-9]\d?)")
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_LEAST_LEAD_NATS = 3.0  # in doubt, two sums stay two


def with_sums_as_spoken(segment: Segment, score: Scorer) -> Segment:
    if segment.language != "en" or not _TWO_SUMS.search(segment.text):
        return segment
    words: list[Token] = []
    for word in tokens_of(segment.text, segment.words):
        words.append(word)
        three = words[-3:]
        found = _TWO_SUMS.fullmatch(" ".join([*(w.written for w in three[:2]), word.key]))
        if found and (total := _one_sum(found, score)):
            words[-3:] = [replace(word, text=total, heard=merged([w.heard for w in three]))]
    return with_tokens(segment, words)


def _one_sum(found: re.Match[str], score: Scorer) -> str:
    """Empty if two were said."""
    sign, large, small = found[1], int(found[2].replace(",", "")), int(found[3])
    unit = _CURRENCIES[sign]
    one = score(found[0], f"{in_words(large + small)} {unit}")
    two = score(found[0], f"{in_words(large)} {unit} and {in_words(small)} {unit}")
    is_one = one is not None and two is not None and one - two > _LEAST_LEAD_NATS
    return f"{sign}{large + small:,}" if is_one else ""

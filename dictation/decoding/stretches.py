"""The runs of words in a reading that a term could take the place of."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dictation.decoding.search import Decoded
from dictation.decoding.tokens import TokenTable

_POSSESSIVE = re.compile(r"['’]s$")
_CAPITAL = re.compile(r"(?!I\b)[A-ZÀ-Þ]")
_JOINING_MARKS = ("", ",", "-")
_SENTENCE_ENDS = (".", "?", "!")


class Stretch(NamedTuple):
    start: int
    end: int
    """In tokens. Marks and a possessive after its last word are not part of it."""
    words: tuple[str, ...]
    log_probs: tuple[float, ...]
    """One for each word."""
    is_name: bool
    """Whether the model gave a word of it a capital in the middle of a sentence."""

    @property
    def log_prob(self) -> float:
        return sum(self.log_probs)

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end

    def surrounds(self, other: "Stretch") -> bool:
        return self != other and self.start <= other.start and other.end <= self.end


def stretches_of(decoded: Decoded, table: TokenTable, since: int, most: int) -> Iterator[Stretch]:
    """Of up to `most` words within one sentence, from the token `since` on."""
    tokens = decoded.tokens
    starts = [index for index in range(since, len(tokens)) if table.starts_word(tokens[index])]
    spans = [
        (a, _end_of_letters(tokens, a, b, table), b) for a, b in pairwise([*starts, len(tokens)])
    ]
    for first, (start, _, _) in enumerate(spans):
        words: tuple[str, ...] = ()
        log_probs: tuple[float, ...] = ()
        is_inside = start > 0 and table.text(tokens[start - 1 : start])[-1:] not in _SENTENCE_ENDS
        for begin, end, after in spans[first : first + most]:
            if not (word := table.text(tokens[begin:end]).strip())[:1].isalnum():
                break
            words += (word,)
            log_probs += (sum(decoded.log_probs[begin:end]),)
            is_name = any(map(_CAPITAL.match, words if is_inside else words[1:]))
            yield Stretch(start, end, words, log_probs, is_name)
            if table.text(tokens[end:after]) not in _JOINING_MARKS:
                break


def _end_of_letters(tokens: Sequence[int], start: int, end: int, table: TokenTable) -> int:
    while end > start and not table.letters(tokens[end - 1 : end]):
        end -= 1
    stem = _POSSESSIVE.sub("", table.text(tokens[start:end]))
    return next(
        each for each in range(start, end + 1) if table.text(tokens[start:each]).startswith(stem)
    )

"""The runs of words in a reading that a term could take the place of."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.text.sentences import ends_sentence

_POSSESSIVE = re.compile(r"['’]s$")
_CAPITAL = re.compile(r"(?!I\b)[A-ZÀ-Þ]")
_JOINING_MARKS = ("", ",", "-")


class Stretch(NamedTuple):
    start: int
    end: int
    """In tokens. Marks after its last word are not part of it."""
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


def stretches_of(
    decoded: Hypothesis, table: TokenTable, since: int, most: int
) -> Iterator[Stretch]:
    """Of up to `most` words within one sentence, from the token `since` on.

    One that ends in a possessive comes with and without it: it may be the end of a name.
    """
    tokens = decoded.tokens
    starts = [index for index in range(since, len(tokens)) if table.starts_word(tokens[index])]
    spans = list(pairwise([*starts, len(tokens)]))
    ends = [_ends_of_word(tokens, start, after, table) for start, after in spans]
    for first, start in enumerate(starts):
        run = Stretch(start, start, (), (), is_name=False)
        opens_sentence = not start or ends_sentence(table.text(tokens[max(start - 4, 0) : start]))
        for (begin, after), own_ends in zip(
            spans[first : first + most], ends[first:], strict=False
        ):
            if not table.text(tokens[begin : own_ends[0]]).strip()[:1].isalnum():
                break
            before = run
            for end in own_ends:
                word = table.text(tokens[begin:end]).strip()
                is_name = bool(_CAPITAL.match(word)) and not (opens_sentence and begin == start)
                log_probs = (*before.log_probs, sum(decoded.log_probs[begin:end]))
                run = Stretch(
                    start, end, (*before.words, word), log_probs, before.is_name or is_name
                )
                yield run
            if table.text(tokens[run.end : after]) not in _JOINING_MARKS:
                break


def _ends_of_word(tokens: Sequence[int], start: int, end: int, table: TokenTable) -> list[int]:
    """Before its possessive, if it has one, and before its marks."""
    while end > start and not table.letters(tokens[end - 1 : end]):
        end -= 1
    stem = _POSSESSIVE.sub("", table.text(tokens[start:end]))
    stem_ends = (each for each in range(start + 1, end) if table.text(tokens[start:each]) == stem)
    return [*islice(stem_ends, 1), end]

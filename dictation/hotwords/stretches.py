"""The runs of words in a reading that a term could take the place of."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.letters import is_unspaced
from dictation.text.sentences import opens_sentence

_POSSESSIVE_OR_NUMBER = re.compile(r"(['’]s|(?<=[^\W\d])\d+)$")
_JOINING_MARKS = ("", ",", "-", "'", "’")
# A word may also start after a hyphen, an opening mark, or an elision such as "l'" and "dell'".
_BEFORE_WORD = re.compile(r"(?:[-(\"“„«¿¡]|\b(?:[dl]|qu|[dn][ae]ll|all)['’])$", re.IGNORECASE)


class Stretch(NamedTuple):
    start: int
    end: int
    """In tokens. Marks after its last word are not part of it."""
    text: str
    words: tuple[str, ...]
    log_probs: tuple[float, ...]
    """One for each word."""
    opens_sentence: bool = False

    @property
    def log_prob(self) -> float:
        return sum(self.log_probs)

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end

    def surrounds(self, other: "Stretch") -> bool:
        return self != other and self.start <= other.start and other.end <= self.end


def stretches_of(
    decoded: Hypothesis, table: TokenTable, since: int, most: int
) -> Iterator[Stretch]:
    """Of up to `most` words within one sentence, from the token `since` on.

    One that ends in a possessive or a number comes with and without it: it may be part of a term.
    """
    tokens = decoded.tokens
    starts = [at for at in range(since, len(tokens)) if _starts_word(tokens, at, table)]
    spans = list(pairwise([*starts, len(tokens)]))
    ends = [_ends_of_word(tokens, start, after, table) for start, after in spans]
    for first, start in enumerate(starts):
        earlier = table.text(tokens[max(start - 4, 0) : start])
        opens = opens_sentence(earlier + table.text(tokens[start : spans[first][1]]), len(earlier))
        run = Stretch(start, start, "", (), (), opens)
        for (begin, after), own_ends in zip(
            spans[first : first + most], ends[first:], strict=False
        ):
            if not table.text(tokens[begin : own_ends[0]]).strip()[:1].isalnum():
                break
            before = run
            for end in own_ends:
                text, word = (table.text(tokens[at:end]).strip() for at in (start, begin))
                log_probs = (*before.log_probs, sum(decoded.log_probs[begin:end]))
                run = Stretch(start, end, text, (*before.words, word), log_probs, opens)
                yield run
            if table.text(tokens[run.end : after]) not in _JOINING_MARKS:
                break


def _starts_word(tokens: Sequence[int], at: int, table: TokenTable) -> bool:
    if not at or table.pieces[tokens[at]][:1] == b" ":
        return True
    # A character of a script without spaces may take several tokens.
    first = b"".join(table.pieces[each] for each in tokens[at : at + 3]).decode(errors="replace")[
        :1
    ]
    before = table.text(tokens[max(at - 3, 0) : at])
    is_edge = (
        is_unspaced(first or " ") or is_unspaced(before[-1:] or " ") or _BEFORE_WORD.search(before)
    )
    return bool(is_edge) and first.isalpha()


def _ends_of_word(tokens: Sequence[int], start: int, end: int, table: TokenTable) -> list[int]:
    """Before its possessive or number, if it has one, and before its marks."""
    letters = table.letters(tokens[start:end])
    while end > start and table.letters(tokens[start : end - 1]) == letters:
        end -= 1
    stem = _POSSESSIVE_OR_NUMBER.sub("", table.text(tokens[start:end]))
    stem_ends = (each for each in range(start + 1, end) if table.text(tokens[start:each]) == stem)
    return [*islice(stem_ends, 1), end]

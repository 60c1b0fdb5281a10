"""From tokens to a segment of words."""

import codecs
import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from dictation.letters import is_unspaced
from dictation.transcript import Word

Span = tuple[float, float]


class Letter(NamedTuple):
    character: str
    log_prob: float
    first_token: int
    last_token: int
    hotword: str | None = None


def letters_of(pieces: Sequence[bytes], log_probs: Sequence[float]) -> list[Letter]:
    """Each character with the log-probability of the token that completes it; single spaces."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
    letters: list[Letter] = []
    for token, (piece, log_prob) in enumerate(zip(pieces, log_probs, strict=False)):
        for character in decoder.decode(piece):
            if not character.isspace():
                letters.append(Letter(character, log_prob, token, token))
            elif letters and letters[-1].character != " ":
                letters.append(Letter(" ", log_prob, token, token))
    return letters[: len(text_of(letters).rstrip())]


def text_of(letters: Sequence[Letter]) -> str:
    return "".join(letter.character for letter in letters)


def words_of(
    letters: list[Letter], place: Callable[[list[Letter], float, float], Span], *, estimated: bool
) -> tuple[Word, ...]:
    """`place` times a word from its letters, and the shares of the text at its two ends."""
    words: list[Word] = []
    for first, last in word_spans(text_of(letters)):
        own = letters[first:last]
        start, end = place(own, first / len(letters), last / len(letters))
        start = max(start, words[-1].end) if words else start
        words.append(
            Word(
                text=text_of(own),
                start=round(start, 3),
                end=round(max(start, end), 3),
                confidence=round(math.exp(fmean(each.log_prob for each in own)), 3),
                hotword=next(filter(None, (each.hotword for each in own)), None),
                estimated=estimated,
            )
        )
    return tuple(words)


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Split at spaces; in a script without them, before every letter."""
    first = None
    for index, character in enumerate(text + " "):
        splits = character.isspace() or (is_unspaced(character) and character.isalpha())
        if first is not None and splits:
            yield first, index
            first = None
        if first is None and not character.isspace():
            first = index

"""From tokens to a segment of words."""

import codecs
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from dictation.decoding.lexicon import Lexicon
from dictation.decoding.spelling import is_unspaced
from dictation.decoding.weighing import Verdict
from dictation.text.respelling import opens_sentence, respell
from dictation.transcript import Alternative, Word

Span = tuple[float, float]
_LAST_MARKS = re.compile(r"\W+$")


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


def with_winners(letters: list[Letter], verdicts: Sequence[Verdict]) -> list[Letter]:
    """Each term that won, in place of the model's words."""
    letters = list(letters)
    for stretch, term in ((each.stretch, each.text) for each in verdicts if each.won):
        own = [
            i for i, each in enumerate(letters) if stretch.start <= each.first_token < stretch.end
        ]
        start, end = own[letters[own[0]].character == " "], own[-1] + 1
        if term.islower() and stretch.text[0].isupper() and opens_sentence(text_of(letters), start):
            term = term[0].upper() + term[1:]
        log_prob = fmean(letter.log_prob for letter in letters[start:end])
        letters[start:end] = (Letter(c, log_prob, stretch.start, stretch.end - 1) for c in term)
    return letters


def with_hotwords(
    letters: list[Letter], lexicon: Lexicon, is_everyday: Callable[[str], bool]
) -> list[Letter]:
    text = text_of(letters)
    result = list(letters)
    for hit in reversed(list(lexicon.find(text))):
        if hit.hotword.strength >= 0 and (written := respell(text, hit, is_everyday)):
            log_prob = fmean(letter.log_prob for letter in letters[hit.start : hit.end])
            tokens = (letters[hit.start].first_token, letters[hit.end - 1].last_token)
            result[hit.start : hit.end] = (
                Letter(c, log_prob, *tokens, hit.hotword.term) for c in written
            )
    return result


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


def with_alternatives(
    words: tuple[Word, ...], letters: list[Letter], verdicts: Sequence[Verdict]
) -> tuple[Word, ...]:
    """The model's words where a term won, and the readings that lost. `words` are of `letters`."""
    spans = [letters[first:last] for first, last in word_spans(text_of(letters))]
    found: dict[int, list[Alternative]] = defaultdict(list)
    for verdict in verdicts:
        stretch, term = verdict.stretch, verdict.text
        covered = [
            index
            for index, own in enumerate(spans)
            if own[0].first_token < stretch.end and stretch.start <= own[-1].last_token
        ]
        if not covered:
            continue
        # Such as a possessive, which either reading keeps.
        rest = text_of([each for each in spans[covered[-1]] if each.first_token >= stretch.end])
        found[covered[0]].append(
            Alternative(
                text=(stretch.text if verdict.won else term) + _LAST_MARKS.sub("", rest),
                words=len(covered),
                behind=round(abs(verdict.lead), 2),
                hotword=term if verdict.is_term and not verdict.won else None,
            )
        )
    return tuple(
        replace(word, alternatives=tuple(sorted(found[index], key=lambda each: each.behind)))
        if index in found
        else word
        for index, word in enumerate(words)
    )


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

"""Gives corrected text the times of the words that were heard."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dictation.letters import is_unspaced
from dictation.text.words import Span, word_spans
from dictation.transcript import Word

_ADDED_WORD_S = 0.3
_NOT_A_LETTER = re.compile(r"\W")
# Aligning costs the product of two lengths. Longer texts are first split at a shared phrase.
_MOST_PAIRS = 1_000_000
_PHRASE_WORDS, _PHRASES_TRIED = 3, 60


def split_words(text: str) -> list[str]:
    if not any(map(is_unspaced, set(text))):
        return text.split()
    return [text[first:last] for first, last in word_spans(text)]


def pairings(heard: Sequence[Word], typed: Sequence[str]) -> Iterator[tuple[range, range]]:
    """Which heard words stand for which typed ones, in order. Either side may be empty."""
    old, new = _as_characters([word.text for word in heard], typed)
    for first, last, start, end in _stretches(old, new):
        if last - first == end - start:
            for step in range(last - first):
                yield range(first + step, first + step + 1), range(start + step, start + step + 1)
        else:
            yield range(first, last), range(start, end)


def retimed(heard: Sequence[Word], own: range, typed: Sequence[str]) -> list[Word]:
    """A word for each of `typed`, which is the corrected text of the `own` part of `heard`."""
    words: list[Word] = []
    for old, new in pairings(heard[own.start : own.stop], typed):
        first, last = own.start + old.start, own.start + old.stop
        texts = typed[new.start : new.stop]
        if len(old) == len(new):
            word = heard[first]
            is_same = word.text == texts[0]
            words.append(
                word if is_same else replace(word, text=texts[0], confidence=1.0, hotword=None)
            )
        elif old:
            words += spread(texts, (heard[first].start, heard[last - 1].end))
        else:
            words += spread(texts, _room(heard, first, len(texts), leads=first == own.start))
    return words


def spread(texts: Sequence[str], span: Span, confidence: float = 1.0) -> Iterator[Word]:
    """The words, sharing the time by their lengths."""
    start, end = span
    letters, done = sum(map(len, texts)), 0
    for text in texts:
        begins = round(start + (end - start) * done / letters, 3)
        done += len(text)
        ends = round(start + (end - start) * done / letters, 3)
        yield Word(text=text, start=begins, end=ends, confidence=confidence)


def _as_characters(*texts: Sequence[str]) -> list[str]:
    """A character for each word, the same whatever its case and punctuation."""
    by_key: dict[str, str] = {}
    by_word = {
        word: by_key.setdefault(_NOT_A_LETTER.sub("", word).casefold(), chr(len(by_key)))
        for word in set().union(*texts)
    }
    return ["".join(map(by_word.__getitem__, words)) for words in texts]


def _stretches(old: str, new: str) -> Iterator[tuple[int, int, int, int]]:
    """The bounds in each text of the stretches that belong together."""
    first = start = 0
    for a, b, size in [*_matches(old, new, 0, 0), (len(old), len(new), 0)]:
        yield first, a, start, b
        yield a, a + size, b, b + size
        first, start = a + size, b + size


def _matches(old: str, new: str, a: int, b: int) -> Iterator[tuple[int, int, int]]:
    """Each equal run's places, counted from `a` and `b`, and its length."""
    if old == new:
        yield a, b, len(old)
    elif len(old) * len(new) <= _MOST_PAIRS:
        for run in Levenshtein.editops(old, new).as_matching_blocks()[:-1]:
            yield a + run.a, b + run.b, run.size
    elif shared := _shared_phrase(old, new):
        i, j = shared
        yield from _matches(old[:i], new[:j], a, b)
        yield from _matches(old[i:], new[j:], a + i, b + j)


def _shared_phrase(old: str, new: str) -> tuple[int, int] | None:
    """The offsets of a phrase that both texts have. Of several, the one with the median shift."""
    if len(new) < len(old):
        shared = _shared_phrase(new, old)
        return (shared[1], shared[0]) if shared else None
    found = []
    for i in range(1, len(old), len(old) // _PHRASES_TRIED + 1):
        phrase, likely = old[i : i + _PHRASE_WORDS], i * len(new) // len(old)
        nearest = new.find(phrase, likely), new.rfind(phrase, 1, likely + _PHRASE_WORDS)
        if places := [(abs(j - likely), j) for j in nearest if j > 0]:
            found.append((min(places)[1] - i, i))
    if not found:
        return None
    shift, i = sorted(found)[len(found) // 2]
    return i, i + shift


def _room(heard: Sequence[Word], place: int, count: int, *, leads: bool) -> Span:
    """Times for added words: the start of the pause before `place`, or its end if they lead."""
    start = heard[place - 1].end if place else 0.0
    end = max(start, heard[place].start) if place < len(heard) else math.inf
    length = min(count * _ADDED_WORD_S, end - start)
    return (end - length, end) if leads and end < math.inf else (start, start + length)

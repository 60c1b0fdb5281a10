"""Gives corrected text the times of the words that were heard."""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile

from dictation.text.words import Span, word_spans
from dictation.transcript import Word

_ADDED_WORD_S = 0.3
_NOT_A_LETTER = re.compile(r"\W")


def split_words(text: str) -> list[str]:
    return [text[first:last] for first, last in word_spans(text)]


def pairings(heard: Sequence[Word], typed: Sequence[str]) -> Iterator[tuple[range, range]]:
    """Which heard words stand for which typed ones, in order. Either side may be empty."""
    old, new = [_key(word.text) for word in heard], list(map(_key, typed))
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


def _stretches(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    """The bounds in each list of the stretches that belong together.

    difflib starts from the longest match, which in repeated speech may be with another repeat. So
    it gets only what lies between the equal ends, and word for word wins if that changes no more.
    """
    head = _equal_at_start(old, new)
    tail = _equal_at_start(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    steps = SequenceMatcher(None, old[head:old_end], new[head:new_end]).get_opcodes()
    changes = sum(max(b - a, d - c) for kind, a, b, c, d in steps if kind != "equal")
    if len(old) == len(new) and sum(map(operator.ne, old, new)) <= changes:
        return [(0, len(old), 0, len(new))]
    middle = [(head + a, head + b, head + c, head + d) for _, a, b, c, d in steps]
    return [(0, head, 0, head), *middle, (old_end, len(old), new_end, len(new))]


def _equal_at_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new)))


def _room(heard: Sequence[Word], place: int, count: int, *, leads: bool) -> Span:
    """In the pause before `place`: at its start, unless the words lead a paragraph."""
    start = heard[place - 1].end if place else 0.0
    end = max(start, heard[place].start) if place < len(heard) else math.inf
    length = min(count * _ADDED_WORD_S, end - start)
    return (end - length, end) if leads and end < math.inf else (start, start + length)


def _key(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()

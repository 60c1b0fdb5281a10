"""The other readings of the words in a text, which keep their places as the text changes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from dictation.letters import is_unspaced, joins_word
from dictation.text.sentences import opens_sentence
from dictation.text.spacing import gap
from dictation.text.tokens import tokens_of
from dictation.transcript import Word

Span = tuple[int, int]

# Within a longer change, words are not looked for again: that takes quadratic time.
_LONGEST_COMPARED = 3000


@dataclass(frozen=True)
class OtherReading:
    """What could stand from `start` to `end`."""

    start: int
    end: int
    text: str
    is_close: bool = False
    """A hotword won or lost here by little."""

    def moved(self, by: int) -> "OtherReading":
        return replace(self, start=self.start + by, end=self.end + by) if by else self


@dataclass(frozen=True)
class MarkedText:
    text: str = ""
    readings: tuple[OtherReading, ...] = ()
    """By their starts, and then the best first."""

    @classmethod
    def of(cls, text: str, words: Sequence[Word]) -> "MarkedText":
        """`text` was made of `words`. One that was dropped or rewritten has lost its readings."""
        if not any(word.alternatives for word in words):
            return cls(text)
        heard, spans = "", []
        for word in words:
            heard += gap(heard, word.text)
            spans.append(_without_punctuation(word.text, len(heard)))
            heard += word.text
        readings = []
        for index, word in enumerate(words):
            for other in word.alternatives:
                start, end = spans[index][0], spans[min(index + other.words, len(spans)) - 1][1]
                is_close = other.is_close and bool(word.hotword or other.hotword)
                if other.text and other.text != heard[start:end]:
                    readings.append(OtherReading(start, end, other.text, is_close))
        return cls(text, tuple(_found_again(readings, heard, text)))

    def close_calls(self) -> list[Span]:
        close = (each for each in self.readings if each.is_close and self._is_whole(each))
        return list(dict.fromkeys((each.start, each.end) for each in close))

    def readings_over(self, start: int, end: int) -> list[OtherReading]:
        return [r for r in self.readings if r.start < end and start < r.end and self._is_whole(r)]

    def edited(self, text: str) -> "MarkedText":
        """With the readings of the words that are still in `text`."""
        if not self.readings or text == self.text:
            return replace(self, text=text)
        start, old_end, new_end = changed_span(self.text, text)
        before = [each for each in self.readings if each.end <= start]
        after = [each.moved(new_end - old_end) for each in self.readings if each.start >= old_end]
        inside = [r for r in self.readings if r.end > start and r.start < old_end]
        if inside and max(old_end, new_end) - start <= _LONGEST_COMPARED:
            first = min(start, inside[0].start)
            beyond = max(0, max(each.end for each in inside) - old_end)
            old, new = self.text[first : old_end + beyond], text[first : new_end + beyond]
            found = _found_again([each.moved(-first) for each in inside], old, new)
            before += [each.moved(first) for each in found]
        return MarkedText(text).adding(before + after)

    def adding(self, readings: Sequence[OtherReading]) -> "MarkedText":
        every = sorted([*self.readings, *readings], key=lambda each: each.start)
        return replace(self, readings=tuple(every))

    def choosing(self, chosen: OtherReading) -> "MarkedText":
        """The call is then made, so it is no longer marked. What stood there becomes a reading."""
        start, end, stood = chosen.start, chosen.end, self.text[chosen.start : chosen.end]
        written = chosen.text
        if written.islower() and stood[:1].isupper() and opens_sentence(self.text, start):
            written = written[0].upper() + written[1:]
        rivals = [r.text for r in self.readings if (r.start, r.end) == (start, end)]
        others = dict.fromkeys(text for text in (stood, *rivals) if text != chosen.text)
        return MarkedText(self.text[:start] + written + self.text[end:]).adding(
            [
                *(each for each in self.readings if each.end <= start),
                *(OtherReading(start, start + len(written), text) for text in others),
                *(r.moved(len(written) - len(stood)) for r in self.readings if r.start >= end),
            ]
        )

    def _is_whole(self, reading: OtherReading) -> bool:
        """Not if letters were typed onto its word. A space may yet follow them."""
        return _is_edge(self.text, reading.start) and _is_edge(self.text, reading.end)


def changed_span(old: str, new: str) -> tuple[int, int, int]:
    """Where two texts begin to differ, and where that ends in the old and in the new."""
    lengths = range(1, min(len(old), len(new)) + 1)
    start = bisect_left(lengths, True, key=lambda n: old[:n] != new[:n])
    same_end = bisect_left(
        lengths[: len(lengths) - start], True, key=lambda n: old[-n:] != new[-n:]
    )
    return start, len(old) - same_end, len(new) - same_end


def bare_words(text: str) -> list[Span]:
    """The places of the words, without the punctuation around them: `C#`, `Node.js`, `don't`."""
    spans = (_without_punctuation(found[0], found.start()) for found in re.finditer(r"\S+", text))
    return [(start, end) for start, end in spans if any(map(str.isalnum, text[start:end]))]


def _without_punctuation(word: str, at: int) -> Span:
    tokens = () if word.isalnum() else tokens_of(word)
    opening, closing = (tokens[0].opening, tokens[-1].closing) if tokens else ("", "")
    return at + len(opening), at + len(word) - len(closing)


def _found_again(readings: Sequence[OtherReading], old: str, new: str) -> Iterator[OtherReading]:
    """Each where its words are in `new`, in any case."""
    old_runs, new_runs = _runs(old), _runs(new)
    matcher = SequenceMatcher(
        None,
        [old[start:end].lower() for start, end in old_runs],
        [new[start:end].lower() for start, end in new_runs],
        autojunk=False,
    )
    shifts = {
        block.a + step: new_runs[block.b + step][0] - old_runs[block.a + step][0]
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
    }
    for reading in readings:
        shift = shifts.get(bisect_left(old_runs, (reading.start, 0)))
        moved, word = reading.moved(shift or 0), old[reading.start : reading.end]
        if shift is not None and new[moved.start : moved.end].lower() == word.lower():
            yield moved


def _runs(text: str) -> list[Span]:
    """Of letters and digits. In a script without spaces, each letter is one."""
    runs: list[Span] = []
    for at, character in enumerate(text):
        if runs and not _is_edge(text, at):
            runs[-1] = (runs[-1][0], at + 1)
        elif joins_word(character) or (is_unspaced(character) and character.isalnum()):
            runs.append((at, at + 1))
    return runs


def _is_edge(text: str, at: int) -> bool:
    return not (0 < at < len(text) and joins_word(text[at - 1]) and joins_word(text[at]))

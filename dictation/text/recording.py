"""A transcribed recording, as its user corrects it.

The words that were heard never change. A paragraph has free text and a run of those words, and
its times come from comparing the two. So however a text was arrived at, its times are the same.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from dictation.text.formats import file_contents
from dictation.text.paragraphs import paragraph_groups, paragraph_of
from dictation.text.retiming import pairings, retimed, split_words, spread
from dictation.text.spacing import join
from dictation.text.words import word_spans
from dictation.transcript import Segment, Transcript, Word

_DOUBTFUL_BELOW = 0.8
# No subtitle lasts across a longer one.
_PAUSE_S = 0.7
_PARAGRAPH_BREAK = re.compile("\r\n|[\n\r\u2029\ufdd0\ufdd1]")  # Qt's, with its two for frames


class Line(NamedTuple):
    """What the user sees of a paragraph."""

    text: str
    speaker: str = ""


class Place(NamedTuple):
    """A word, and where it stands in its paragraph's text."""

    paragraph: int
    first: int
    last: int
    word: Word


def is_doubtful(word: Word) -> bool:
    return word.confidence < _DOUBTFUL_BELOW


@dataclass(frozen=True)
class Paragraph:
    line: Line
    own: range
    """Its part of `heard`."""
    heard: tuple[Word, ...] = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        # A snippet may have line breaks. Text editors would make a paragraph of each line.
        text = _PARAGRAPH_BREAK.sub("\N{LINE SEPARATOR}", self.line.text)
        object.__setattr__(self, "line", self.line._replace(text=text))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return list(word_spans(self.line.text))

    @cached_property
    def words(self) -> list[Word]:
        return retimed(self.heard, self.own, [self.line.text[a:b] for a, b in self.spans])

    def segments(self, language: str) -> list[Segment]:
        words = self.words
        pauses = [n for n in range(1, len(words)) if words[n].start - words[n - 1].end > _PAUSE_S]
        return [
            Segment(
                text=" ".join(self.line.text[self.spans[a][0] : self.spans[b - 1][1]].split()),
                start=words[a].start,
                end=words[b - 1].end,
                language=language,
                words=tuple(words[a:b]),
                speaker=self.line.speaker,
            )
            for a, b in pairwise([0, *pauses, len(words)])
            if words
        ]


@dataclass(frozen=True, kw_only=True)
class Recording:
    file: Path
    track: int | None
    language: str
    heard: tuple[Word, ...]
    paragraphs: tuple[Paragraph, ...]
    """At least one. Between them they own every heard word, in order."""

    @classmethod
    def of(cls, transcript: Transcript, file: Path, track: int | None = None) -> "Recording":
        groups = paragraph_groups(transcript.segments) or [[]]
        runs = [[word for each in group for word in _single_words(each)] for group in groups]
        heard = tuple(word for run in runs for word in run)
        lines = [Line(join(segment.text for segment in group)) for group in groups]
        return cls(
            file=file,
            track=track,
            language=transcript.language or "",
            heard=heard,
            paragraphs=paragraphs_from(lines, [0, *accumulate(map(len, runs))], heard),
        )

    def rewritten(self, first: int, count: int, lines: Sequence[Line]) -> "Recording":
        """With `lines`, of which there is at least one, in place of `count` paragraphs."""
        old = self.paragraphs[first : first + count]
        if len(lines) == count:
            new = tuple(
                each if each.line == line else replace(each, line=line)
                for each, line in zip(old, lines, strict=True)
            )
        else:
            start, stop = old[0].own.start, old[-1].own.stop
            cuts = [start + cut for cut in _cuts(self.heard[start:stop], lines)]
            new = paragraphs_from(lines, [start, *cuts, stop], self.heard)
        before, after = self.paragraphs[:first], self.paragraphs[first + count :]
        return replace(self, paragraphs=before + new + after)

    def places(self, paragraph: int) -> list[Place]:
        each = self.paragraphs[paragraph]
        return [
            Place(paragraph, *span, word) for span, word in zip(each.spans, each.words, strict=True)
        ]

    def word_at(self, paragraph: int, offset: int) -> Place | None:
        """The last one of the paragraph that starts by `offset`, or else its first."""
        places = self.places(paragraph)
        index = bisect_right(places, offset, key=lambda place: place.first)
        return places[max(0, index - 1)] if places else None

    def word_spoken_at(self, seconds: float) -> Place | None:
        """In a pause, the word before it."""
        for number, each in reversed(list(enumerate(self.paragraphs))):
            if index := bisect_right(each.words, seconds, key=lambda word: word.start):
                return Place(number, *each.spans[index - 1], each.words[index - 1])
        return None

    def next_doubtful(self, paragraph: int, offset: int, *, backward: bool = False) -> Place | None:
        """The nearest that starts at `offset` or later, or else before it, going round the end."""
        doubtful = [
            Place(number, *span, word)
            for number, each in enumerate(self.paragraphs)
            for span, word in zip(each.spans, each.words, strict=True)
            if is_doubtful(word)
        ]
        passed = sum((place.paragraph, place.first) < (paragraph, offset) for place in doubtful)
        return doubtful[(passed - backward) % len(doubtful)] if doubtful else None

    def exported(self, kind: str) -> bytes:
        """`kind` is one of `formats.SUFFIXES`."""
        groups = [group for each in self.paragraphs if (group := each.segments(self.language))]
        segments = [segment for group in groups for segment in group]
        text = join(segment.text for segment in segments)
        transcript = Transcript(text=text, language=self.language, segments=tuple(segments))
        return file_contents(transcript, kind, str(self.file), list(map(paragraph_of, groups)))


def paragraphs_from(
    lines: Sequence[Line], bounds: Sequence[int], heard: tuple[Word, ...]
) -> tuple[Paragraph, ...]:
    """Each line owns the heard words from its bound to the next."""
    return tuple(
        Paragraph(line, range(*pair), heard)
        for line, pair in zip(lines, pairwise(bounds), strict=True)
    )


def _cuts(heard: Sequence[Word], lines: Sequence[Line]) -> list[int]:
    """Where in `heard` each line but the first begins."""
    typed = [split_words(line.text) for line in lines]
    begins = [
        old.start + step * len(old) // len(new)
        for old, new in pairings(heard, [text for texts in typed for text in texts])
        for step in range(len(new))
    ]
    begins.append(len(heard))
    return [begins[count] for count in accumulate(map(len, typed[:-1]))]


def _single_words(segment: Segment) -> Iterator[Word]:
    """Polishing can make one word of several, as in "7:30 p.m."."""
    for word in segment.words:
        texts = split_words(word.text)
        if len(texts) == 1:
            yield word
        else:
            yield from spread(texts, (word.start, word.end), word.confidence)

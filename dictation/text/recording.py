"""A transcribed recording, as its user corrects it.

The words that were heard never change. A paragraph has free text and a run of those words, and
its times come from comparing the two. So however a text was arrived at, its times are the same.
"""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from dictation.text.formats import file_contents
from dictation.text.paragraphs import paragraph_groups, paragraph_of
from dictation.text.retiming import pairings, retimed, split_words, spread
from dictation.text.sentences import ends_sentence
from dictation.text.spacing import join
from dictation.transcript import Segment, Transcript, Word

_DOUBTFUL_BELOW = 0.8
# No subtitle lasts across a longer pause than this.
_PAUSE_S = 0.7
_OVERLAP_S = 60  # in a meeting, the paragraph before may go on for so long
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
        spans, end = [], 0
        for word in split_words(self.line.text):
            first = self.line.text.index(word, end)
            spans.append((first, end := first + len(word)))
        return spans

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
        lines = [
            Line(join(segment.text for segment in group), group[0].speaker if group else "")
            for group in groups
        ]
        return cls(
            file=file,
            track=track,
            language=transcript.language or "",
            heard=heard,
            paragraphs=paragraphs_from(lines, [0, *accumulate(map(len, runs))], heard),
        )

    @cached_property
    def speakers(self) -> list[str]:
        """The speakers' names, in the order in which they first speak."""
        return list(filter(None, dict.fromkeys(each.line.speaker for each in self.paragraphs)))

    def segments(self) -> list[Segment]:
        return [segment for each in self.paragraphs for segment in each.segments(self.language)]

    def lines_for(self, speakers: Sequence[Sequence[str]]) -> list[Line]:
        """Its text, given a speaker for each word of each paragraph.

        A paragraph starts at each change, and a sentence that was split for a change is joined.
        """
        lines: list[Line] = []
        former = self.paragraphs[0].line.speaker
        for each, names in zip(self.paragraphs, speakers, strict=True):
            changes = [n for n in range(1, len(names)) if names[n] != names[n - 1]]
            cuts = [0, *(each.spans[n][0] for n in changes), len(each.line.text)]
            own = [
                Line(each.line.text[a:b].strip(), names[n] if names else "")
                for n, (a, b) in zip([0, *changes], pairwise(cuts), strict=True)
            ]
            was_split = each.line.speaker != former and lines[-1].speaker == own[0].speaker
            if was_split and not ends_sentence(lines[-1].text, own[0].text, self.language):
                own[0] = own[0]._replace(text=join([lines.pop().text, own[0].text]))
            lines += own
            former = each.line.speaker
        return lines

    def rewritten(self, first: int, count: int, lines: Sequence[Line]) -> "Recording":
        """With `lines`, of which there is at least one, in place of `count` paragraphs."""
        old = self.paragraphs[first : first + count]
        if len(lines) == count and not _breaks_moved([each.line for each in old], lines):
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

    def doubtful(self, paragraph: int, start: int = 0, stop: int = sys.maxsize) -> list[Place]:
        """The words of low confidence that start between two offsets of a paragraph."""
        each = self.paragraphs[paragraph]
        among = range(bisect_left(each.spans, (start,)), bisect_left(each.spans, (stop,)))
        return [
            Place(paragraph, *each.spans[n], each.words[n])
            for n in among
            if is_doubtful(each.words[n])
        ]

    def word_at(self, paragraph: int, offset: int) -> Place | None:
        """The paragraph's last word that starts at or before `offset`, or else its first word."""
        each = self.paragraphs[paragraph]
        index = max(0, bisect_right(each.spans, offset, key=lambda span: span[0]) - 1)
        return Place(paragraph, *each.spans[index], each.words[index]) if each.spans else None

    def word_spoken_at(self, seconds: float) -> Place | None:
        """The word that is spoken at that time. In a pause, it is the word before."""
        for number, each in reversed(list(enumerate(self.paragraphs))):
            if each.own.start and self.heard[each.own.start - 1].start > seconds + _OVERLAP_S:
                continue  # without working out its words' times
            if index := bisect_right(each.words, seconds, key=lambda word: word.start):
                return Place(number, *each.spans[index - 1], each.words[index - 1])
        return None

    def next_doubtful(self, paragraph: int, offset: int, *, backward: bool = False) -> Place | None:
        """The next word of low confidence from `offset`, wrapping round at the end."""
        others = [*range(paragraph + 1, len(self.paragraphs)), *range(paragraph)]
        parts = [(paragraph, offset), *((number,) for number in others), (paragraph, 0, offset)]
        for part in reversed(parts) if backward else parts:
            if found := self.doubtful(*part):
                return found[-backward]
        return None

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


def _breaks_moved(old: Sequence[Line], new: Sequence[Line]) -> bool:
    """Whether the same text is spread otherwise over as many paragraphs."""
    before, after = (["".join(line.text.split()) for line in lines] for lines in (old, new))
    return before != after and "".join(before) == "".join(after)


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

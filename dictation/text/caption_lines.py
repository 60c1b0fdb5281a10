"""Breaks live text into lines that stay as they are once their words have settled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dictation.text.spacing import gap

_NEW_PARAGRAPH_S = 2.0
_LONG_PARAGRAPH_WORDS = 50
_FIRST_SPEAKER = "Speaker 1"


class Line(NamedTuple):
    text: str
    settled: int
    """How many of its characters will not change."""
    voice: int = 0
    """Counts the speakers as they first show."""


class _Word(NamedTuple):
    text: str
    label: str


@dataclass
class _Paragraph:
    source: str
    finished: list[_Word]
    """The words of the utterances that have ended."""
    end: float = 0.0
    open_words: Sequence[_Word] = ()
    settled: int = 0
    lines: list[Line] = field(default_factory=list)


class CaptionLines:
    """Lines are filled greedily, so a later word never moves an earlier one.

    A change of speaker starts a line, with a label.
    """

    def __init__(self, fits: Callable[[str], bool]) -> None:
        self._fits = fits
        self._paragraphs: list[_Paragraph] = []
        self._open: dict[str, _Paragraph] = {}
        self._cleared_paragraphs = 0
        self._voices: dict[str, int] = {}

    def __len__(self) -> int:
        return sum(len(paragraph.lines) for paragraph in self._paragraphs)

    def lines(self) -> list[Line]:
        return [line for paragraph in self._paragraphs for line in paragraph.lines]

    @property
    def cleared(self) -> int:
        """How many of the lines, from the first, are only for reading back."""
        return sum(len(each.lines) for each in self._paragraphs[: self._cleared_paragraphs])

    def clear(self) -> None:
        """Take the lines off the display, unless an utterance is still being shown."""
        if not self._open:
            self._cleared_paragraphs = len(self._paragraphs)

    def show(
        self,
        source: str,
        words: Sequence[str],
        settled: int,
        span: tuple[float, float],
        final: bool,
        speakers: Sequence[str] = (),
    ) -> None:
        """The newest reading of the utterance that `source` is giving, with each word's speaker."""
        if source not in self._open and not words:
            return
        paragraph = self._open.get(source) or self._paragraph_for(source, span[0])
        self._open[source] = paragraph
        labels = [speaker or source for speaker in speakers] or [source] * len(words)
        paragraph.open_words, paragraph.settled = list(map(_Word, words, labels)), settled
        if final or not words:
            del self._open[source]
            paragraph.finished += paragraph.open_words
            paragraph.open_words, paragraph.settled, paragraph.end = (), 0, span[1]
        self._wrap(paragraph)

    def refit(self, fits: Callable[[str], bool]) -> None:
        """For when the reader changes the font or the width."""
        self._fits = fits
        for paragraph in self._paragraphs:
            self._wrap(paragraph)

    def _paragraph_for(self, source: str, start: float) -> _Paragraph:
        last = self._paragraphs[-1] if len(self._paragraphs) > self._cleared_paragraphs else None
        if (
            last is None
            or last.source != source
            or start - last.end > _NEW_PARAGRAPH_S
            or len(last.finished) > _LONG_PARAGRAPH_WORDS
        ):
            self._paragraphs.append(_Paragraph(source, []))
        return self._paragraphs[-1]

    def _wrap(self, paragraph: _Paragraph) -> None:
        lines: list[Line] = []
        settled_words, label = len(paragraph.finished) + paragraph.settled, None
        for index, word in enumerate([*paragraph.finished, *paragraph.open_words]):
            is_change, label = word.label != label, word.label
            heading = self._pieces(f"{label}:") if is_change and label else []
            # The first speaker has no label until there is a second.
            voice = self._voices.setdefault(label or _FIRST_SPEAKER, len(self._voices))
            for number, piece in enumerate(heading + self._pieces(word.text)):
                text, settled, _ = lines[-1] if lines else Line("", 0)
                longer = text + gap(text, piece) + piece
                if not (is_change and number == 0) and self._fits(longer):
                    lines.pop()
                else:
                    longer, settled = piece, 0
                lines.append(Line(longer, len(longer) if index < settled_words else settled, voice))
        paragraph.lines = lines

    def _pieces(self, word: str) -> list[str]:
        if len(word) == 1 or self._fits(word):
            return [word]
        size = max((n for n in range(1, len(word)) if self._fits(word[:n])), default=1)
        return [word[:size], *self._pieces(word[size:])]

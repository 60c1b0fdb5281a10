"""Which of the words that were heard polishing has dropped, so that the user can be shown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from dictation.text.edit import Span
from dictation.text.interpreting import Phrase, Step
from dictation.text.language import Language, load_language
from dictation.text.polishing.fillers import is_filler
from dictation.text.tokens import Token
from dictation.transcript import Segment

_LEADING_WORDS = 2


def dropped_spans(segment: Segment, steps: Iterable[Step], language: str) -> tuple[Span, ...]:
    """Their places in the segment's text. Fillers count only beside other dropped words."""
    known = load_language(language)
    phrases = (step for step in steps if isinstance(step, Phrase))
    runs = [run for phrase in phrases for run in _dropped_runs(phrase, known)]
    places, end = [], 0
    for word in segment.words if runs else ():
        start = segment.text.find(word.text, end)
        end = start + len(word.text)
        places.append(((word.start + word.end) / 2, start, end))
    within = (
        [p for p in places if run[0].heard.start <= p[0] <= run[-1].heard.end] for run in runs
    )
    return tuple((each[0][1], each[-1][2]) for each in within if each)


def excerpt(text: str, dropped: Sequence[Span]) -> tuple[str, tuple[Span, ...]]:
    """The text from just before the first dropped words, with their places in it."""
    lead = text[: dropped[0][0]].split(" ")
    cut = len(" ".join(lead[: -_LEADING_WORDS - 1]))
    dots = "…" if cut else ""
    shift = len(dots) - cut
    return dots + text[cut:].replace("\n", " "), tuple((a + shift, b + shift) for a, b in dropped)


def _dropped_runs(phrase: Phrase, language: Language) -> Iterator[list[Token]]:
    """A word that was only rewritten has passed its time on to the new words."""
    said = [piece for piece in phrase.unpolished if isinstance(piece, Token)]
    times = [
        (each.heard.start, each.heard.end) for each in phrase.pieces if isinstance(each, Token)
    ]

    def is_dropped(index: int) -> bool:
        heard = said[index].heard
        middle = (heard.start + heard.end) / 2
        return not any(start <= middle <= end for start, end in times)

    for dropped, group in groupby(range(len(said)), is_dropped):
        run = list(group)
        if dropped and not all(is_filler(said, index, language) for index in run):
            yield [said[index] for index in run]

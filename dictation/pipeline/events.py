"""What live recognition reports."""

from dataclasses import dataclass, replace
from typing import Literal

from dictation.text.spacing import join
from dictation.transcript import Segment, Word


@dataclass(frozen=True, kw_only=True)
class Event:
    """`listening` comes first. Each `partial` replaces the last, and a `final` replaces them all.

    A partial with no text withdraws the last one: the sound was not speech after all.
    """

    type: Literal["listening", "partial", "final", "warning"]
    text: str = ""
    start: float = 0.0
    end: float = 0.0
    words: tuple[Word, ...] = ()
    language: str = ""
    settled: int = 0
    """How many of `words`, from the first, will not change, in later partials or the final."""

    def turns(self, source: str = "") -> list[Segment]:
        """Its words, split where the speaker changes. A settled word keeps its speaker."""
        whole = Segment(
            text=self.text,
            start=self.start,
            end=self.end,
            language=self.language,
            words=self.words,
            source=source,
        )
        return whole.turns() if self.words else []


def with_words(event: Event, words: tuple[Word, ...]) -> Event:
    if words == event.words:
        return event
    return replace(event, words=words, text=join(word.text for word in words))


def event_of(segment: Segment, settled: int | None = None) -> Event:
    """A final, or with `settled` a partial."""
    return Event(
        type="final" if settled is None else "partial",
        text=segment.text,
        start=segment.start,
        end=segment.end,
        words=segment.words,
        language=segment.language,
        settled=len(segment.words) if settled is None else settled,
    )


def segment_of(event: Event) -> Segment:
    """The text of a partial or a final."""
    return Segment(
        text=event.text,
        start=event.start,
        end=event.end,
        language=event.language,
        words=event.words,
    )

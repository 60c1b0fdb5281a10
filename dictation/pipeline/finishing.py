"""What is done to recognised text for a file, a pipe or another program."""

from dataclasses import dataclass, replace

from dictation.pipeline.events import Event
from dictation.pipeline.language import system_locale
from dictation.pipeline.recognizer import Final
from dictation.text.chinese import in_one_script
from dictation.text.polishing import polish_segment
from dictation.text.style import Part
from dictation.transcript import Segment


@dataclass(frozen=True, kw_only=True)
class Finishing:
    polish: bool = False
    parts: frozenset[Part] = frozenset(Part)
    translated: bool = False
    """Whether the text is English, whatever was spoken."""
    language: str | None = None
    """As the user gave it, since "zh-TW" also names a script."""

    def final(self, final: Final) -> Segment | None:
        return self.segment(final.segment)

    def segment(self, heard: Segment) -> Segment | None:
        """None if it held only fillers."""
        written = replace(heard, language="en") if self.translated else heard
        written = in_one_script(written, self.language or "", system_locale())
        finished = polish_segment(written, self.parts) if self.polish else written
        return finished and replace(finished, language=heard.language)

    def event(self, event: Event) -> Event:
        if event.type not in ("partial", "final") or not event.text:
            return event
        heard = Segment(
            text=event.text,
            start=event.start,
            end=event.end,
            language=event.language,
            words=event.words,
        )
        if (finished := self.segment(heard)) is None:  # withdraws the last partial
            return replace(event, type="partial", text="", words=(), settled=0)
        settled = event.settled
        if self.polish:  # a later word can retract any earlier one
            settled = len(finished.words) if event.type == "final" else 0
        return replace(event, text=finished.text, words=finished.words, settled=settled)

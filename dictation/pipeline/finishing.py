"""What is done to recognised text for a file, a pipe or another program."""

from dataclasses import dataclass, replace

from dictation.pipeline.events import Event, segment_of
from dictation.pipeline.language import system_locale
from dictation.pipeline.recognizer import Final
from dictation.text.chinese import in_one_script
from dictation.text.polishing import polish_segment
from dictation.text.polishing.sums import with_sums_as_spoken
from dictation.text.proposals import Judge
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
    judge: Judge | None = None

    def final(self, final: Final) -> Segment | None:
        has_forms = self.polish and Part.WRITTEN_FORMS in self.parts
        heard = final.segment
        return self.segment(with_sums_as_spoken(heard, final.score) if has_forms else heard)

    def segment(self, heard: Segment) -> Segment | None:
        """None if it held only fillers."""
        written = replace(heard, language="en") if self.translated else heard
        written = in_one_script(written, self.language or "", system_locale())
        finished = polish_segment(written, self.parts, self.judge) if self.polish else written
        return finished and replace(finished, language=heard.language)

    def event(self, event: Event) -> Event:
        if event.type not in ("partial", "final") or not event.text:
            return event
        if (finished := self.segment(segment_of(event))) is None:  # withdraws the last partial
            return replace(event, type="partial", text="", words=(), settled=0)
        settled = event.settled
        if self.polish:  # a later word can retract any earlier one
            settled = len(finished.words) if event.type == "final" else 0
        return replace(event, text=finished.text, words=finished.words, settled=settled)

"""A meeting that is being recorded."""

from collections.abc import Callable
from pathlib import Path

from dictation.app.state import Caption
from dictation.errors import DictationError
from dictation.storage.meetings import MeetingSound
from dictation.transcript import SAMPLE_RATE, Floats, Segment


class Meeting:
    """Keeps a meeting's sound and text. Each source delivers its sound on its own thread."""

    def __init__(
        self, folder: Path, is_private: Callable[[], bool], report: Callable[[DictationError], None]
    ) -> None:
        self.sound = MeetingSound(folder)
        self.said: list[Segment] = []
        self.is_whole = True
        """Whether `said` covers all of the sound. If not, the sound must be transcribed again."""
        self._is_private = is_private
        self._report = report
        self._ends: dict[str, int] = {}
        self._has_failed = False

    def hear(self, source: str, start: int, block: Floats) -> None:
        if self._is_private():
            self.is_whole = False
            return
        # A source that is opened again after the computer has slept does not know how long for.
        if (end := self._ends.get(source, 0)) > start + SAMPLE_RATE:
            start, self.is_whole = end, False
        self._ends[source] = start + len(block)
        try:
            self.sound.write(source, start, block)
        except DictationError as error:
            if not self._has_failed:
                self._has_failed = True
                self._report(DictationError(f"{error.cause} Captions go on.", error.remedy))

    def add(self, caption: Caption) -> None:
        event = caption.event
        if event.type == "final" and event.language:  # the mark of a gap has none
            self.said += event.turns(caption.source)

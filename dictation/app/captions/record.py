"""What is kept of a captioned talk: its transcript, and a running copy on disk."""

import threading
import time
from collections import Counter
from contextlib import suppress

from dictation.app.state import Caption
from dictation.errors import DictationError
from dictation.storage.captions import CaptionFile
from dictation.storage.settings import Settings
from dictation.text.formats import vtt_cues
from dictation.text.spacing import join
from dictation.transcript import Segment, Transcript


class CaptionRecord:
    """The captions of one talk. Any thread may call it."""

    def __init__(self) -> None:
        self.began_at = time.monotonic()
        self._segments: list[Segment] = []
        self._file = CaptionFile()
        self._lock = threading.Lock()
        self._unsaved = ""
        self._is_failing = False
        self._exported = 0

    @property
    def expires(self) -> bool:
        return self._file.expires

    def transcript(self) -> Transcript:
        segments = tuple(sorted(self._segments.copy(), key=lambda segment: segment.start))
        languages = Counter(s.language for s in segments if s.language).most_common(1)
        text = join(segment.text for segment in segments)
        return Transcript(
            text=text, language=languages[0][0] if languages else None, segments=segments
        )

    def add(self, caption: Caption, settings: Settings) -> None:
        """A disk that fails is reported once, and tried again with each caption."""
        event = caption.event
        with self._lock:
            if event.type == "final":
                turns = event.turns(caption.source)
                self._segments += turns
                if not settings.private:
                    self._unsaved += vtt_cues(turns)
            if not settings.private:
                self._save()

    def flush(self) -> bool:
        """Try once more to save. False if some captions are neither saved nor exported."""
        with self._lock, suppress(DictationError):
            self._save()
        return not self._unsaved or self._exported == len(self._segments)

    def keep(self, exported: Transcript | None = None) -> None:
        if exported:
            self._exported = len(exported.segments)
        with self._lock:
            self._file.keep()

    def clear(self) -> None:
        with self._lock:
            self._segments, self._unsaved, self._exported = [], "", 0

    def _save(self) -> None:
        try:
            if self._unsaved:
                self._file.append(self._unsaved)
        except DictationError:
            was_failing, self._is_failing = self._is_failing, True
            if not was_failing:
                raise
        else:
            self._unsaved, self._is_failing = "", False

"""What is kept of a captioned talk: its transcript, and a running copy on disk."""

import os
import time
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dictation.app.state import Caption
from dictation.errors import DictationError, reason
from dictation.storage.files import local_folder
from dictation.storage.settings import Settings
from dictation.text.formats import VTT_HEADER, vtt_cues
from dictation.text.spacing import join
from dictation.text.subtitles import cues_of
from dictation.transcript import Segment, Transcript


def transcripts_folder() -> Path:
    return local_folder() / "transcripts"


class CaptionRecord:
    def __init__(self) -> None:
        self.began_at = time.monotonic()
        self._segments: list[Segment] = []
        self._path = transcripts_folder() / f"{datetime.now():%Y-%m-%d %H.%M.%S}.vtt"
        self._unsaved = ""
        self._is_failing = False

    def transcript(self) -> Transcript:
        """Any thread may ask for it."""
        segments = tuple(sorted(self._segments.copy(), key=lambda segment: segment.start))
        languages = Counter(s.language for s in segments if s.language).most_common(1)
        text = join(segment.text for segment in segments)
        return Transcript(
            text=text, language=languages[0][0] if languages else None, segments=segments
        )

    def add(self, caption: Caption, settings: Settings) -> None:
        """A disk that fails is reported once, and tried again with each caption."""
        event = caption.event
        if event.type == "final":
            said = Segment(
                text=event.text,
                start=event.start,
                end=event.end,
                language=event.language,
                words=event.words,
            )
            self._segments.append(replace(said, source=caption.source))
            if not settings.private:
                self._unsaved += vtt_cues(cues_of(self._segments[-1:]))
        if settings.private:
            return
        try:
            self._save()
        except DictationError:
            was_failing, self._is_failing = self._is_failing, True
            if not was_failing:
                raise
        else:
            self._is_failing = False

    def _save(self) -> None:
        if not self._unsaved:
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            with self._path.open("ab") as file:
                file.write((self._unsaved if file.tell() else VTT_HEADER + self._unsaved).encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise DictationError(
                f"The transcript is not being saved to {self._path} ({reason(error)}).",
                "Captions go on. Free some room, or export the transcript before you quit.",
            ) from error
        self._unsaved = ""

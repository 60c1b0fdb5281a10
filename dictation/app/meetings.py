"""Makes a recording of each meeting that has ended, or that a crash has cut short."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from dictation.app.captions.echoes import MICROPHONE, SYSTEM, without_echo
from dictation.app.captions.meeting import Meeting
from dictation.app.recordings import Recordings
from dictation.app.services import Services
from dictation.app.state import MeetingSaved
from dictation.audio.files import duration_s, read_file
from dictation.errors import CancelledError, DictationError, explained
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.options import Options
from dictation.pipeline.recording import transcribe_blocks
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.storage.meetings import MeetingSound, delete_meetings
from dictation.text.recording import Recording
from dictation.text.spacing import join
from dictation.text.style import Part
from dictation.transcript import SAMPLE_RATE, Floats, Segment, Transcript

_PATIENCE_S = 5.0


class Meetings:
    """Finishes meetings. Call it on the controller's thread. A failure is retried at next start."""

    def __init__(
        self,
        services: Services,
        folder: Path,
        recordings: Recordings,
        make_options: Callable[[], Options],
    ) -> None:
        self.percent: int | None = None
        """The progress of the meeting that is being finished."""
        self._services = services
        self._folder = folder
        self._recordings = recordings
        self._make_options = make_options
        self._waiting: list[Meeting] = []
        self._latest: Meeting | None = None
        self._cancelled = threading.Event()
        self._thread: threading.Thread | None = None
        self._read_s = self._total_s = 0.0

    def begin(self) -> Meeting:
        self._latest = Meeting(self._folder, self._is_private, self._services.report)
        return self._latest

    def find_unfinished(self) -> None:
        for sound in MeetingSound.unfinished(self._folder):
            meeting = self.begin()
            meeting.sound, meeting.is_whole = sound, False
            self.finish(meeting)

    def finish(self, meeting: Meeting) -> None:
        self._waiting.append(meeting)

    def reconcile(self) -> None:
        is_ready = self._services.loader.model and not self._is_private()
        if self._waiting and self.percent is None and is_ready:
            self.percent, self._cancelled = 0, threading.Event()
            work = partial(self._run, self._waiting.pop(0))
            self._thread = threading.Thread(target=work, name="meeting", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Cancel the work and wait for it to end. Any thread may call this."""
        self._cancelled.set()
        if self._thread:
            self._thread.join(_PATIENCE_S)

    def sound_of(self, name: str) -> MeetingSound | None:
        """The sound of the recording with that name, or None if it is not a meeting."""
        sound = MeetingSound(self._folder, name)
        return sound if sound.mix.exists() else None

    def clear(self) -> None:
        self._waiting = []
        if self._latest:  # it may still be going on
            self._latest.is_whole = False
        self.stop()
        delete_meetings(self._folder)

    def _is_private(self) -> bool:
        return self._services.preferences.settings.private

    def _run(self, meeting: Meeting) -> None:
        sound, services = meeting.sound, self._services
        try:
            if (tracks := sound.tracks()) and sound.name not in self._recordings.names():
                recording = Recording.of(self._transcript(meeting, tracks), sound.mix.absolute())
                sound.write_mix(_mixed([self._blocks(path) for path in tracks.values()]))
                self._recordings.store(sound.name, recording)
                services.report(MeetingSaved(sound.name))
            sound.delete_tracks()
        except CancelledError:
            pass
        except Exception as error:
            cause = f"“{sound.name}” has no text yet. {explained(error).cause}"
            services.report(DictationError(cause, "It is tried again when Dictation next starts."))
        services.control.post(partial(self._show, None))

    def _transcript(self, meeting: Meeting, tracks: dict[str, Path]) -> Transcript:
        readings = 2 if meeting.is_whole else 3
        self._read_s, self._total_s = 0.0, readings * sum(map(duration_s, tracks.values()))
        said = {source: self._said(meeting, source, path) for source, path in tracks.items()}
        played = [word for segment in said.get(SYSTEM, ()) for word in segment.words]
        said[MICROPHONE] = [
            replace(segment, words=words, text=join(word.text for word in words))
            for segment in said.get(MICROPHONE, ())
            if (words := without_echo(segment.words, played))
        ]
        diarizer = Diarizer()
        for source, path in tracks.items():
            diarizer.add_all(said[source], self._blocks(path))
        labelled = diarizer.labelled(Speakers(known=self._services.voices.known()))
        turns = sorted((turn for each in labelled for turn in each.turns()), key=lambda t: t.start)
        languages = Counter(turn.language for turn in turns).most_common(1)
        return Transcript(
            text="", language=languages[0][0] if languages else None, segments=tuple(turns)
        )

    def _said(self, meeting: Meeting, source: str, path: Path) -> list[Segment]:
        if meeting.is_whole:
            return [segment for segment in meeting.said if segment.source == source]
        settings, options = self._services.preferences.settings, self._make_options()
        finishing = Finishing(
            polish=True,
            parts=frozenset({Part.WRITTEN_FORMS}),
            translated=options.translate,
            language=settings.language,
        )
        heard = transcribe_blocks(self._blocks(path), options, settings.vad, finishing)
        return [replace(segment, source=source) for segment in heard.segments]

    def _blocks(self, path: Path) -> Iterator[Floats]:
        for block in read_file(path):
            if self._cancelled.is_set():
                raise CancelledError
            self._read_s += len(block) / SAMPLE_RATE
            if (percent := int(100 * self._read_s / max(1, self._total_s))) != self.percent:
                self._services.control.post(partial(self._show, min(percent, 100)))
            yield block

    def _show(self, percent: int | None) -> None:
        self.percent = percent


def _mixed(tracks: list[Iterator[Floats]]) -> Iterator[Floats]:
    """The sum of the tracks, as long as the longest."""
    held = dict.fromkeys(tracks, np.zeros(0, np.float32))
    while True:
        for track in [track for track, block in held.items() if not len(block)]:
            if (block := next(filter(len, track), None)) is None:
                del held[track]
            else:
                held[track] = block
        if not held:
            return
        count = min(map(len, held.values()))
        yield np.sum([block[:count] for block in held.values()], axis=0)
        held = {track: block[count:] for track, block in held.items()}

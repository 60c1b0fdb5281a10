"""The voices that the user has asked us to remember, and work on a recording's speakers.

A recording stores names only. Whatever needs its voices reads its sound again.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import accumulate, islice
from pathlib import Path

from dictation.audio.files import read_file
from dictation.errors import DictationError
from dictation.speakers.clustering import Voice
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.speakers.naming import LEAST_S, Known, is_numbered
from dictation.storage.files import copies_set_aside, delete_files
from dictation.storage.voices import voices_file
from dictation.text.recording import Line, Recording
from dictation.transcript import SAMPLE_RATE, Floats, Segment

OnProgress = Callable[[float], object]
"""Is told how many seconds have been read. It may raise to stop the work."""

_ENOUGH_S = 300


class Voices:
    """The remembered voices. Any thread may call it. The file is read when first needed."""

    def __init__(self, folder: Path, report: Callable[[DictationError], object]) -> None:
        self._file = voices_file(folder)
        self._report = report
        self._known: Known | None = None
        self._lock = threading.RLock()

    def known(self) -> Known:
        with self._lock:
            if self._known is None:
                self._known = {}
                try:
                    self._known = self._file.load() or {}
                except DictationError as error:
                    self._report(error)
            return self._known

    def remember(self, name: str, voice: Voice) -> None:
        with self._lock:
            self._save({**self.known(), name: voice})

    def forget(self, name: str) -> None:
        with self._lock:
            self._save({other: voice for other, voice in self.known().items() if other != name})

    def clear(self) -> None:
        with self._lock:
            self._known = None
            delete_files([self._file.path, *copies_set_aside(self._file.path)])

    def _save(self, known: Known) -> None:
        self._file.save(known)
        self._known = known


def voice_in(recording: Recording, name: str, on_progress: OnProgress) -> Voice:
    """The voice of the speaker with that name, from the recording's sound."""
    said = [segment for segment in recording.segments() if segment.speaker == name]
    enough = 1 + sum(total < _ENOUGH_S for total in accumulate(s.end - s.start for s in said))
    voice = _diarizer(recording, said[:enough], on_progress).voice()
    if voice is None or voice.seconds < LEAST_S:
        raise DictationError(
            f"{name} says too little here for the voice to be remembered.",
            f"Use a recording in which they speak for {2 * LEAST_S:.0f} seconds or more.",
        )
    return voice


def regrouped(recording: Recording, speakers: Speakers, on_progress: OnProgress) -> list[Line]:
    """Its text with the speakers found anew. A typed name goes to whoever says most under it."""
    before = recording.segments()
    after = _diarizer(recording, before, on_progress).labelled(speakers)
    pairs = [(w.speaker, a.speaker) for a, b in zip(before, after, strict=True) for w in b.words]
    taken = {found: found for found, _ in pairs if found and not is_numbered(found)}
    for (found, typed), _ in Counter(pairs).most_common():
        if typed and not is_numbered(typed) and typed not in taken.values():
            taken.setdefault(found, typed)
    names = (taken.get(found, found) for found, _ in pairs)
    return recording.lines_for([list(islice(names, len(p.words))) for p in recording.paragraphs])


def _diarizer(recording: Recording, said: Iterable[Segment], on_progress: OnProgress) -> Diarizer:
    def counted(blocks: Iterable[Floats]) -> Iterator[Floats]:
        samples = 0
        for block in blocks:
            samples += len(block)
            on_progress(samples / SAMPLE_RATE)
            yield block

    diarizer = Diarizer()
    with closing(read_file(recording.file, recording.track)) as blocks:
        diarizer.add_all(said, counted(blocks))
    return diarizer

"""Speech that has not become text yet: a WAV file for each utterance, deleted once it has."""

import os
import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from dictation.errors import DictationError, reason
from dictation.storage.files import DAY_S
from dictation.transcript import SAMPLE_RATE, Floats

MOST_ON_DISK = 2 * 3600 * SAMPLE_RATE
"""The most samples that one session may keep on disk."""
MOST_IN_MEMORY = 300 * SAMPLE_RATE

_UNKNOWN_LENGTH = 2**32 - 1  # so the header is right whenever the writing is cut off
WAV_HEADER = struct.pack(
    "<4sI8sIHHIIHH4sI",
    *(b"RIFF", _UNKNOWN_LENGTH, b"WAVEfmt ", 16),
    *(1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16),  # PCM, mono, and 16 bits
    *(b"data", _UNKNOWN_LENGTH),
)
_FILES = "v1-*.wav"  # a later format gets another prefix, and is left alone
_LONGEST_FILE = 2 * 60 * SAMPLE_RATE * 2


class PendingSpeech:
    """Any thread may call it. An utterance has a name, and names sort by time."""

    def __init__(
        self,
        folder: Path,
        *,
        may_write: Callable[[], bool],
        on_problem: Callable[[DictationError], None],
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_change` is called when `waiting_s` has changed."""
        self.waiting_s = 0.0
        """The seconds of speech that wait for a retry. It is 0 until `expire` has run."""
        self._on_change = on_change
        self._counting = threading.Lock()
        self._folder = folder / "pending"
        self._may_write = may_write
        self._on_problem = on_problem
        self._lock = threading.Lock()
        self._is_failing = False
        self._in_memory: dict[str, Floats] = {}
        self._in_use: set[str] = set()

    def waiting(self) -> dict[str, float]:
        """The seconds of each utterance that no session is going to recognise."""
        with self._lock:
            samples = {name: len(audio) for name, audio in self._in_memory.items()}
            with suppress(OSError):
                for path in self._folder.glob(_FILES):
                    if path.name not in self._in_use and path.name not in samples:
                        samples[path.name] = (path.stat().st_size - len(WAV_HEADER)) // 2
        return {name: max(0, samples[name]) / SAMPLE_RATE for name in sorted(samples)}

    def read(self, name: str) -> Floats:
        if (audio := self._in_memory.get(name)) is not None:
            return audio
        try:
            with (self._folder / name).open("rb") as file:
                data = file.read(_LONGEST_FILE)[len(WAV_HEADER) :]
        except OSError as error:
            raise DictationError(
                f"Cannot read {self._folder / name} ({reason(error)}).", "Check its permissions."
            ) from error
        return np.asarray(np.frombuffer(data, "<i2", len(data) // 2) / 32768, np.float32)

    def write(self, name: str, audio: Floats, already: int) -> bool:
        """Make the file hold `audio`, of which the first `already` samples are there."""
        if not self._may_write():
            return False
        already = min(already, len(audio))
        data = pcm_of(audio[already:])
        with self._lock:
            self._in_use.add(name)
        try:
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self._folder / name, "r+b" if already else "wb", opener=open_private) as file:
                file.write(WAV_HEADER)
                file.seek(2 * already, os.SEEK_CUR)
                file.write(data)
                file.truncate()
        except OSError as error:
            self._report(error)
            return False
        self._is_failing = False
        return True

    def keep_in_memory(self, name: str, audio: Floats) -> bool:
        """Keep it without writing to the disk."""
        with self._lock:
            if has_room := sum(map(len, self._in_memory.values())) < MOST_IN_MEMORY:
                self._in_memory[name] = audio
        self._count()
        return has_room

    def release(self, name: str) -> None:
        """Its session is done with it, so from now on it counts as waiting."""
        with self._lock:
            self._in_use.discard(name)
        self._count()

    def delete(self, *names: str) -> None:
        was_waiting = not self._in_use.issuperset(names)
        for name in names:
            with self._lock, suppress(OSError):
                self._in_memory.pop(name, None)
                self._in_use.discard(name)
                (self._folder / name).unlink()
        if was_waiting:
            self._count()

    def delete_waiting(self) -> None:
        self.delete(*self.waiting())

    def expire(self, days: float) -> None:
        """Delete speech that is older than `days`. 0 keeps everything."""
        oldest_kept = name_of(time.time_ns() - round(1e9 * days * DAY_S), 0)
        self.delete(*(name for name in self.waiting() if days and name < oldest_kept))
        self._count()

    def _count(self) -> None:
        with self._counting:
            self.waiting_s = sum(self.waiting().values())
        self._on_change()

    def _report(self, error: OSError) -> None:
        was_failing, self._is_failing = self._is_failing, True
        if not was_failing:
            self._on_problem(
                DictationError(
                    f"Speech cannot be kept safe from a crash in {self._folder} ({reason(error)}).",
                    "Dictation goes on. Check that the disk has room and that you may write there.",
                )
            )


def name_of(session_ns: int, start: int) -> str:
    return _FILES.replace("*", f"{max(0, session_ns):020}-{start:012}")


def pcm_of(audio: Floats) -> bytes:
    return np.round(audio * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)

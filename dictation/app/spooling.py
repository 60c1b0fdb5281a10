"""A session's spools, kept among the pending speech."""

import threading
import time
from collections.abc import Callable
from functools import partial

from dictation.app.work_thread import Work
from dictation.pipeline.receiver import Spool
from dictation.storage.pending import MOST_ON_DISK, PendingSpeech, name_of
from dictation.transcript import Floats


class _MemorySpool(Spool):
    """For private mode. It keeps only speech on which the model failed, and only in memory."""

    def __init__(self, pending: PendingSpeech) -> None:
        self._pending = pending
        self._name = partial(name_of, time.time_ns())

    def keep(self, start: int, audio: Floats) -> bool:
        return self._pending.keep_in_memory(self._name(start), audio)


class DiskSpool(Spool):
    """One session's spool on disk.

    `after_text` does work once the text that has been handed over so far is stored.
    """

    def __init__(self, pending: PendingSpeech, after_text: Callable[[Work], None]) -> None:
        self._pending = pending
        self._after_text = after_text
        self._name = partial(name_of, time.time_ns())
        self._lock = threading.Lock()
        self._saved: dict[int, int] = {}
        """The samples on disk of each utterance that is still to be recognised."""
        self._kept_samples = 0

    def unless(self, *, is_private: bool) -> Spool:
        return _MemorySpool(self._pending) if is_private else self

    def save(self, start: int, audio: Floats) -> bool:
        with self._lock:
            has_room = self._kept_samples + sum(self._saved.values()) < MOST_ON_DISK
            already = self._saved.setdefault(start, 0)
            if is_saved := has_room and self._pending.write(self._name(start), audio, already):
                self._saved[start] = len(audio)
            return is_saved

    def load(self, start: int) -> Floats:
        return self._pending.read(self._name(start))

    def done(self, start: int) -> None:
        self._after_text(partial(self._delete, start))

    def keep(self, start: int, audio: Floats) -> bool:
        with self._lock:
            saved, name = self._saved.pop(start, 0), self._name(start)
            self._kept_samples += saved
        is_kept = saved >= max(1, len(audio)) or self._pending.keep_in_memory(name, audio)
        self._pending.release(name)
        return is_kept

    def close(self, *, discard: bool) -> None:
        """What the session did not get to is left waiting, unless it is discarded."""
        for start in list(self._saved):
            (self._pending.delete if discard else self._pending.release)(self._name(start))

    def _delete(self, start: int) -> None:
        with self._lock:
            self._saved.pop(start, None)
        self._pending.delete(self._name(start))

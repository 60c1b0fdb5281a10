"""Puts a text on the clipboard for one paste, and then puts back what was there."""

import os
import select
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from dictation.errors import DictationError

_TEXT_TYPES = ("text/plain;charset=utf-8", "text/plain", "UTF8_STRING")
# Clipboard managers keep no copy of what has this mark.
_SECRET = {"x-kde-passwordManagerHint": b"secret"}
_MOST_BYTES = 256 * 2**20
_PATIENCE_S = 5.0
# Nothing says who reads. Clipboard managers do so at once, before the key is pressed.
_MANAGERS_S = 0.05
_QUIET_S = 0.3
_LONGEST_PASTE_S = 1.0

Contents = Mapping[str, bytes]


class Selection(ABC):
    """The clipboard, or the primary selection. A subclass connects it to the desktop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._foreign_types: Sequence[str] = ()
        self._version = 0
        self._saved: Contents | None = {}
        """What the user put there; None if it has changed since it was read."""
        self._served: Contents = {}
        self._on_read: Callable[[], None] | None = None
        """Set while our text is on it."""

    def save(self) -> None:
        self._catch_up()
        while self._saved is None:
            version = self._version
            contents = self._fetch(self._foreign_types)
            self._catch_up()
            with self._lock:
                if version == self._version:
                    self._saved = contents

    def offer_text(self, text: str, on_read: Callable[[], None]) -> None:
        with self._lock:
            self._served = contents = dict.fromkeys(_TEXT_TYPES, text.encode()) | _SECRET
            self._on_read = on_read
        self._offer(list(contents))

    def restore(self) -> None:
        """Unless the user has copied something meanwhile."""
        self._catch_up()
        with self._lock:
            if self._on_read is None or (saved := self._saved) is None:
                return
            self._served, self._on_read = saved, None
        self._offer(list(saved))

    def restored(self) -> Contents:
        """What we serve of the user's, if we still do."""
        self._catch_up()
        with self._lock:
            return {} if self._on_read else self._served

    def keep(self, contents: Contents) -> None:
        self._catch_up()
        self._served = contents
        self._offer(list(contents))

    def note_other_owner(self, kinds: Sequence[str]) -> None:
        with self._lock:
            self._foreign_types = kinds
            self._version += 1
            self._saved, self._served, self._on_read = None, {}, None

    def serve(self, kind: str, is_manager: Callable[[], bool] = lambda: False) -> bytes:
        """What to give a program that asks for this type."""
        with self._lock:
            data, on_read = self._served.get(kind, b""), self._on_read
        if on_read and kind in _TEXT_TYPES:
            if is_manager():
                return b""
            on_read()
        return data

    def _fetch(self, kinds: Sequence[str]) -> Contents:
        contents: dict[str, bytes] = {}
        for kind in kinds:
            room = _MOST_BYTES - sum(map(len, contents.values()))
            contents[kind] = _read(self._open(kind), room)
        return contents

    @abstractmethod
    def _catch_up(self) -> None:
        """Wait until every change of owner so far has been noted."""

    @abstractmethod
    def _offer(self, kinds: list[str]) -> None:
        """Become the owner. With no types, leave it empty."""

    @abstractmethod
    def _open(self, kind: str) -> int:
        """A pipe on which the other owner sends its contents."""


class Paster:
    def __init__(self, *selections: Selection) -> None:
        self._selections = selections
        self._lock = threading.Lock()
        self._pasted: threading.Event | None = None
        self._first_read_at = 0.0
        self._restorer: threading.Timer | None = None

    def save(self) -> None:
        for selection in self._selections:
            selection.save()

    def paste(self, text: str, press_paste: Callable[[], None]) -> None:
        self._pasted = None
        self._await_restorer()
        self.save()
        for selection in self._selections:
            selection.offer_text(text, self._on_read)
        time.sleep(_MANAGERS_S)
        pasted = self._pasted = threading.Event()
        try:
            press_paste()
        except DictationError:
            self._restore()
            raise
        if not pasted.wait(_PATIENCE_S):
            # Putting the old contents back now would have a slow window paste those.
            raise DictationError(
                "The window did not take the text.",
                "It stays on the clipboard for one paste. If this app never takes it, choose "
                "another paste key in the settings.",
            )
        self._await_restorer()

    def _on_read(self) -> None:
        """A window may read more than once for one paste, but a program that polls never stops."""
        with self._lock:
            if not (pasted := self._pasted):
                return
            if not pasted.is_set():
                self._first_read_at = time.monotonic()
            if time.monotonic() - self._first_read_at < _LONGEST_PASTE_S:
                if self._restorer:
                    self._restorer.cancel()
                self._restorer = threading.Timer(_QUIET_S, self._restore)
                self._restorer.start()
                pasted.set()

    def _await_restorer(self) -> None:
        while True:
            with self._lock:
                restorer = self._restorer
            if not (restorer and restorer.is_alive()):
                return
            restorer.join()

    def _restore(self) -> None:
        for selection in self._selections:
            with suppress(DictationError):
                selection.restore()


def write_and_close(pipe: int, data: bytes) -> None:
    with open(pipe, "wb") as file:
        os.set_blocking(pipe, True)
        file.write(data)


def _read(pipe: int, most_bytes: int) -> bytes:
    data = bytearray()
    with open(pipe, "rb", buffering=0) as file:
        while len(data) <= most_bytes and select.select([file], [], [], _PATIENCE_S)[0]:
            if not (piece := file.read(2**16)):
                return bytes(data)
            data += piece
    raise DictationError(
        "The clipboard is too large or too slow to be put back.", "Copy something else."
    )

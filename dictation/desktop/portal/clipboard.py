"""Lends the clipboard to a text for one paste, through the Clipboard portal."""

import os
import select
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from dictation.desktop.portal.bus import Portal, plain
from dictation.errors import DictationError

_TEXT_TYPES = ("text/plain;charset=utf-8", "text/plain", "UTF8_STRING")
_SECRET = {"x-kde-passwordManagerHint": b"secret"}
_MOST_BYTES = 256 * 2**20
_PATIENCE_S = 5.0
# The portal does not say who reads. Clipboard managers do so at once, before the key is pressed.
_MANAGERS_S = 0.05
_QUIET_S = 0.3

Contents = Mapping[str, bytes]


class PortalClipboard:
    def __init__(self, portal: Portal, session: str) -> None:
        self._portal = portal
        self._session = session
        self._lock = threading.RLock()
        self._foreign_types: list[str] = []
        self._version = 0
        self._saved: Contents | None = {}
        """The user's clipboard; None if it has changed since it was read."""
        self._served: Contents = {}
        self._lent = False
        self._pasted: threading.Event | None = None
        self._restorer: threading.Timer | None = None

    def save(self) -> None:
        self._portal.catch_up("Clipboard")
        while self._saved is None:
            version = self._version
            contents: dict[str, bytes] = {}
            for kind in self._foreign_types:
                contents[kind] = self._read(kind, _MOST_BYTES - sum(map(len, contents.values())))
            with self._lock:
                if version == self._version:
                    self._saved = contents

    def paste(self, text: str, press_paste: Callable[[], None]) -> None:
        self.save()
        with self._lock:
            if self._restorer:
                self._restorer.cancel()
            self._lent, self._pasted = True, None
            self._offer(dict.fromkeys(_TEXT_TYPES, text.encode()) | _SECRET)
        time.sleep(_MANAGERS_S)
        pasted = self._pasted = threading.Event()
        press_paste()
        if not pasted.wait(_PATIENCE_S):
            # Putting the old contents back now would have a slow window paste those.
            raise DictationError(
                "The window did not take the text.",
                "It stays on the clipboard for one paste. If this app never takes it, choose "
                "another paste key in the settings.",
            )
        while (restorer := self._restorer) and restorer.is_alive():
            restorer.join()

    def on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal == "Clipboard.SelectionTransfer":
            self._transfer(arguments[1], arguments[2])
        elif signal == "Clipboard.SelectionOwnerChanged":
            details = plain(arguments[1])
            if not details.get("session_is_owner"):
                with self._lock:
                    kinds = details.get("mime_types", [])
                    # GNOME wraps the list in a structure.
                    self._foreign_types = kinds[0] if isinstance(kinds, tuple) else kinds
                    self._version += 1
                    self._saved, self._served, self._lent = None, {}, False

    def _offer(self, contents: Contents) -> None:
        self._served = contents
        options = {"mime_types": ("as", list(contents))}
        self._portal.call("Clipboard.SetSelection", "oa{sv}", self._session, options)

    def _restore(self) -> None:
        with self._lock, suppress(DictationError):
            if self._lent and self._saved is not None:
                self._lent = False
                self._offer(self._saved)

    def _transfer(self, kind: str, serial: int) -> None:
        with self._lock:
            data = self._served.get(kind)
            if self._lent and self._pasted and kind in _TEXT_TYPES:
                if self._restorer:
                    self._restorer.cancel()
                self._restorer = threading.Timer(_QUIET_S, self._restore)
                self._restorer.start()
                self._pasted.set()
        # A reader may take its time, and signals must not wait for it.
        threading.Thread(target=self._write, args=(data, serial), daemon=True).start()

    def _write(self, data: bytes | None, serial: int) -> None:
        written = False
        with suppress(DictationError, OSError):
            if data is not None:
                (pipe,) = self._portal.call("Clipboard.SelectionWrite", "ou", self._session, serial)
                with pipe.to_file("wb") as file:
                    os.set_blocking(file.fileno(), True)
                    file.write(data)
                written = True
        with suppress(DictationError):
            self._portal.call("Clipboard.SelectionWriteDone", "oub", self._session, serial, written)

    def _read(self, kind: str, most_bytes: int) -> bytes:
        (pipe,) = self._portal.call("Clipboard.SelectionRead", "os", self._session, kind)
        data = bytearray()
        with pipe:
            while len(data) <= most_bytes and select.select([pipe], [], [], _PATIENCE_S)[0]:
                if not (piece := os.read(pipe.fileno(), 2**16)):
                    return bytes(data)
                data += piece
        raise DictationError(
            "The clipboard is too large or too slow to be put back.", "Copy something else."
        )

"""The clipboard through its portal, for a desktop without data-control.

Plasma's portal must not be used: it does not tell what the clipboard held before the session.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dictation.desktop.portal.bus import Portal, plain
from dictation.desktop.wayland.pasting import Selection, write_and_close
from dictation.errors import DictationError

_EMPTY = "application/x-zerosize"
_FIRST_READ_S = 2.0


class PortalClipboard(Selection):
    def __init__(self, portal: Portal, session: str) -> None:
        super().__init__()
        self._portal = portal
        self._session = session
        self._was_read = threading.Event()

    def offer_text(self, text: str, on_read: Callable[[], None]) -> None:
        """GNOME itself reads every new text, which must not be taken for the paste."""
        self._was_read.clear()
        super().offer_text(text, on_read)
        self._was_read.wait(_FIRST_READ_S)

    def on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal == "Clipboard.SelectionTransfer":
            data, serial = self.serve(arguments[1]), arguments[2]
            self._was_read.set()
            # A reader may take its time, and signals must not wait for it.
            threading.Thread(target=self._write, args=(data, serial), daemon=True).start()
        elif signal == "Clipboard.SelectionOwnerChanged":
            details = plain(arguments[1])
            if not details.get("session_is_owner"):
                kinds = details.get("mime_types", [])
                # GNOME wraps the list in a structure.
                self.note_other_owner(kinds[0] if isinstance(kinds, tuple) else kinds)

    def _catch_up(self) -> None:
        self._portal.catch_up("Clipboard")

    def _offer(self, kinds: list[str]) -> None:
        # GNOME fills a clipboard that has no owner with its last text, which would be ours.
        options = {"mime_types": ("as", kinds or [_EMPTY])}
        self._portal.call("Clipboard.SetSelection", "oa{sv}", self._session, options)

    def _open(self, kind: str) -> int:
        (pipe,) = self._portal.call("Clipboard.SelectionRead", "os", self._session, kind)
        return int(pipe.to_raw_fd())

    def _write(self, data: bytes, serial: int) -> None:
        written = False
        with suppress(DictationError, OSError):
            (pipe,) = self._portal.call("Clipboard.SelectionWrite", "ou", self._session, serial)
            write_and_close(pipe.to_raw_fd(), data)
            written = True
        with suppress(DictationError):
            self._portal.call("Clipboard.SelectionWriteDone", "oub", self._session, serial, written)

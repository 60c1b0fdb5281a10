"""The clipboard through its portal, for a desktop without data-control.

Plasma's portal must not be used: it does not tell what the clipboard held before the session.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from dictation.desktop.portal.bus import Portal, plain
from dictation.desktop.wayland.lending import Contents, Selection, write_and_close
from dictation.errors import DictationError

_EMPTY = "application/x-zerosize"


class PortalClipboard(Selection):
    def __init__(self, portal: Portal, session: str, before: "PortalClipboard | None") -> None:
        """`before` is that of a session which has ended."""
        super().__init__()
        self._left_behind: Contents | None = before._saved if before else None
        self._portal = portal
        self._session = session

    def on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal == "Clipboard.SelectionTransfer":
            data, serial = self.serve(arguments[1]), arguments[2]
            # A reader may take its time, and signals must not wait for it.
            threading.Thread(target=self._write, args=(data, serial), daemon=True).start()
        elif signal == "Clipboard.SelectionOwnerChanged":
            details = plain(arguments[1])
            if not details.get("session_is_owner"):
                kinds = details.get("mime_types", [])
                # GNOME wraps the list in a structure.
                self.note_other_owner(kinds[0] if isinstance(kinds, tuple) else kinds)

    def _fetch(self, kinds: Sequence[str]) -> Contents:
        try:
            return super()._fetch(kinds)
        except DictationError:
            # After a crash of the portal, our last session still owns it and sends nothing.
            if self._left_behind is None:
                raise
            return self._left_behind
        finally:
            self._left_behind = None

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

"""Owns selections and answers those who paste from them. Only its loop's thread may call it."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

from Xlib import X, Xatom
from Xlib.protocol.event import SelectionNotify

from dictation.desktop.x11.connection import Connection, Event
from dictation.desktop.x11.contents import Contents, Value

# One request carries at most 256 kB. Anything longer goes in pieces.
_PIECE = 200_000


@dataclass
class _Transfer:
    value: Value
    sent: int = 0


class Owner:
    def __init__(self, x: Connection, on_read: Callable[[Event], None] = lambda _: None) -> None:
        self.owned: dict[int, Contents] = {}
        self.refuses: Callable[[Event], bool] = lambda _request: False
        self._x = x
        self._on_read = on_read
        self._since = X.CurrentTime
        self._transfers: dict[tuple[int, int], _Transfer] = {}

    def own(self, selection: int, contents: Contents) -> None:
        """Empty `contents` leave the selection empty."""
        # Taking it anew, also from ourselves, tells programs to drop what they have cached.
        self._since = self._x.now()
        nobody = self._x.display.create_resource_object("window", X.NONE)
        (self._x.window if contents else nobody).set_selection_owner(selection, self._since)
        self._x.display.sync()
        self.owned[selection] = contents

    def owns(self, selection: int) -> bool:
        return bool(self._x.display.get_selection_owner(selection) == self._x.window)

    def handle(self, event: Event) -> None:
        if event.type == X.SelectionRequest:
            self._answer(event)
        elif event.type == X.SelectionClear and not self.owns(event.atom):
            self.owned.pop(event.atom, None)
        elif event.type == X.PropertyNotify and event.state == X.PropertyDelete:
            self._send_piece(event)

    def _answer(self, request: Event) -> None:
        x, requestor = self._x, request.requestor
        place = request.property or request.target
        value = None if self.refuses(request) else self._value(request.selection, request.target)
        if value and len(value.data) > _PIECE:
            self._transfers[requestor.id, place] = _Transfer(value)
            requestor.change_attributes(event_mask=X.PropertyChangeMask)
            requestor.change_property(place, x.atom("INCR"), 32, [len(value.data)])
        elif value:
            requestor.change_property(place, value.kind, value.bits, value.items())
        notice = SelectionNotify(
            time=request.time,
            requestor=requestor,
            selection=request.selection,
            target=request.target,
            property=place if value else X.NONE,
        )
        requestor.send_event(notice)
        x.display.sync()
        if value and request.target in self.owned[request.selection]:
            self._on_read(request)

    def _value(self, selection: int, target: int) -> Value | None:
        if not (contents := self.owned.get(selection)):
            return None
        targets, timestamp = self._x.atom("TARGETS"), self._x.atom("TIMESTAMP")
        if target == targets:
            offered = [*contents, targets, timestamp]
            return Value(Xatom.ATOM, 32, struct.pack(f"={len(offered)}I", *offered))
        if target == timestamp:
            return Value(Xatom.INTEGER, 32, struct.pack("=I", self._since))
        return contents.get(target)

    def _send_piece(self, event: Event) -> None:
        if transfer := self._transfers.get((event.window.id, event.atom)):
            value, start = transfer.value, transfer.sent
            transfer.sent += _PIECE
            piece = value.items(start, transfer.sent)
            event.window.change_property(event.atom, value.kind, value.bits, piece)
            if not piece:
                del self._transfers[event.window.id, event.atom]

"""Sets Caps Lock, which the server toggles even for a key that has been grabbed."""

from contextlib import suppress

from Xlib import X, display, error
from Xlib.protocol import rq

_CORE_KEYBOARD = 0x100


# python-xlib lacks the keyboard extension, so these two are from its protocol.
class _UseExtension(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(0), rq.RequestLength(), rq.Card16("major"), rq.Card16("minor")
    )
    _reply = rq.Struct(
        rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Pad(24)
    )


class _LatchLockState(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        *(rq.Card8("opcode"), rq.Opcode(5), rq.RequestLength(), rq.Card16("device")),
        *(rq.Card8("affected_locks"), rq.Card8("locks"), rq.Pad(8)),
    )


class Capitals:
    """It has its own connection: one that uses the extension is no longer told of new layouts."""

    def __init__(self) -> None:
        self._server = server = display.Display()
        self._opcode = server.query_extension("XKEYBOARD").major_opcode
        _UseExtension(display=server.display, opcode=self._opcode, major=1, minor=0)

    def lock(self, on: bool) -> None:
        _LatchLockState(
            display=self._server.display,
            opcode=self._opcode,
            device=_CORE_KEYBOARD,
            affected_locks=X.LockMask,
            locks=X.LockMask if on else 0,
        )
        self._server.sync()
        while self._server.pending_events():  # or they would pile up
            self._server.next_event()

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self._server.close()

"""Keeps fcitx5 from composing our keys: it gets those of a virtual keyboard like the user's own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from jeepney import DBusAddress, DBusErrorResponse, MessageFlag, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

_CONTROLLER = DBusAddress("/controller", "org.fcitx.Fcitx5", "org.fcitx.Fcitx.Controller1")
_COMPOSING = (2,)
_PATIENCE_S = 5.0
_FAILURES = (DBusErrorResponse, OSError, KeyError, ValueError, RuntimeError)


@contextmanager
def composing_paused() -> Iterator[Callable[[], None]]:
    """Gives a call that waits until fcitx5 has passed on the keys that it has been sent."""
    with ExitStack() as stack:
        bus = None
        with suppress(*_FAILURES):
            bus = stack.enter_context(open_dbus_connection("SESSION"))
        if bus is None or _call(bus, "State") != _COMPOSING:
            yield lambda: None
            return

        def catch_up() -> None:
            # It reads keys between calls, so the first answer may overtake them.
            _call(bus, "State")
            _call(bus, "State")

        _call(bus, "Deactivate")
        stack.callback(_call, bus, "Activate")
        yield catch_up


def _call(bus: DBusConnection, method: str) -> tuple[object, ...] | None:
    """None if fcitx5 does not answer."""
    call = new_method_call(_CONTROLLER, method)
    call.header.flags |= MessageFlag.no_auto_start
    with suppress(*_FAILURES):
        return tuple(unwrap_msg(bus.send_and_get_reply(call, timeout=_PATIENCE_S)))
    return None

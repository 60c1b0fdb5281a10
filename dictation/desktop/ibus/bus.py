"""A connection to the IBus daemon, which runs a D-Bus of its own."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from jeepney import AuthenticationError, DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.common import ReplyMatcher, RouterClosed
from jeepney.io.threading import ReceiveStopped, open_dbus_connection
from jeepney.low_level import Message
from jeepney.wrappers import Properties, unwrap_msg

from dictation.errors import DictationError, reason

IBUS = DBusAddress("/org/freedesktop/IBus", "org.freedesktop.IBus", "org.freedesktop.IBus")

_PATIENCE_S = 5.0
_RESTART = "Run “ibus restart”."
_MACHINE_IDS = (Path("/var/lib/dbus/machine-id"), Path("/etc/machine-id"))
_FAILURES = (AuthenticationError, RouterClosed, OSError, ValueError, RuntimeError)


class RefusedError(DictationError):
    """The daemon answered, with an error."""


def find_address() -> str:
    """Where libibus would look for the daemon of this display."""
    if address := os.environ.get("IBUS_ADDRESS"):
        return address
    with suppress(OSError, ValueError):
        if found := re.search(r"^IBUS_ADDRESS=(.+)", _address_file().read_text(), re.MULTILINE):
            return found[1]
    raise DictationError("IBus is not running.", "Choose it as your desktop's input method.")


def _address_file() -> Path:
    if named := os.environ.get("IBUS_ADDRESS_FILE"):
        return Path(named)
    host, display = "", os.environ.get("WAYLAND_DISPLAY")
    if not display:
        host, _, number = os.environ.get("DISPLAY", "").partition(":")
        display = number.partition(".")[0]
    machine = next((path.read_text() for path in _MACHINE_IDS if path.exists()), "machine-id")
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return config / "ibus" / "bus" / f"{machine.strip()}-{host or 'unix'}-{display}"


class Bus:
    """Any thread may call it. Failures raise `DictationError`.

    `on_message` takes the daemon's calls and signals, on the thread that also takes its replies.
    So when a call returns, all that the daemon sent before has been handled.
    """

    def __init__(
        self, address: str, on_message: Callable[[Message], None] = lambda _: None
    ) -> None:
        try:
            self._connection = open_dbus_connection(address)
        except _FAILURES as error:
            raise _unreachable(error) from error
        self.unique_name: str = self._connection.unique_name
        self._on_message = on_message
        self._replies = ReplyMatcher()
        self._thread = threading.Thread(target=self._receive, name="ibus", daemon=True)
        self._thread.start()

    def call(self, method: str, signature: str, *arguments: object) -> None:
        self.ask(new_method_call(IBUS, method, signature, arguments))

    def get(self, name: str) -> Any:
        """A property of the daemon, or None if it has no value."""
        try:
            return self.ask(Properties(IBUS).get(name))[0][1]
        except RefusedError:
            return None

    def engine_in_use(self) -> str:
        """Its name, or nothing."""
        description = self.get("GlobalEngine")
        return _name_in(description) if description else ""

    def engines_registered(self) -> list[str]:
        """Those that running programs have registered, as opposed to installed ones."""
        return [_name_in(description) for description in self.get("ActiveEngines") or ()]

    def ask(self, message: Message) -> tuple[Any, ...]:
        serial = next(self._connection.outgoing_serial)
        try:
            with self._replies.catch(serial, Future()) as reply:
                self._connection.send(message, serial=serial)
                return tuple(unwrap_msg(reply.result(_PATIENCE_S)))
        except DBusErrorResponse as error:
            raise RefusedError(f"IBus refused ({reason(error)}).", _RESTART) from error
        except _FAILURES as error:
            raise _unreachable(error) from error

    def send(self, message: Message) -> None:
        try:
            self._connection.send(message)
        except _FAILURES as error:
            raise _unreachable(error) from error

    def close(self) -> None:
        self._connection.interrupt()
        self._thread.join(_PATIENCE_S)
        self._connection.close()

    def _receive(self) -> None:
        with suppress(ReceiveStopped, OSError, DictationError):
            while True:
                if not self._replies.dispatch(message := self._connection.receive()):
                    self._on_message(message)
        self._replies.drop_all()


def _name_in(description: tuple[str, tuple[Any, ...]]) -> str:
    _signature, (_kind, _attachments, name, *_rest) = description
    return str(name)


def _unreachable(error: Exception) -> DictationError:
    return DictationError(f"IBus does not answer ({reason(error)}).", _RESTART)

"""Calls to the portals, on a connection of our own: they must know who we are before all else."""

import queue
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.low_level import HeaderFields, Message
from jeepney.wrappers import Properties, unwrap_msg

from dictation.desktop.launcher import APP_ID, install_desktop_entry
from dictation.errors import DictationError, reason

Options = Mapping[str, tuple[str, Any]]
"""Each value with its D-Bus type."""

_NAME = "org.freedesktop.portal.Desktop"
_PATH = "/org/freedesktop/portal/desktop"
_PREFIX = "org.freedesktop.portal."
_PATIENCE_S = 10.0
_CONSENT_S = 300.0
_FAILURES = (DBusErrorResponse, RouterClosed, OSError, KeyError, ValueError, RuntimeError)


class Portal:
    """`on_signal` takes a name such as "Session.Closed" and the arguments, on its own thread."""

    def __init__(self, on_signal: Callable[[str, tuple[Any, ...]], None]) -> None:
        try:
            self._connection = open_dbus_connection("SESSION", enable_fds=True)
        except _FAILURES as error:
            raise _unreachable(error) from error
        self._router = DBusRouter(self._connection)
        self._on_signal = on_signal
        self._tokens = (f"dictation{number}" for number in count())
        self._waiting: dict[str, queue.SimpleQueue[tuple[Any, ...]]] = {}
        self._signals: queue.Queue[Message | threading.Event | None] = queue.Queue()
        self._router.filter(MatchRule(type="signal"), queue=self._signals)
        self._owner = ""
        threading.Thread(target=self._dispatch, name="portal", daemon=True).start()
        with suppress(DictationError):  # older portals lack the registry, and need none
            install_desktop_entry()
            registry = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
            self._send(new_method_call(registry, "Register", "sa{sv}", (APP_ID, {})))

    def offers(self, *interfaces: str) -> bool:
        try:
            for interface in interfaces:
                self._send(Properties(_address(interface)).get("version"))
            rule = MatchRule(type="signal", sender=_NAME, path_namespace=_PATH)
            self._send(message_bus.AddMatch(rule))
            self._owner = self._send(message_bus.GetNameOwner(_NAME))[0]
        except DictationError:
            return False
        return True

    def call(self, method: str, signature: str, *arguments: object) -> tuple[Any, ...]:
        """`method` is like "Clipboard.SetSelection"."""
        interface, member = method.split(".")
        return self._send(new_method_call(_address(interface), member, signature, arguments))

    def request(
        self, method: str, signature: str, *arguments: object, options: Options
    ) -> dict[str, Any] | None:
        """For a call that may ask the user. Gives its results, or None if they said no."""
        token = next(self._tokens)
        sender = self._connection.unique_name.lstrip(":").replace(".", "_")
        path = f"{_PATH}/request/{sender}/{token}"
        # The answer can overtake the reply, so wait for it from before the call.
        answers = self._waiting[path] = queue.SimpleQueue()
        try:
            self.call(
                method, signature + "a{sv}", *arguments, {**options, "handle_token": ("s", token)}
            )
            code, results = answers.get(timeout=_CONSENT_S)
        except queue.Empty:
            return None
        finally:
            del self._waiting[path]
        return None if code else plain(results)

    def catch_up(self, interface: str) -> None:
        """Wait until the signals that the portal has sent so far have been handled."""
        self._send(Properties(_address(interface)).get("version"))
        handled = threading.Event()
        self._signals.put(handled)
        handled.wait(_PATIENCE_S)

    def create_session(self, interface: str) -> str | None:
        options = {"session_handle_token": ("s", next(self._tokens))}
        results = self.request(f"{interface}.CreateSession", "", options=options)
        return str(results["session_handle"]) if results else None

    def close_session(self, session: str) -> None:
        with suppress(DictationError):
            self._send(new_method_call(DBusAddress(session, _NAME, f"{_PREFIX}Session"), "Close"))

    def close(self) -> None:
        self._signals.put(None)
        for answers in list(self._waiting.values()):
            answers.put((2, {}))
        self._router.close()
        self._connection.close()

    def _send(self, message: Message) -> tuple[Any, ...]:
        try:
            return tuple(unwrap_msg(self._router.send_and_get_reply(message, timeout=_PATIENCE_S)))
        except _FAILURES as error:
            raise _unreachable(error) from error

    def _dispatch(self) -> None:
        while signal := self._signals.get():
            if isinstance(signal, threading.Event):
                signal.set()
                continue
            fields = signal.header.fields
            if fields.get(HeaderFields.sender) != self._owner:
                continue
            interface = fields[HeaderFields.interface].removeprefix(_PREFIX)
            name, path = f"{interface}.{fields[HeaderFields.member]}", fields[HeaderFields.path]
            if name == "Request.Response" and (answers := self._waiting.get(path)):
                answers.put(signal.body)
            else:
                with suppress(DictationError):
                    self._on_signal(name, (path,) if name == "Session.Closed" else signal.body)


def plain(options: Options) -> dict[str, Any]:
    return {name: value for name, (_, value) in options.items()}


def _address(interface: str) -> DBusAddress:
    return DBusAddress(_PATH, _NAME, _PREFIX + interface)


def _unreachable(error: Exception) -> DictationError:
    return DictationError(
        f"The desktop portal does not answer as it should ({reason(error)}).",
        "Install xdg-desktop-portal and your desktop's back end for it, then log in again.",
    )

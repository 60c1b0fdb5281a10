"""Calls to the portals, on a connection of our own: they must know who we are before all else."""

import queue
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count, product
from typing import Any, NamedTuple

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.low_level import HeaderFields, Message
from jeepney.wrappers import Properties, unwrap_msg

from dictation.desktop.launcher import APP_ID, install_desktop_entry
from dictation.errors import DictationError, reason

Options = Mapping[str, tuple[str, Any]]
"""Each value with its D-Bus type."""

LOST = "Lost"
"""In place of a signal's name: the portal or a back end has ended, and every session with it."""

_BUS = "org.freedesktop.DBus"
_BACK_ENDS = "org.freedesktop.impl.portal.desktop"
_NAME = "org.freedesktop.portal.Desktop"
_PATH = "/org/freedesktop/portal/desktop"
_PREFIX = "org.freedesktop.portal."
_FAILED = 2
_PATIENCE_S = 10.0
_CONSENT_S = 300.0
BUS_FAILURES = (DBusErrorResponse, RouterClosed, OSError, KeyError, ValueError, RuntimeError)


class Answer(NamedTuple):
    worked: bool
    results: dict[str, Any]


class Portal:
    """One run of the portal. Once that or a back end has ended, a new `Portal` is needed.

    `on_signal` takes a name such as "Session.Closed", or `LOST`, and the arguments, on its own
    thread.
    """

    def __init__(self, on_signal: Callable[[str, tuple[Any, ...]], None]) -> None:
        try:
            self._connection = open_dbus_connection("SESSION", enable_fds=True)
        except BUS_FAILURES as error:
            raise _unreachable(error) from error
        self.is_lost = False
        self._router = DBusRouter(self._connection)
        self._on_signal = on_signal
        self._tokens = (f"dictation{number}" for number in count())
        self._waiting: dict[str, queue.SimpleQueue[tuple[Any, ...]]] = {}
        self._signals: queue.Queue[Message | threading.Event | None] = queue.Queue()
        self._router.filter(MatchRule(type="signal"), queue=self._signals)
        self._owner = ""
        self._sessions: set[str] = set()
        threading.Thread(target=self._dispatch, name="portal", daemon=True).start()
        try:
            self._introduce()
        except DictationError:
            self.close()
            raise

    def version(self, interface: str) -> int:
        """0 if it is not offered."""
        try:
            return int(self.send(Properties(self._address(interface)).get("version"))[0][1])
        except DictationError:
            return 0

    def call(self, method: str, signature: str, *arguments: object) -> tuple[Any, ...]:
        """`method` is like "Clipboard.SetSelection"."""
        interface, member = method.split(".")
        return self.send(new_method_call(self._address(interface), member, signature, arguments))

    def request(self, method: str, signature: str, *arguments: object, options: Options) -> Answer:
        """For a call that may ask the user. It waits for as long as they take."""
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
            with suppress(DictationError):  # a late click on the dialog would do nothing
                self.send(self._closing(path, "Request"))
            return Answer(False, {})
        finally:
            del self._waiting[path]
        return Answer(code == 0, plain(results))

    def catch_up(self, interface: str) -> None:
        """Wait until the signals that the portal has sent so far have been handled."""
        self.version(interface)
        handled = threading.Event()
        self._signals.put(handled)
        handled.wait(_PATIENCE_S)

    def create_session(self, interface: str) -> str:
        options = {"session_handle_token": ("s", next(self._tokens))}
        answer = self.request(f"{interface}.CreateSession", "", options=options)
        if not answer.worked:
            raise _unreachable(RuntimeError(f"it opens no {interface} session"))
        self._sessions.add(session := str(answer.results["session_handle"]))
        return session

    def close_session(self, session: str) -> None:
        self._sessions.discard(session)
        with suppress(DictationError):
            self.send(self._closing(session, "Session"))

    def close(self) -> None:
        self._signals.put(None)
        self._give_up()
        self._router.close()
        self._connection.close()

    def send(self, message: Message) -> tuple[Any, ...]:
        """To anyone on the session's bus. Gives the reply."""
        try:
            return tuple(unwrap_msg(self._router.send_and_get_reply(message, timeout=_PATIENCE_S)))
        except BUS_FAILURES as error:
            raise _unreachable(error) from error

    def _introduce(self) -> None:
        with suppress(DictationError):
            install_desktop_entry()
        with suppress(DictationError):  # older portals lack the registry, and need none
            registry = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
            self.send(new_method_call(registry, "Register", "sa{sv}", (APP_ID, {})))
        for names in (_NAME, _BACK_ENDS):
            rule = MatchRule(type="signal", sender=_BUS, member="NameOwnerChanged")
            rule.add_arg_condition(0, names, "namespace")
            self.send(message_bus.AddMatch(rule))
        # Its successor would take a call as that of an app with no name, for good.
        (self._owner,) = self.send(message_bus.GetNameOwner(_NAME))
        rule = MatchRule(type="signal", sender=self._owner, path_namespace=_PATH)
        self.send(message_bus.AddMatch(rule))

    def _address(self, interface: str) -> DBusAddress:
        return DBusAddress(_PATH, self._owner, _PREFIX + interface)

    def _closing(self, path: str, interface: str) -> Message:
        return new_method_call(DBusAddress(path, self._owner, _PREFIX + interface), "Close")

    def _close_orphans(self) -> None:
        """The back end keeps our sessions when the portal ends, with their keys and clipboard."""
        (names,) = self.send(message_bus.ListNames())
        back_ends = [name for name in names if name.startswith(_BACK_ENDS)]
        for session, back_end in product(self._sessions.copy(), back_ends):
            address = DBusAddress(session, back_end, "org.freedesktop.impl.portal.Session")
            with suppress(DictationError):  # only one of them has it
                self.send(new_method_call(address, "Close"))

    def _give_up(self) -> None:
        self.is_lost = True
        for answers in list(self._waiting.values()):
            answers.put((_FAILED, {}))

    def _dispatch(self) -> None:
        while signal := self._signals.get():
            if isinstance(signal, threading.Event):
                signal.set()
            else:
                with suppress(DictationError):
                    self._handle(signal)

    def _handle(self, signal: Message) -> None:
        fields = signal.header.fields
        sender, member = fields.get(HeaderFields.sender), fields[HeaderFields.member]
        if (sender, member) == (_BUS, "NameOwnerChanged"):
            if signal.body[1] and not self.is_lost:  # the name had an owner
                if signal.body[0] == _NAME:
                    self._close_orphans()
                self._give_up()
                self._on_signal(LOST, ())
        elif sender == self._owner:
            interface = fields[HeaderFields.interface].removeprefix(_PREFIX)
            name, path = f"{interface}.{member}", fields[HeaderFields.path]
            if name == "Request.Response" and (answers := self._waiting.get(path)):
                answers.put(signal.body)
            else:
                self._on_signal(name, (path,) if name == "Session.Closed" else signal.body)


def plain(options: Options) -> dict[str, Any]:
    return {name: value for name, (_, value) in options.items()}


def _unreachable(error: Exception) -> DictationError:
    return DictationError(
        f"The desktop portal does not answer as it should ({reason(error)}).",
        "Log in again. It needs xdg-desktop-portal and your desktop's back end for it.",
    )

"""The accessibility bus of a Linux desktop, and the objects that apps show on it."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    Message,
    MessageType,
    Properties,
    new_method_call,
)
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.errors import DictationError, reason

_PREFIX = "org.a11y.atspi."
_LAUNCHER = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
_STATUS = Properties(_LAUNCHER.with_interface("org.a11y.Status"))
_CONNECTING_S = 3.0


class NoAnswerError(Exception):
    """The app has gone, or its object lacks what was asked for."""


class Node(NamedTuple):
    """A window, a widget or a paragraph."""

    app: str
    path: str

    def call(self, method: str, signature: str | None = None, *arguments: object) -> Message:
        """`method` is like "Text.GetText"."""
        interface, member = method.split(".")
        return new_method_call(self._address(interface), member, signature, arguments)

    def get(self, name: str) -> Message:
        """`name` is like "Text.CaretOffset"."""
        interface, member = name.split(".")
        return Properties(self._address(interface)).get(member)

    def _address(self, interface: str) -> DBusAddress:
        return DBusAddress(self.path, self.app, _PREFIX + interface)


class Bus:
    """A connection for one thread, which any other may interrupt."""

    def __init__(self, patience_s: float) -> None:
        self._patience_s = patience_s
        address = os.environ.get("AT_SPI_BUS_ADDRESS")
        with _connecting():
            address = address or _ask_launcher(new_method_call(_LAUNCHER, "GetAddress"))[0]
            self.connection = open_dbus_connection(address)

    def ask(self, *questions: Message) -> list[Any]:
        """The answers, or NoAnswerError or TimeoutError. All are sent at once, to save waits."""
        deadline = time.monotonic() + self._patience_s
        answers: dict[int, Message | None] = {}
        for question in questions:
            serial = next(self.connection.outgoing_serial)
            self.connection.send(question, serial)
            answers[serial] = None
        while None in answers.values():
            message = self.connection.receive(timeout=max(0, deadline - time.monotonic()))
            if (serial := message.header.fields.get(HeaderFields.reply_serial)) in answers:
                answers[serial] = message
        return [_value(answer) for answer in answers.values()]

    def interrupt(self) -> None:
        with suppress(OSError):
            self.connection.sock.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.connection.close()


def apps_are_asked_to_tell() -> bool:
    """Browsers and Qt apps show nothing on the bus until the desktop asks them to."""
    try:
        with _connecting():
            return bool(_ask_launcher(_STATUS.get("IsEnabled"))[0][1])
    except DictationError:
        return False


def ask_apps_to_tell(on: bool) -> None:
    """This is the desktop's own switch for accessibility. A screen reader keeps it on."""
    with _connecting():
        if on or not _ask_launcher(_STATUS.get("ScreenReaderEnabled"))[0][1]:
            _ask_launcher(_STATUS.set("IsEnabled", "b", on))


def unreachable(error: Exception) -> DictationError:
    return DictationError(
        f"The desktop's accessibility bus does not answer ({reason(error)}).",
        "Install at-spi2-core and log in again, so that text can be fitted to the caret.",
    )


@contextmanager
def _connecting() -> Iterator[None]:
    try:
        yield
    except (DBusErrorResponse, OSError, KeyError, ValueError, RuntimeError) as error:
        raise unreachable(error) from error


def _ask_launcher(question: Message) -> tuple[Any, ...]:
    with open_dbus_connection("SESSION") as session:
        return tuple(unwrap_msg(session.send_and_get_reply(question, timeout=_CONNECTING_S)))


def _value(answer: Message) -> Any:
    """A single value comes without its tuple, and a property without its type."""
    if answer.header.message_type is MessageType.error:
        raise NoAnswerError
    if answer.header.fields.get(HeaderFields.signature) == "v":
        return answer.body[0][1]
    return answer.body[0] if len(answer.body) == 1 else answer.body

"""The little of Wayland's wire protocol that we need. Its Python bindings need a compiler."""

import os
import socket
import struct
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from dictation.errors import DictationError, reason

_DISPLAY = 1
_SYNC, _GET_REGISTRY = 0, 1
_ERROR, _DELETE_ID = 0, 1
_BIND = _GLOBAL = 0
_PATIENCE_S = 5.0
_MOST_FILES = 28  # that libwayland sends at once


class Arguments:
    """An event's, to be read in order."""

    def __init__(self, data: bytes, files: deque[int]) -> None:
        self._data = data
        self._files = files

    def number(self) -> int:
        value, self._data = struct.unpack_from("=I", self._data)[0], self._data[4:]
        return int(value)

    def fraction(self) -> float:
        return ((self.number() + 2**31) % 2**32 - 2**31) / 256

    def file(self) -> int:
        """A listener must take each descriptor that its event carries, and close it."""
        return self._files.popleft()

    def array(self) -> bytes:
        size = self.number()
        value, self._data = self._data[:size], self._data[size + -size % 4 :]
        return value

    def text(self) -> str:
        return self.array()[:-1].decode(errors="replace")


Listener = Callable[[int, Arguments], None]
"""Takes an event's opcode and arguments, on the connection's thread."""


def socket_path() -> Path | None:
    name = os.environ.get("WAYLAND_DISPLAY")
    return Path(os.environ.get("XDG_RUNTIME_DIR", ""), name) if name else None


@contextmanager
def shared_memory(data: bytes) -> Iterator[int]:
    # That folder is in memory. The installers' Python has no os.memfd_create.
    with tempfile.TemporaryFile(dir=os.environ.get("XDG_RUNTIME_DIR")) as file:
        file.write(data)
        file.flush()
        yield file.fileno()


class Wayland:
    """One thread at a time may make requests. Events arrive on a thread of their own."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._listeners: dict[int, Listener] = {_DISPLAY: self._on_display}
        self._fresh_ids = count(_DISPLAY + 1)
        self._free_ids: list[int] = []
        self._globals: dict[str, dict[int, int]] = {}
        """For each interface, the version of each object that has it."""
        self._bound: set[int] = set()
        self._complaint = "it does not answer"
        try:
            self._socket.connect(str(socket_path()))
        except OSError as error:
            self._socket.close()
            raise _lost(reason(error)) from error
        threading.Thread(target=self._receive, name="wayland", daemon=True).start()
        self._registry = self.new_id(self._on_registry)
        self.send(_DISPLAY, _GET_REGISTRY, self._registry)
        self.sync()

    def offers(self, *interfaces: str) -> bool:
        return all(map(self._globals.get, interfaces))

    def bind(self, interface: str, listener: Listener | None = None, version: int = 1) -> int:
        bound = self.new_id(listener)
        self.send(self._registry, _BIND, min(self._globals[interface]), interface, version, bound)
        return bound

    def bind_each(
        self, interface: str, version: int, listener: Callable[[int, int, Arguments], None]
    ) -> None:
        """Those that have this version and are new since the last call. Events name their own."""
        for name, newest in self._globals.get(interface, {}).copy().items():
            if newest >= version and name not in self._bound:
                self._bound.add(name)
                bound = self.new_id()
                self.listen(bound, partial(listener, bound))
                self.send(self._registry, _BIND, name, interface, version, bound)

    def new_id(self, listener: Listener | None = None) -> int:
        new = self._free_ids.pop() if self._free_ids else next(self._fresh_ids)
        if listener:
            self.listen(new, listener)
        return new

    def listen(self, source: int, listener: Listener) -> None:
        self._listeners[source] = listener

    def forget(self, source: int) -> None:
        self._listeners.pop(source, None)

    def send(
        self, target: int, opcode: int, *arguments: int | str, fds: Sequence[int] = ()
    ) -> None:
        self.send_packed(pack(target, opcode, *arguments), fds)

    def send_packed(self, requests: bytes, fds: Sequence[int] = ()) -> None:
        try:
            sent = socket.send_fds(self._socket, [requests], fds) if fds else 0
            self._socket.sendall(requests[sent:])
        except OSError as error:
            raise _lost(self._complaint) from error

    def sync(self) -> None:
        """Wait until the compositor has dealt with all that was sent."""
        done = threading.Event()
        self.send(_DISPLAY, _SYNC, self.new_id(lambda *_: done.set()))
        if not done.wait(_PATIENCE_S):
            raise _lost(self._complaint)

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _receive(self) -> None:
        data, files = b"", deque[int]()
        with suppress(OSError, ValueError, DictationError):
            while (received := socket.recv_fds(self._socket, 4096, _MOST_FILES))[0]:
                data += received[0]
                for file in received[1]:
                    os.set_inheritable(file, False)
                    files.append(file)
                while len(data) >= 8:
                    source, word = struct.unpack_from("=II", data)
                    if len(data) < (size := word >> 16):
                        break
                    if listener := self._listeners.get(source):
                        listener(word & 0xFFFF, Arguments(data[8:size], files))
                    data = data[size:]

    def _on_display(self, opcode: int, arguments: Arguments) -> None:
        subject = arguments.number()
        if opcode == _DELETE_ID:
            self.forget(subject)
            self._free_ids.append(subject)
        elif opcode == _ERROR:
            arguments.number()
            self._complaint = arguments.text()

    def _on_registry(self, opcode: int, arguments: Arguments) -> None:
        name = arguments.number()
        if opcode == _GLOBAL:
            interface = arguments.text()
            self._globals.setdefault(interface, {})[name] = arguments.number()
        else:
            for versions in self._globals.values():
                versions.pop(name, None)


def pack(target: int, opcode: int, *arguments: int | str) -> bytes:
    body = b""
    for argument in arguments:
        if isinstance(argument, str):
            text = argument.encode() + b"\0"
            body += struct.pack("=I", len(text)) + text + bytes(-len(text) % 4)
        else:
            body += struct.pack("=I", argument & 0xFFFF_FFFF)
    return struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body


def _lost(why: str) -> DictationError:
    return DictationError(
        f"The Wayland compositor cannot be reached ({why}).",
        "Check that WAYLAND_DISPLAY names your desktop, then start Dictation again.",
    )

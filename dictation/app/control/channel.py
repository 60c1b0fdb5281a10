"""One running app for each user, and the commands that reach it. This must be quick to import."""

import os
import socket
import struct
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

from dictation.app.control.addresses import (
    address_file,
    places,
    private_address,
    publish,
    published_addresses,
)
from dictation.errors import DictationError, reason

_LONGEST_MESSAGE = 1024
_PATIENCE_S = 10.0
_KNOCKING_S = 2.0
_MOST_CALLERS = 64
_REFUSAL = "!"


class NotRunningError(DictationError):
    pass


class AlreadyRunningError(Exception):
    pass


def send(folder: Path, command: str) -> str:
    """The app's answer, as soon as it has taken the command."""
    for address in published_addresses(folder):
        with suppress(OSError, EOFError, ValueError):
            answer = _ask(address, command)
            break
    else:
        raise NotRunningError("Dictation is not running.", "Start it with “dictation”.")
    if answer is None:
        raise DictationError("Dictation does not answer.", "End it, and start it again.")
    if answer.startswith(_REFUSAL):
        raise DictationError(*answer[1:].split("\n", 1))
    return answer


def _ask(address: str, command: str) -> str | None:
    """The app's answer, or None if it hangs."""
    with suppress(TimeoutError), _connect(address, _PATIENCE_S) as connection:
        connection.send_bytes(command.encode())
        if connection.poll(_PATIENCE_S):
            return bytes(connection.recv_bytes(_LONGEST_MESSAGE)).decode()
    return None


def _is_listened_at(address: str) -> bool:
    try:
        _connect(address, _KNOCKING_S).close()
    except (OSError, ValueError) as error:
        return isinstance(error, TimeoutError)
    return True


def _connect(address: str, patience_s: float) -> Any:
    """Connect with a time limit. `Client` alone waits for ever once a hung app's queue is full."""
    connection: Future[Any] = Future()

    def run() -> None:
        try:
            connection.set_result(Client(address))
        except Exception as error:
            connection.set_exception(error)

    threading.Thread(target=run, name="caller", daemon=True).start()
    try:
        return connection.result(patience_s)
    except TimeoutError:
        connection.add_done_callback(lambda late: late.exception() or late.result().close())
        raise


class Channel:
    """The app's end of the channel. Creating it makes this process the one running app."""

    def __init__(self, folder: Path) -> None:
        self.problem: DictationError | None = None
        """Why commands cannot reach it."""
        self._closed = False
        self._listener: Listener | None = None
        with ExitStack() as cleanup:
            claimed = [place for place in places(folder, make=True) if _claim(place, cleanup)]
            # An app that started under another host name holds a different lock.
            if any(map(_is_listened_at, published_addresses(folder))):
                raise AlreadyRunningError
            try:
                self._address = private_address(cleanup)
                self._listener = cleanup.enter_context(Listener(self._address, backlog=16))
                if not [place for place in claimed if publish(self._address, place, cleanup)]:
                    raise OSError("its address cannot be saved")
            except OSError as error:
                self.problem = DictationError(
                    f"“dictation start” and its kin cannot reach this app ({reason(error)}).",
                    f"Check that the disk has room and that you may write to {folder}.",
                )
            self._cleanup = cleanup.pop_all()

    def serve(self, obey: Callable[[str], str]) -> None:
        """`obey` is called on other threads, and gives the answer."""
        if self._listener:
            arguments = (self._listener, obey)
            threading.Thread(
                target=self._accept, args=arguments, name="channel", daemon=True
            ).start()

    def close(self) -> None:
        self._closed = True
        if self._listener:
            _is_listened_at(self._address)  # ends the wait for a caller
        self._cleanup.close()

    def _accept(self, listener: Listener, obey: Callable[[str], str]) -> None:
        room = threading.Semaphore(_MOST_CALLERS)

        def answer(caller: Any) -> None:
            try:
                _answer(caller, obey)
            finally:
                room.release()

        while not self._closed:
            with suppress(OSError):
                caller = listener.accept()
                room.acquire()
                threading.Thread(target=answer, args=(caller,), daemon=True).start()


def _answer(caller: Any, obey: Callable[[str], str]) -> None:
    # Plain bytes: the connection's own `recv` would unpickle whatever it is sent.
    with caller, suppress(OSError, EOFError):
        if sys.platform != "win32":  # there a message may come in part, and then never end
            with socket.socket(fileno=os.dup(caller.fileno())) as same:
                patience = struct.pack("ll", round(_PATIENCE_S), 0)
                same.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)
        if not caller.poll(_PATIENCE_S):
            return
        command = caller.recv_bytes(_LONGEST_MESSAGE).decode(errors="replace")
        if caller.poll():  # it has given up, and a late “start” would open the microphone unasked
            return
        try:
            answer = obey(command)
        except DictationError as error:
            answer = f"{_REFUSAL}{error.cause}\n{error.remedy}"
        caller.send_bytes(answer.encode()[:_LONGEST_MESSAGE])


def _claim(place: Path, cleanup: ExitStack) -> bool:
    from filelock import FileLock, Timeout

    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        cleanup.enter_context(FileLock(f"{address_file(place)}.lock", mode=0o600, blocking=False))
    except Timeout:
        raise AlreadyRunningError from None
    except OSError:
        return False
    return True

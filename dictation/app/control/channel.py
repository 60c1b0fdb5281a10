"""One running app for each user, and the commands that reach it. This must be quick to import."""

import os
import secrets
import shutil
import socket
import struct
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

from dictation.errors import DictationError, reason

_LONGEST_MESSAGE = 1024
_PATIENCE_S = 10.0
_MOST_CALLERS = 64
_REFUSAL = "!"


class NotRunningError(DictationError):
    pass


class AlreadyRunningError(Exception):
    pass


def send(folder: Path, command: str) -> str:
    """The app's answer, as soon as it has taken the command."""
    try:
        address = os.fsdecode(_address_file(folder).read_bytes())
        # After a crash, someone else could make a socket of that name.
        if sys.platform != "win32" and Path(address).parent.lstat().st_uid != os.getuid():
            raise FileNotFoundError
        with Client(address) as connection:
            connection.send_bytes(command.encode())
            if not connection.poll(_PATIENCE_S):
                raise DictationError("Dictation does not answer.", "End it, and start it again.")
            answer = connection.recv_bytes(_LONGEST_MESSAGE).decode()
    except (OSError, EOFError, ValueError) as error:
        raise NotRunningError("Dictation is not running.", "Start it with “dictation”.") from error
    if answer.startswith(_REFUSAL):
        raise DictationError(*answer[1:].split("\n", 1))
    return answer


class Channel:
    """Making one claims the place of the running app."""

    def __init__(self, folder: Path) -> None:
        from filelock import FileLock, Timeout

        self._closed = False
        address_file = _address_file(folder)
        lock = FileLock(f"{address_file}.lock", mode=0o600, blocking=False)
        try:
            with ExitStack() as cleanup:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                cleanup.enter_context(lock)
                self._address = _private_address(cleanup)
                self._listener = cleanup.enter_context(Listener(self._address, backlog=16))
                address_file.touch(mode=0o600)
                address_file.write_bytes(os.fsencode(self._address))
                cleanup.callback(address_file.unlink, missing_ok=True)
                self._cleanup = cleanup.pop_all()
        except Timeout:
            raise AlreadyRunningError from None
        except OSError as error:
            raise DictationError(
                f"“dictation start” and its kin cannot reach this app ({reason(error)}).",
                f"Check that the disk has room and that you may write to {folder}.",
            ) from error

    def serve(self, obey: Callable[[str], str]) -> None:
        """`obey` is called on other threads, and gives the answer."""
        threading.Thread(target=self._accept, args=(obey,), name="channel", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        with suppress(OSError):
            Client(self._address).close()  # ends the wait for a caller
        self._cleanup.close()

    def _accept(self, obey: Callable[[str], str]) -> None:
        room = threading.Semaphore(_MOST_CALLERS)

        def answer(caller: Any) -> None:
            try:
                _answer(caller, obey)
            finally:
                room.release()

        while not self._closed:
            with suppress(OSError):
                caller = self._listener.accept()
                room.acquire()
                threading.Thread(target=answer, args=(caller,), daemon=True).start()


def _answer(caller: Any, obey: Callable[[str], str]) -> None:
    # Plain bytes: the connection's own `recv` would unpickle whatever it is sent.
    with caller, suppress(OSError, EOFError):
        if sys.platform != "win32":  # there a message may come in part, and then never end
            with socket.socket(fileno=os.dup(caller.fileno())) as same:
                patience = struct.pack("ll", round(_PATIENCE_S), 0)
                same.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)
        if caller.poll(_PATIENCE_S):
            try:
                answer = obey(caller.recv_bytes(_LONGEST_MESSAGE).decode(errors="replace"))
            except DictationError as error:
                answer = f"{_REFUSAL}{error.cause}\n{error.remedy}"
            caller.send_bytes(answer.encode()[:_LONGEST_MESSAGE])


def _address_file(folder: Path) -> Path:
    return folder / f".running-on-{socket.gethostname()}"  # a home folder may be shared


def _private_address(cleanup: ExitStack) -> str:
    if sys.platform == "win32":
        # Only its maker may write to a named pipe.
        return rf"\\.\pipe\dictation-{secrets.token_hex(16)}"
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    # The path of a socket can have only some hundred bytes.
    places = (runtime, tempfile.gettempdir(), "/tmp")
    parent = next((p for p in places if len(os.fsencode(p)) < 70 and os.access(p, os.W_OK)), None)
    folder = tempfile.mkdtemp(prefix="dictation-", dir=parent)  # for its owner alone
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    return f"{folder}/control"

"""One running app for each user, and the commands that reach it. This must be quick to import."""

import os
import secrets
import shutil
import socket
import struct
import sys
import tempfile
import threading
import zlib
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
    for place in _places(folder):
        with suppress(OSError, EOFError, ValueError):
            answer = _ask(os.fsdecode(_address_file(place).read_bytes()), command)
            break
    else:
        raise NotRunningError("Dictation is not running.", "Start it with “dictation”.")
    if answer.startswith(_REFUSAL):
        raise DictationError(*answer[1:].split("\n", 1))
    return answer


def _ask(address: str, command: str) -> str:
    _check_owner(Path(address).parent)  # after a crash, someone else could make that folder
    with Client(address) as connection:
        connection.send_bytes(command.encode())
        if not connection.poll(_PATIENCE_S):
            raise DictationError("Dictation does not answer.", "End it, and start it again.")
        return connection.recv_bytes(_LONGEST_MESSAGE).decode()


class Channel:
    """Making one claims the place of the running app."""

    def __init__(self, folder: Path) -> None:
        self.problem: DictationError | None = None
        """Why commands cannot reach it."""
        self._closed = False
        self._listener: Listener | None = None
        with ExitStack() as cleanup:
            claimed = [place for place in _places(folder, make=True) if _claim(place, cleanup)]
            try:
                self._address = _private_address(cleanup)
                self._listener = cleanup.enter_context(Listener(self._address, backlog=16))
                if not [place for place in claimed if _publish(self._address, place, cleanup)]:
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
            with suppress(OSError):
                Client(self._address).close()  # ends the wait for a caller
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
        if caller.poll(_PATIENCE_S):
            try:
                answer = obey(caller.recv_bytes(_LONGEST_MESSAGE).decode(errors="replace"))
            except DictationError as error:
                answer = f"{_REFUSAL}{error.cause}\n{error.remedy}"
            caller.send_bytes(answer.encode()[:_LONGEST_MESSAGE])


def _places(folder: Path, *, make: bool = False) -> list[Path]:
    """The settings' folder, and a spare one for when that is on a full or read-only disk."""
    name = f"dictation-{zlib.crc32(os.fsencode(folder)):08x}"
    with suppress(OSError):
        spare = Path(os.environ.get("XDG_RUNTIME_DIR") or tempfile.gettempdir(), name)
        if make:
            spare.mkdir(mode=0o700, exist_ok=True)
        _check_owner(spare)
        return [folder, spare]
    return [folder]


def _check_owner(folder: Path) -> None:
    if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
        raise PermissionError


def _claim(place: Path, cleanup: ExitStack) -> bool:
    from filelock import FileLock, Timeout

    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        cleanup.enter_context(FileLock(f"{_address_file(place)}.lock", mode=0o600, blocking=False))
    except Timeout:
        raise AlreadyRunningError from None
    except OSError:
        return False
    return True


def _publish(address: str, place: Path, cleanup: ExitStack) -> bool:
    file = _address_file(place)
    try:
        file.touch(mode=0o600)
        cleanup.callback(_remove, file)
        file.write_bytes(os.fsencode(address))
    except OSError:
        return False
    return True


def _remove(file: Path) -> None:
    with suppress(OSError):  # the disk may have become read-only
        file.unlink()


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

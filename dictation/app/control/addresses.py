"""Where the running app listens, and the files that tell it to callers."""

import os
import secrets
import shutil
import socket
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

# Releases find each other by this name during an upgrade.
_PREFIX = ".running-on-"


def places(folder: Path, *, make: bool = False) -> list[Path]:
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


def published_addresses(folder: Path) -> Iterator[str]:
    """Under any host name, since that changes with the network.

    An address is random, so one from another machine that shares the folder leads nowhere.
    """
    for place in places(folder):
        for file in _address_files(place):
            with suppress(OSError, ValueError):
                if address := os.fsdecode(file.read_bytes()):
                    # After a crash, someone else could make that folder.
                    _check_owner(Path(address).parent)
                    yield address


def _address_files(place: Path) -> list[Path]:
    with suppress(OSError):
        # Never open a lock file: with some kinds of lock, closing it would release the lock.
        return [file for file in place.glob(f"{_PREFIX}*") if file.suffix != ".lock"]
    return []


def publish(address: str, place: Path, cleanup: ExitStack) -> bool:
    file = address_file(place)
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


def address_file(folder: Path) -> Path:
    return folder / f"{_PREFIX}{socket.gethostname()}"  # a home folder may be shared


def private_address(cleanup: ExitStack) -> str:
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

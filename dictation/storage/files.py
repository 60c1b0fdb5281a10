"""Reading and writing the user's files without ever losing what is in them."""

import os
import secrets
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

import platformdirs

from dictation.errors import DictationError, reason
from dictation.size_limits import MALFORMED, TooLargeError, check_size, read_at_most

T = TypeVar("T")

_UNFINISHED = ".dictation-"


def config_folder() -> Path:
    return platformdirs.user_config_path("dictation", appauthor=False, roaming=True)


def local_folder() -> Path:
    """Unlike the settings, what is here does not follow the user to other machines."""
    return platformdirs.user_data_path("dictation", appauthor=False)


def write_atomically(
    path: Path, data: bytes, *, private: bool = True, keep_permissions: bool = True
) -> None:
    """A crash leaves the old content or the new, never a mix. `private` is for a new file."""
    try:
        target = path.resolve()  # write through a link, not over it
        temporary = target.with_name(_UNFINISHED + secrets.token_hex(8))
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        replaces = target.exists()
        descriptor = os.open(temporary, flags, 0o600 if private or replaces else 0o666)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            if replaces and keep_permissions:
                _copy_permissions(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_save(path, error) from error


def _copy_permissions(old: Path, new: Path) -> None:
    """Where that is refused, as on a FAT drive, the new file stays the user's alone."""
    if sys.platform != "win32":
        with suppress(OSError):
            status = old.stat()
            os.chown(new, -1, status.st_gid)  # the mode means something else for another group
            new.chmod(stat.S_IMODE(status.st_mode))


def remove_leftovers(folder: Path) -> None:
    """Of writes that a crash cut short."""
    with suppress(OSError):
        for path in folder.glob(f"{_UNFINISHED}*"):
            path.unlink()


def export(path: Path, text: str, *, overwrite: bool) -> None:
    """For other programs to read."""
    if not overwrite and os.path.lexists(path):
        raise DictationError(f"{path} exists already.", "Move it, or choose another name.")
    write_atomically(path, text.encode(errors="backslashreplace"), private=False)


def _cannot_save(path: Path, error: OSError) -> DictationError:
    return DictationError(
        f"Cannot save {path} ({reason(error)}).",
        "Check that the disk has room and that you may write to that folder.",
    )


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def damaged_copies(path: Path) -> list[Path]:
    """Those that `set_aside` has made."""
    return sorted(path.parent.glob(f"{path.name}.damaged-*"))


class NewerFormatError(Exception):
    """A later release wrote the file."""


def check_version(found: object, current: int) -> None:
    if found is None:
        raise ValueError("it has no version number")
    if not isinstance(found, int) or found < 1:
        raise ValueError(f"its version is {found!r:.20}, and must be a whole number such as 1")
    if found > current:
        raise NewerFormatError


class StoredFile(Generic[T]):
    """A damaged file is set aside. A newer, huge or unreadable one is never saved over."""

    def __init__(
        self,
        path: Path,
        parse: Callable[[bytes], T],
        dump: Callable[[T], bytes],
        *,
        most_bytes: int,
        check: Callable[[bytes], bytes],
    ) -> None:
        """`check` refuses what would cost too much to parse."""
        self._most_bytes = most_bytes
        self._check = check
        self._path = path
        self._parse = parse
        self._dump = dump
        self._left_alone: DictationError | None = None

    def load(self, *, set_damaged_aside: bool = True) -> T | None:
        """None if nothing has been saved."""
        try:
            data = self._check(read_at_most(self._path, self._most_bytes))
            return self._parse_or_set_aside(data, set_damaged_aside)
        except FileNotFoundError:
            return None
        except TooLargeError as error:
            self._left_alone = DictationError(
                f"{self._path} is not used or changed: {error}.",
                "Shorten it or move it away, then start Dictation again.",
            )
        except NewerFormatError:
            self._left_alone = DictationError(
                f"{self._path} is from a newer release. It is not used or changed.",
                "Update Dictation to use it.",
            )
        except OSError as error:
            self._left_alone = DictationError(
                f"Cannot read {self._path} ({reason(error)}), so changes are not saved.",
                "Check its permissions, then start Dictation again.",
            )
        raise self._left_alone

    def save(self, value: T) -> None:
        if self._left_alone:
            raise self._left_alone
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            data = self._check(check_size(self._dump(value), self._most_bytes))
        except OSError as error:
            raise _cannot_save(self._path, error) from error
        except TooLargeError as error:  # it could not be read back
            raise DictationError(
                f"Cannot save {self._path}: {error}.", "Keep less in it."
            ) from error
        write_atomically(self._path, data, keep_permissions=False)

    def _parse_or_set_aside(self, data: bytes, may_move: bool) -> T:
        try:
            return self._parse(data)
        except (*MALFORMED, DictationError) as error:
            if not may_move:
                raise DictationError(
                    f"{self._path} cannot be read ({reason(error)}).", "Mend it, or delete it."
                ) from error
            aside = set_aside(self._path)
            raise DictationError(
                f"{self._path} could not be read ({reason(error)}), and is now {aside.name}.",
                "To get its contents back, quit, mend it and give it its old name.",
            ) from error

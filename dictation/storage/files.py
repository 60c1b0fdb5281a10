"""Reading and writing the user's files without ever losing what is in them."""

import json
import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import platformdirs

from dictation.errors import DictationError, reason
from dictation.size_limits import MALFORMED, TooLargeError, check_size, read_at_most

T = TypeVar("T")

DAY_S = 86_400
_UNFINISHED = ".dictation-"


def config_folder() -> Path:
    return platformdirs.user_config_path("dictation", appauthor=False, roaming=True)


def local_folder() -> Path:
    """The folder for data that, unlike the settings, does not roam to other machines."""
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
    """Delete the temporary files of writes that a crash cut short."""
    with suppress(OSError):
        for path in folder.glob(_UNFINISHED + "[0-9a-f]" * 16):
            path.unlink()


def as_json(document: object, indent: int | None = None) -> bytes:
    # Half of a surrogate pair cannot be UTF-8, and this writes it as the escape that JSON has.
    text = json.dumps(msgspec.to_builtins(document), ensure_ascii=False, indent=indent)
    return text.encode(errors="backslashreplace") + b"\n"


def delete_files(paths: Iterable[Path], older_than_days: float | None = None) -> None:
    """With an age of 0 days, none is deleted."""
    try:
        for path in list(paths):
            with suppress(FileNotFoundError):
                age_days = (time.time() - path.stat().st_mtime) / DAY_S
                if older_than_days is None or 0 < older_than_days < age_days:
                    path.unlink()
    except OSError as error:
        raise DictationError(
            f"Cannot delete {error.filename} ({reason(error)}).", "Check its permissions."
        ) from error


def _cannot_save(path: Path, error: OSError) -> DictationError:
    return DictationError(
        f"Cannot save {path} ({reason(error)}).",
        "Check that the disk has room and that you may write to that folder.",
    )


def set_aside(path: Path, why: str = "damaged") -> Path:
    names = (path.with_name(f"{path.name}.{why}-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def copies_set_aside(path: Path, why: str = "damaged") -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.{why}-*"))


class NewerFormatError(Exception):
    """A later release wrote the file."""


def check_version(found: object, current: int) -> None:
    if found is None:
        raise ValueError("it has no version number")
    if not (whole := re.fullmatch(r"([1-9]\d*)(\.0)?", str(found))):
        raise ValueError(f"its version is {found!r:.20}, and must be a whole number such as 1")
    if int(whole[1]) > current:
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
        self.path = path
        self._parse = parse
        self._dump = dump
        self._left_alone: DictationError | None = None
        self._stamp: object = None

    def was_edited(self) -> bool:
        """Whether another program has changed the file since it was last loaded or saved."""
        return self._stamp != self._stamp_now()

    def load(self, *, set_damaged_aside: bool = True) -> T | None:
        """None if nothing has been saved."""
        self._left_alone, self._stamp = None, self._stamp_now()
        try:
            data = self._check(read_at_most(self.path, self._most_bytes))
            return self._parse_or_set_aside(data, set_damaged_aside)
        except FileNotFoundError:
            return None
        except TooLargeError as error:
            self._left_alone = DictationError(
                f"{self.path} is not used or changed: {error}.",
                "Shorten it or move it away, then start Dictation again.",
            )
        except NewerFormatError:
            self._left_alone = DictationError(
                f"{self.path} is from a newer release. It is not used or changed.",
                "Update Dictation to use it.",
            )
        except OSError as error:
            self._left_alone = DictationError(
                f"Cannot read {self.path} ({reason(error)}), so changes are not saved.",
                "Check its permissions, then start Dictation again.",
            )
        raise self._left_alone

    def save(self, value: T) -> None:
        if self._left_alone:
            raise self._left_alone
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            data = self._check(check_size(self._dump(value), self._most_bytes))
        except OSError as error:
            raise _cannot_save(self.path, error) from error
        except TooLargeError as error:  # it could not be read back
            raise DictationError(
                f"Cannot save {self.path}: {error}.", "Keep less in it."
            ) from error
        write_atomically(self.path, data, keep_permissions=False)
        self._stamp = self._stamp_now()

    def _stamp_now(self) -> object:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode
        return None

    def _parse_or_set_aside(self, data: bytes, may_move: bool) -> T:
        try:
            return self._parse(data)
        except (*MALFORMED, DictationError) as error:
            if not may_move:
                self._left_alone = DictationError(
                    f"{self.path} cannot be read ({reason(error)}).", "Mend it, or delete it."
                )
                raise self._left_alone from error
            aside, self._stamp = set_aside(self.path), None
            raise DictationError(
                f"{self.path} could not be read ({reason(error)}), and is now {aside.name}.",
                "To get its contents back, quit, mend it and give it its old name.",
            ) from error

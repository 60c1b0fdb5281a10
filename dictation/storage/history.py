"""What was dictated, in SQLite."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dictation.errors import DictationError, reason
from dictation.storage.files import set_aside

VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, at REAL NOT NULL, app TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX entries_by_time ON entries (at);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_DAY_S = 86_400
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@dataclass(frozen=True)
class Entry:
    id: int
    at: float
    """Seconds since 1970."""
    app: str
    text: str


class History:
    """Any thread may call it. There is no file until there is something to keep."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "history.sqlite"
        self._lock = threading.Lock()

    def add(self, text: str, app: str) -> None:
        try:
            self._insert(text, app)
        except _SetAsideError:
            self._insert(text, app)
            raise

    def search(self, wanted: str, limit: int) -> list[Entry]:
        """The newest entries that hold all the words of `wanted`, in any case."""
        if not self._path.exists():
            return []
        words = wanted.casefold().split()
        with self._opened() as database:
            # SQLite's own LIKE knows the case of English letters only.
            database.create_function("fits", 1, lambda t: all(w in t.casefold() for w in words))
            query = "SELECT * FROM entries WHERE fits(text || ' ' || app) ORDER BY id DESC LIMIT ?"
            return [Entry(*row) for row in database.execute(query, (limit,))]

    def delete(self, ids: Iterable[int]) -> None:
        self._erase("id = ?", ids)

    def clear(self) -> None:
        self._erase("?", [True])

    def expire(self, days: float) -> None:
        """0 keeps everything."""
        if days:
            self._erase("at < ?", [time.time() - days * _DAY_S])

    def _insert(self, text: str, app: str) -> None:
        with self._opened() as database:
            database.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?)", (time.time(), app, text))

    def _erase(self, condition: str, values: Iterable[float]) -> None:
        if self._path.exists():
            with self._opened() as database:
                database.executemany(f"DELETE FROM entries WHERE {condition}", zip(values))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._path.exists():
                    self._path.touch(mode=0o600)
                with closing(sqlite3.connect(self._path)) as database, database:
                    self._check_version(database)
                    # Otherwise deleted text stays readable in the file.
                    database.execute("PRAGMA secure_delete = ON")
                    yield database
            except (sqlite3.Error, OSError) as error:
                raise self._explained(error) from error

    def _check_version(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise DictationError(
                f"{self._path} is from a newer release. It is not used or changed.",
                "Update Dictation to keep a history again.",
            )
        if version == 0:
            database.executescript(_SCHEMA)

    def _explained(self, error: Exception) -> DictationError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            with suppress(OSError):
                return _SetAsideError(
                    f"{self._path} is damaged, and is now {set_aside(self._path).name}.",
                    "A new history has begun. SQLite's “.recover” may get the old one back.",
                )
        return DictationError(
            f"The history in {self._path} cannot be used ({reason(error)}).",
            "Check that the disk has room and that you may write to that folder.",
        )


class _SetAsideError(DictationError):
    pass

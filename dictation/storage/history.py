"""What was dictated, in SQLite."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice, starmap
from pathlib import Path

import msgspec

from dictation.errors import DictationError, reason
from dictation.storage.files import DAY_S, as_json, copies_set_aside, delete_files, set_aside
from dictation.storage.kept_sounds import KeptSounds
from dictation.text.edit import Span
from dictation.text.readings import MarkedText, OtherReading
from dictation.transcript import Floats

VERSION = 4

# Each script brings a file from the version that is its index to the next.
_MIGRATIONS = (
    """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, app TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX entries_by_time ON entries (at);
    """,
    "ALTER TABLE entries ADD COLUMN heard TEXT NOT NULL DEFAULT '';",
    "ALTER TABLE entries ADD COLUMN readings TEXT NOT NULL DEFAULT '[]';",
    "ALTER TABLE entries ADD COLUMN dropped TEXT NOT NULL DEFAULT '[]';",
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@dataclass(frozen=True)
class Entry:
    id: int
    at: float
    """Seconds since 1970."""
    app: str
    text: str
    heard: str = ""
    """The words before polishing; empty if they are those of `text`."""
    readings: str = "[]"
    """As JSON, which is read only for the entries that are shown."""
    dropped: str = "[]"
    """As JSON: the places in `heard` of the words that polishing dropped."""

    @property
    def dropped_spans(self) -> list[Span]:
        try:
            stored = msgspec.json.decode(self.dropped, type=list[Span])
        except (msgspec.DecodeError, TypeError):
            stored = []
        return [(start, end) for start, end in stored if 0 <= start < end <= len(self.heard)]

    @property
    def marked(self) -> MarkedText:
        try:
            stored = msgspec.json.decode(self.readings, type=list[OtherReading])
        except (msgspec.DecodeError, TypeError):  # the text is what matters
            stored = []
        inside = [each for each in stored if 0 <= each.start < each.end <= len(self.text)]
        return MarkedText(self.text).adding(inside)

    def corrected(self, marked: MarkedText) -> "Entry":
        return replace(self, text=marked.text, readings=_as_json(marked.readings))

    @property
    def as_spoken(self) -> str:
        return self.heard or self.text

    def contains(self, words: Iterable[str]) -> bool:
        """`words` must be case-folded. SQLite's LIKE is not used: it folds only English letters."""
        everything = f"{self.text} {self.heard} {self.app}".casefold()
        return all(word in everything for word in words)


class History:
    """Any thread may call it. There is no file until there is something to keep."""

    def __init__(self, folder: Path, sound_folder: Path | None = None) -> None:
        self._path = folder / "history.sqlite"
        self._sounds = KeptSounds(sound_folder or folder)
        self._lock = threading.Lock()

    def add(
        self,
        text: str,
        app: str,
        heard: str = "",
        readings: Sequence[OtherReading] = (),
        dropped: Sequence[Span] = (),
    ) -> Entry:
        heard = "" if heard.strip() == text.strip() else heard
        row = (
            time.time(),
            _valid(app),
            _valid(text),
            _valid(heard),
            _as_json(readings),
            _as_json(dropped),
        )
        try:
            return Entry(self._insert(row), *row)
        except _SetAsideError:
            self._insert(row)
            raise

    def search(self, wanted: str, limit: int) -> list[Entry]:
        """The newest entries that hold all the words of `wanted`, as typed or as heard."""
        if not self._path.exists():
            return []
        words = wanted.casefold().split()
        query = "SELECT * FROM entries ORDER BY id DESC"
        with self._opened(at_least=1) as database, closing(database.execute(query)) as rows:
            entries = (entry for entry in starmap(Entry, rows) if entry.contains(words))
            return list(islice(entries, limit))

    def update(self, entry: Entry) -> None:
        """Save the entry's text and readings, unless it has been deleted meanwhile."""
        # SQLite gives the id of a deleted entry to the next one.
        change = "UPDATE entries SET text = ?, readings = ? WHERE id = ? AND at = ?"
        with self._opened(at_least=VERSION) as database:
            database.execute(change, (_valid(entry.text), entry.readings, entry.id, entry.at))

    def keep_sound(self, entry: Entry, audio: Floats, most_bytes: float) -> None:
        """Store the entry's sound, unless it was deleted meanwhile. The oldest sound makes room."""
        query = "SELECT 1 FROM entries WHERE id = ? AND at = ?"
        with self._opened(at_least=1) as database:
            if database.execute(query, (entry.id, entry.at)).fetchall():
                self._sounds.save(self._sounds.path(entry.id, entry.at), audio)
                self._sounds.trim(most_bytes)

    def sound_of(self, entry: Entry) -> Path | None:
        path = self._sounds.path(entry.id, entry.at)
        return path if path.exists() else None

    def trim_sound(self, most_bytes: float) -> None:
        with self._lock:
            self._sounds.trim(most_bytes)

    def delete(self, ids: Iterable[int]) -> None:
        self._erase("id = ?", ids)

    def clear(self) -> None:
        delete_files(copies_set_aside(self._path))
        try:
            self._erase("?", [True])
        except _SetAsideError:  # the damage has only now been found
            self.clear()

    def expire(self, days: float) -> None:
        """Delete entries older than `days` (0 keeps all), and any sound that has no entry."""
        delete_files(copies_set_aside(self._path), older_than_days=days)
        if days or self._sounds.exist:
            self._erase("at < ?", [time.time() - days * DAY_S] if days else [])

    def _insert(self, row: tuple[float, str, str, str, str, str]) -> int:
        with self._opened(at_least=VERSION) as database:
            added = database.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
            return added.lastrowid or 0

    def _erase(self, condition: str, values: Iterable[float]) -> None:
        if self._path.exists() or self._sounds.exist:
            with self._opened(at_least=1) as database:
                database.executemany(f"DELETE FROM entries WHERE {condition}", zip(values))
                if self._sounds.exist:
                    database.commit()  # the text goes even if its sound cannot
                    self._sounds.keep_only(database.execute("SELECT id, at FROM entries"))

    @contextmanager
    def _opened(self, at_least: int) -> Iterator[sqlite3.Connection]:
        """A file is migrated only when it must be, so an old one opens on a full disk too."""
        with self._lock:
            try:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._path.exists():
                    self._path.touch(mode=0o600)
                with closing(sqlite3.connect(self._path)) as database, database:
                    self._migrate(database, at_least)
                    # Otherwise deleted text stays readable in the file.
                    database.execute("PRAGMA secure_delete = ON")
                    yield database
            except (sqlite3.Error, OSError) as error:
                raise self._explained(error) from error

    def _migrate(self, database: sqlite3.Connection, at_least: int) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise DictationError(
                f"{self._path} is from a newer release. It is not used or changed.",
                "Update Dictation to keep a history again.",
            )
        if version < at_least:
            scripts = "".join(_MIGRATIONS[version:])
            database.executescript(f"BEGIN; {scripts} PRAGMA user_version = {VERSION}; COMMIT;")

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


def _valid(text: str) -> str:
    """SQLite refuses half of a surrogate pair, which a name that is not UTF-8 has."""
    return text.encode(errors="replace").decode()


def _as_json(values: Sequence[OtherReading] | Sequence[Span]) -> str:
    return as_json(values).decode().strip()


class _SetAsideError(DictationError):
    pass

"""The user's named lists of hotwords, in a JSON file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from dictation.errors import DictationError
from dictation.hotwords.term import Hotword
from dictation.size_limits import check_json
from dictation.storage.files import StoredFile, as_json, check_version

VERSION = 1
_MOST_BYTES = 64_000_000


@dataclass(frozen=True)
class HotwordList:
    name: str
    hotwords: tuple[Hotword, ...] = ()
    enabled: bool = True


@dataclass(frozen=True)
class SavedHotwords:
    lists: tuple[HotwordList, ...] = (HotwordList("My words"),)
    hits: Mapping[str, int] = field(default_factory=dict)
    """How often each term has been recognised."""


class _StoredTerm(msgspec.Struct, forbid_unknown_fields=True):
    term: str
    strength: float = 1.0
    sounds_like: tuple[str, ...] | str = ()
    replacement: str | None = None


class _StoredList(msgspec.Struct, kw_only=True):
    name: Any
    enabled: bool = True
    terms: list[Any]
    """Checked one by one, so that a message can quote the entry."""


class _Document(msgspec.Struct):
    version: int
    lists: list[_StoredList]
    hits: dict[str, int] = {}


def hotwords_file(folder: Path) -> StoredFile[SavedHotwords]:
    return StoredFile(
        folder / "hotwords.json", parse_hotwords, _dump, most_bytes=_MOST_BYTES, check=check_json
    )


def parse_hotwords(data: bytes) -> SavedHotwords:
    """Raises NewerFormatError, or a ValueError that says which entry is wrong."""
    content = msgspec.convert(json.loads(data), dict[str, Any])
    check_version(content.get("version"), VERSION)
    document = msgspec.convert(content, _Document, strict=False)
    lists = tuple(
        HotwordList(str(each.name), tuple(_hotwords(each)), each.enabled) for each in document.lists
    )
    return SavedHotwords(lists or SavedHotwords().lists, document.hits)


def _hotwords(stored: _StoredList) -> Iterator[Hotword]:
    for number, entry in enumerate(stored.terms, 1):
        try:
            yield Hotword(**msgspec.structs.asdict(msgspec.convert(entry, _StoredTerm)))
        except (msgspec.ValidationError, DictationError) as error:
            term = entry.get("term", entry) if isinstance(entry, dict) else entry
            raise ValueError(
                f"entry {number} of “{stored.name!s:.30}”, “{term!s:.30}”: {error}"
            ) from error


def _dump(saved: SavedHotwords) -> bytes:
    lists = [
        _StoredList(name=each.name, enabled=each.enabled, terms=list(map(_stored, each.hotwords)))
        for each in saved.lists
    ]
    return as_json(_Document(VERSION, lists, dict(saved.hits)), indent=1)


def _stored(hotword: Hotword) -> dict[str, Any]:
    """The fields that are not at their default."""
    defaults = {"term": None, "strength": 1, "sounds_like": (), "replacement": None}
    return {name: value for name, value in vars(hotword).items() if value != defaults[name]}

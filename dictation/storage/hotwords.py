"""The user's named lists of hotwords, in a JSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dictation.hotword import Hotword
from dictation.size_limits import check_json
from dictation.storage.files import StoredFile, check_version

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


def hotwords_file(folder: Path) -> StoredFile[SavedHotwords]:
    return StoredFile(
        folder / "hotwords.json", _parse, _dump, most_bytes=_MOST_BYTES, check=check_json
    )


def _parse(data: bytes) -> SavedHotwords:
    document = json.loads(data)
    check_version(document.get("version"), VERSION)
    lists = tuple(
        HotwordList(
            name=str(entry["name"]),
            hotwords=tuple(Hotword(**term) for term in entry["terms"]),
            enabled=bool(entry["enabled"]),
        )
        for entry in document["lists"]
    )
    hits = {term: int(count) for term, count in document.get("hits", {}).items()}
    return SavedHotwords(lists or SavedHotwords().lists, hits)


def _dump(saved: SavedHotwords) -> bytes:
    lists = [
        {"name": each.name, "enabled": each.enabled, "terms": list(map(_fields, each.hotwords))}
        for each in saved.lists
    ]
    document = {"version": VERSION, "lists": lists, "hits": dict(saved.hits)}
    return json.dumps(document, ensure_ascii=False, indent=1).encode()


def _fields(hotword: Hotword) -> dict[str, Any]:
    """Those that are not at their default."""
    defaults = {"term": None, "strength": 1, "sounds_like": (), "replacement": None}
    return {name: value for name, value in vars(hotword).items() if value != defaults[name]}

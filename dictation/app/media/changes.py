"""A file that records our changes to other programs' sound, until they are undone."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from dictation.desktop.media.volumes import Lowered
from dictation.size_limits import check_json
from dictation.storage.files import StoredFile

_MOST_BYTES = 2**20


@dataclass(frozen=True)
class Changes:
    paused: tuple[str, ...] = ()
    lowered: tuple[Lowered, ...] = ()


def changes_path(folder: Path) -> Path:
    return folder / "media.json"


def changes_file(folder: Path) -> StoredFile[Changes]:
    decoder = msgspec.json.Decoder(Changes)
    path, encode = changes_path(folder), msgspec.json.encode
    return StoredFile(path, decoder.decode, encode, most_bytes=_MOST_BYTES, check=check_json)

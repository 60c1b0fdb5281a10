"""The file of remembered voices."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from dictation.size_limits import check_json
from dictation.speakers.clustering import Voice
from dictation.speakers.encoder import Resemblyzer
from dictation.speakers.naming import Known
from dictation.storage.files import NewerFormatError, StoredFile, as_json, check_version

_VERSION = 1
_MOST_BYTES = 5_000_000

_Share = Annotated[float, msgspec.Meta(ge=-1, le=1)]


class _Print(msgspec.Struct):
    seconds: Annotated[float, msgspec.Meta(gt=0, le=1e6)]
    embedding: list[_Share]
    """The mean over those seconds."""


class _Stored(msgspec.Struct):
    version: object
    encoder: str
    voices: dict[str, _Print]


def voices_file(folder: Path) -> StoredFile[Known]:
    path = folder / "voices.json"
    return StoredFile(path, _parse, _dump, most_bytes=_MOST_BYTES, check=check_json)


def _parse(data: bytes) -> Known:
    document = json.loads(data)
    check_version(document.get("version"), _VERSION)
    stored = msgspec.convert(document, _Stored)
    if stored.encoder != Resemblyzer.name:
        raise NewerFormatError
    if any(len(each.embedding) != Resemblyzer.width for each in stored.voices.values()):
        raise ValueError("a voice print has the wrong length")
    return {
        name: Voice(np.array(each.embedding, np.float32) * each.seconds, each.seconds)
        for name, each in stored.voices.items()
    }


def _dump(known: Known) -> bytes:
    voices = {
        name: _Print(voice.seconds, [round(x / voice.seconds, 5) for x in voice.total.tolist()])
        for name, voice in known.items()
    }
    return as_json(_Stored(_VERSION, Resemblyzer.name, voices))

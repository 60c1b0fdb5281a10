"""The file of a transcribed recording: what was heard, and the text as it has been corrected."""

import json
import os
from itertools import accumulate
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, unquote_to_bytes

import msgspec

from dictation.size_limits import check_json
from dictation.storage.files import StoredFile, as_json, check_version
from dictation.text.recording import Line, Recording, paragraphs_from
from dictation.transcript import Word

_VERSION = 1
_MOST_BYTES = 30_000_000

_Seconds = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]


class _Paragraph(msgspec.Struct):
    speaker: str
    text: str
    heard_words: Annotated[int, msgspec.Meta(ge=0)]


class _Stored(msgspec.Struct):
    version: object
    file: str
    """Percent-encoded, because a file's name need not be valid text."""
    track: int | None
    language: str
    paragraphs: Annotated[list[_Paragraph], msgspec.Meta(min_length=1)]
    heard: list[tuple[str, _Seconds, _Seconds, float, bool]]
    """Each word's text, start, end and confidence, and whether its times are estimates."""


def recording_file(path: Path) -> StoredFile[Recording]:
    return StoredFile(path, _parse, _dump, most_bytes=_MOST_BYTES, check=check_json)


def _parse(data: bytes) -> Recording:
    document = json.loads(data)
    check_version(document.get("version"), _VERSION)
    stored = msgspec.convert(document, _Stored)
    heard = tuple(
        Word(text=text, start=start, end=end, confidence=confidence, estimated=estimated)
        for text, start, end, confidence, estimated in stored.heard
    )
    bounds = [0, *accumulate(each.heard_words for each in stored.paragraphs)]
    if bounds[-1] != len(heard):
        raise ValueError("its paragraphs do not add up to its words")
    lines = [Line(each.text, each.speaker) for each in stored.paragraphs]
    return Recording(
        file=Path(os.fsdecode(unquote_to_bytes(stored.file))),
        track=stored.track,
        language=stored.language,
        heard=heard,
        paragraphs=paragraphs_from(lines, bounds, heard),
    )


def _dump(recording: Recording) -> bytes:
    stored = _Stored(
        version=_VERSION,
        file=quote(os.fsencode(recording.file)),
        track=recording.track,
        language=recording.language,
        paragraphs=[
            _Paragraph(each.line.speaker, each.line.text, len(each.own))
            for each in recording.paragraphs
        ],
        heard=[
            (word.text, float(word.start), float(word.end), float(word.confidence), word.estimated)
            for word in recording.heard
        ],
    )
    return as_json(stored)

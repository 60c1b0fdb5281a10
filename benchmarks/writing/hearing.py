"""What the model hears of a document. The sound and the words are both kept in .cache/writing."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.contestants import CACHE, options_for
from benchmarks.voices import speak
from benchmarks.writing.documents import Document
from dictation.app.recognition import _COMMAND_STRENGTH
from dictation.hotwords.term import DEFAULT_BOOST, Hotword
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import finals_of
from dictation.storage.commands import read_commands
from dictation.text.polishing.sums import with_sums_as_spoken
from dictation.transcript import Floats, Segment

_FOLDER = CACHE / "writing"
_options = cache(options_for)


def heard(document: Document, model: str, *, again: bool) -> list[list[Segment]]:
    """The finals of each utterance. Ask `again` after a change to recognition."""
    path = _path(".json", model, document.voice, document.terms, document.said)
    if again or not path.exists():
        phrases = [Hotword(p, _COMMAND_STRENGTH) for p in read_commands()["en"].to_listen_for()]
        terms = [Hotword(term) for term in document.terms]
        options = _options(model).with_hotwords(terms, DEFAULT_BOOST, phrases)
        sounds = (_sound(said, document.voice) for said in document.said)
        finals = (finals_of([sound], options, "silero", Recognizer()) for sound in sounds)
        segments = [[with_sums_as_spoken(f.segment, f.score) for f in each] for each in finals]
        path.write_bytes(msgspec.json.encode(segments))
    return msgspec.json.decode(path.read_bytes(), type=list[list[Segment]])


def _sound(said: str, voice: str) -> Floats:
    if not (path := _path(".npy", said, voice)).exists():
        np.save(path, speak(said, voice))
    return np.load(path)


def _path(suffix: str, *key: object) -> Path:
    _FOLDER.mkdir(parents=True, exist_ok=True)
    return _FOLDER / (hashlib.sha256(repr(key).encode()).hexdigest()[:16] + suffix)

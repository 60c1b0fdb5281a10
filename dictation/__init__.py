"""Offline speech to text with hotwords. These names are the API; every module is internal."""

from dictation.api import Transcriber
from dictation.errors import DictationError
from dictation.hotword import Hotword
from dictation.pipeline.events import Event
from dictation.transcript import Segment, Transcript, Word

__all__ = ["DictationError", "Event", "Hotword", "Segment", "Transcriber", "Transcript", "Word"]

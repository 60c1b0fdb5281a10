"""What a live session asks of its owner."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from dictation.audio.segmenter import Segmenter
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Final
from dictation.transcript import Floats

Target = TypeVar("Target")


class Spool:
    """Keeps speech until it has become text. An utterance is known by its start.

    This one keeps nothing.
    """

    def save(self, start: int, audio: Floats) -> bool:
        """The utterance so far. False if it is not on disk."""
        return False

    def load(self, start: int) -> Floats:
        """What was saved."""
        raise LookupError(start)

    def done(self, start: int) -> None:
        """Its text has been handed over."""

    def keep(self, start: int, audio: Floats) -> bool:
        """For another try. `audio` may be empty if it was saved. False if it is lost."""
        return False


class Receiver(ABC, Generic[Target]):
    """Its methods are called on the session's threads. A target says where an utterance goes."""

    @abstractmethod
    def segmenter(self) -> Segmenter:
        """Asked once, before the input is opened."""

    @abstractmethod
    def input_opened(self, *, again: bool) -> None:
        """Sound flows: for the first time, or `again` after an outage."""

    def prepare(self) -> None:
        """Do what is slow before the first utterance. Speech is gathered meanwhile."""

    def heard(self, start: int, block: Floats) -> None:
        """Each block of sound, with its place on the clock of the utterances."""

    def level(self, rms: float) -> None:
        """Of each block of sound."""

    @abstractmethod
    def speech_began(self, *, was_cut: bool) -> tuple[Target, Spool]:
        """An utterance has begun, or is the rest of one that `was_cut` for its length."""

    @abstractmethod
    def options_for(self, target: Target) -> Options:
        """Asked once for each utterance. This may wait."""

    @abstractmethod
    def partial(self, target: Target, event: Event) -> None: ...

    @abstractmethod
    def final(self, target: Target, utterance: Utterance, final: Final | None) -> None:
        """None if it had no words."""

    def finished(self, target: Target) -> None:
        """The last call for an utterance, also if the model failed on it."""

    @abstractmethod
    def notice(self, notice: Notice) -> None: ...

    @abstractmethod
    def ended(self, error: Exception | None) -> None:
        """The last call."""

"""What a live session asks of its owner."""

from typing import Protocol

from dictation.audio.segmenter import Segmenter
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice
from dictation.pipeline.recognizer import Recognizer
from dictation.transcript import Floats, Segment


class Spool(Protocol):
    """Keeps speech until it has become text. An utterance is known by its start."""

    def save(self, start: int, audio: Floats) -> bool:
        """The utterance so far. False if it is not on disk."""

    def load(self, start: int) -> Floats:
        """What was saved."""

    def done(self, start: int) -> None:
        """Its text has been handed over."""

    def keep(self, start: int, audio: Floats) -> bool:
        """For another try. `audio` may be empty if it was saved. False if it is lost."""


class NoSpool:
    def save(self, start: int, audio: Floats) -> bool:
        return False

    def load(self, start: int) -> Floats:
        raise LookupError(start)

    def done(self, start: int) -> None:
        pass

    def keep(self, start: int, audio: Floats) -> bool:
        return False


class Recipient(Protocol):
    """Takes the text of one utterance. Its methods are called on the recogniser's thread."""

    @property
    def spool(self) -> Spool: ...

    def recognizer(self) -> Recognizer:
        """The one to read the utterance with. This may wait."""

    def partial(self, event: Event) -> None: ...

    def read_ahead(self, utterance: Utterance) -> None:
        """After each partial: a chance to run the model now, and not when the final is due."""

    def final(self, utterance: Utterance, segment: Segment) -> None: ...

    def finished(self) -> None:
        """The last call, also if there was no final."""


class Receiver(Protocol):
    """The owner of a session. Its methods are called on the session's threads."""

    def segmenter(self) -> Segmenter:
        """Asked once, before the input is opened."""

    def input_opened(self, *, again: bool) -> None:
        """Sound flows: for the first time, or `again` after an outage."""

    def prepare(self) -> None:
        """Do what is slow before the first utterance. Speech is gathered meanwhile."""

    def speech_began(self, *, was_cut: bool) -> Recipient:
        """An utterance has begun, or is the rest of one that `was_cut` for its length.

        It stays with this recipient to its end.
        """

    def level(self, rms: float) -> None: ...

    def notice(self, notice: Notice) -> None: ...

    def ended(self, error: Exception | None) -> None:
        """The last call."""

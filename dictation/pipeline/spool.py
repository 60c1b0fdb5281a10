"""Where a session may put speech until it has become text. An utterance is known by its start."""

from typing import Protocol

from dictation.transcript import Floats


class Spool(Protocol):
    def save(self, start: int, audio: Floats) -> bool:
        """The utterance so far. False if it is not on disk."""

    def load(self, start: int) -> Floats:
        """What was saved."""

    def done(self, start: int) -> None:
        """Its text has been reported."""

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

"""The start of the road: one live utterance, from its first sound to its final."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from dictation.app.outputs.road import Road
from dictation.app.outputs.target import Target
from dictation.app.outputs.writer import Final
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event
from dictation.pipeline.joins import Joins
from dictation.pipeline.receiver import Spool
from dictation.pipeline.recognizer import Recognizer
from dictation.transcript import Segment


@dataclass(frozen=True, eq=False)
class Speech:
    """The `Recipient` that a session carries with the utterance."""

    target: Target
    road: Road
    spool: Spool
    recognizer_for: Callable[[Target], Recognizer]
    joins_for: Callable[[Target], Joins | None] = lambda _: None
    on_finished: Callable[[], None] = lambda: None

    def recognizer(self) -> Recognizer:
        return self.recognizer_for(self.target)

    def partial(self, event: Event) -> None:
        self.road.show(self.target, event)

    def read_ahead(self, utterance: Utterance) -> None:
        if joins := self.joins_for(self.target):
            with suppress(Exception):  # it is tried again with the final
                joins.read_ahead(utterance)

    def final(self, utterance: Utterance, segment: Segment) -> None:
        join = None
        if joins := self.joins_for(self.target):
            with suppress(Exception):  # the mark before it then stays as it was first read
                join = joins.read(utterance, segment)
        self.road.send(Final(self.target, segment, join, utterance.audio))

    def finished(self) -> None:
        self.on_finished()

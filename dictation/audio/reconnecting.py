"""Keeps an input going through unplugging, a dead sound server and the machine's sleep."""

import threading
from contextlib import closing
from typing import Protocol

from dictation.audio.sources import Blocks, Outage, Source
from dictation.errors import DictationError

_RETRY_S = 0.4


class Sleeps(Protocol):
    @property
    def count(self) -> int:
        """It grows whenever the machine has slept, or is about to."""

    @property
    def is_due(self) -> bool:
        """Whether a sleep has been announced and is not over."""


class Reconnecting:
    """An input that fails before its first sound is not waited for: the choice may be wrong."""

    can_wait = False

    def __init__(self, source: Source, sleeps: Sleeps) -> None:
        self.may_be_silent = source.may_be_silent
        self._source = source
        self._sleeps = sleeps
        self._has_worked = False
        self._is_working = False

    def blocks(self, stop: threading.Event) -> Blocks:
        while True:
            try:
                yield from self._until_sleep(stop)
            except DictationError as error:
                if not self._has_worked:
                    raise
                outage = Outage(f"{error} Listening goes on once it is back.")
            else:
                outage = Outage("Listening is interrupted by the computer's sleep.")
            if self._is_working and not stop.is_set():
                self._is_working = False
                yield outage
            while not stop.wait(_RETRY_S) and self._sleeps.is_due:
                pass
            if stop.is_set():
                return

    def _until_sleep(self, stop: threading.Event) -> Blocks:
        sleeps = self._sleeps.count
        with closing(self._source.blocks(stop)) as blocks:
            for block in blocks:
                self._has_worked = self._is_working = True
                yield block
                if self._sleeps.count != sleeps:
                    return

"""Notices an input that sends nothing but zeros."""

from collections.abc import Iterator

import numpy as np

from dictation.audio.sources import Source
from dictation.pipeline.notices import Notice, Trouble, begun, over
from dictation.transcript import SAMPLE_RATE, Floats

_PATIENCE = round(1.5 * SAMPLE_RATE)
_WARNING = "The input is completely silent. Check that it is not muted or blocked."


class SilenceWatch:
    def __init__(self, source: Source) -> None:
        self._is_watching = not source.may_be_silent
        self._is_device = not source.can_wait
        self._had_signal = False
        self._silent_since = 0
        self._told: Trouble | None = None

    def hear(self, block: Floats, start: int) -> Iterator[Notice]:
        if not self._is_watching:
            return
        end = start + len(block)
        if len(sounding := np.flatnonzero(block)):
            # Recordings are often edited to have perfect silence.
            self._is_watching, self._had_signal = self._is_device, True
            if self._is_device:
                yield from self.interrupt(start + int(sounding[0]))
            self._silent_since = start + int(sounding[-1])
        elif self._told is None and end - self._silent_since >= _PATIENCE:
            self._told = Trouble.FELL_SILENT if self._had_signal else Trouble.NO_SIGNAL
            yield begun(self._told, _WARNING, end)

    def interrupt(self, at: int) -> Iterator[Notice]:
        """Count afresh from there."""
        if self._told:
            yield over(self._told, "The input was silent for {}.", self._silent_since, at)
        self._told, self._silent_since = None, at

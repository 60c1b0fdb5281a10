"""Keeps what is dictated out of the microphone's captions, which a whole room may be reading."""

import threading
import time
from contextlib import closing

import numpy as np

from dictation.audio.sources import Blocks, Outage, Source

# Sound arrives a little late, and a last word may outlast the key.
_LINGERS_S = 0.3
_ALMOST_SILENT = 1e-6  # perfect silence would be reported as a muted microphone


class MutedWhile:
    def __init__(self, microphone: Source, dictating: threading.Event) -> None:
        self.can_wait, self.may_be_silent = microphone.can_wait, microphone.may_be_silent
        self._microphone = microphone
        self._dictating = dictating

    def blocks(self, stop: threading.Event) -> Blocks:
        muted_until = 0.0
        with closing(self._microphone.blocks(stop)) as blocks:
            for block in blocks:
                if self._dictating.is_set():
                    muted_until = time.monotonic() + _LINGERS_S
                is_heard = isinstance(block, Outage) or time.monotonic() >= muted_until
                yield block if is_heard else np.full_like(block, _ALMOST_SILENT)

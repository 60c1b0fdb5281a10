"""What the speakers play. Each system offers it in another way."""

import sys
import threading
import time
from contextlib import closing

from dictation.audio.devices import find_monitor
from dictation.audio.loopback import Loopback
from dictation.audio.microphone import Microphone
from dictation.audio.sources import Blocks, Outage, Source

SYSTEM_AUDIO = "@system"

_ASKS_AFTER_S = 2.0


def system_audio() -> Source:
    if sys.platform == "win32":
        return Loopback()
    find_monitor()  # so that its absence is told at once
    return Monitor()


class Monitor:
    """The input that carries the default speakers' sound, whichever those are by now."""

    can_wait = False
    may_be_silent = True

    def blocks(self, stop: threading.Event) -> Blocks:
        while not stop.is_set():
            device, asks_at = find_monitor(), time.monotonic() + _ASKS_AFTER_S
            with closing(Microphone(device).blocks(stop)) as blocks:
                for block in blocks:
                    yield block
                    is_silent = isinstance(block, Outage) or not block.any()
                    if not is_silent or time.monotonic() > asks_at:
                        asks_at = time.monotonic() + _ASKS_AFTER_S
                        if is_silent and find_monitor().id != device.id:
                            break

"""How far getting a model ready has come."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from dictation.errors import CancelledError


@dataclass(frozen=True)
class Progress:
    stage: Literal["downloading", "preparing", "loading"]
    done: int = 0
    total: int = 0
    """Bytes; 0 for a stage whose length is unknown."""


@dataclass(frozen=True)
class Watcher:
    """Hears of progress, and can call the work off."""

    on_progress: Callable[[Progress], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def report(self, progress: Progress) -> None:
        if self.cancel.is_set():
            raise CancelledError
        if self.on_progress:
            self.on_progress(progress)

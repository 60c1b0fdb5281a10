"""How far getting a model ready has come."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from dictation.errors import CancelledError, DictationError


@dataclass(frozen=True)
class Progress:
    stage: Literal["downloading", "preparing", "loading"]
    done: int = 0
    total: int = 0
    """Bytes; 0 for a stage whose length is unknown."""

    @property
    def amount(self) -> str:
        return f"{self.done / 1e6:,.0f} of {self.total / 1e6:,.0f} MB"


@dataclass(frozen=True)
class Watcher:
    """Hears of progress, and can call the work off."""

    on_progress: Callable[[Progress], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    on_notice: Callable[[DictationError], None] | None = None
    """Hears of trouble that was worked around, for as long as the model is in use."""

    def notify(self, notice: DictationError) -> None:
        if self.on_notice:
            self.on_notice(notice)

    def report(self, progress: Progress) -> None:
        if self.cancel.is_set():
            raise CancelledError
        if self.on_progress:
            self.on_progress(progress)

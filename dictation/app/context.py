"""What the controller shares with its parts."""

from collections.abc import Callable
from dataclasses import dataclass

from dictation.app.state import Report
from dictation.desktop.sleep import SleepWatch
from dictation.storage.pending import PendingSpeech
from dictation.storage.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Context:
    settings: Callable[[], Settings]
    post: Callable[[Callable[[], None]], None]
    """Has work done on the controller's thread, after which the state is published."""
    report: Callable[[Report], None]
    keep: Callable[[str, str], None]
    """Writes a text and its app's name to the history, unless that is private."""
    pending: PendingSpeech
    on_pending: Callable[[], None]
    """Says that more speech may be waiting there."""
    sleeps: SleepWatch

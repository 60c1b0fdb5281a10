"""What dictating, captioning and recovery all use."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from dictation.app.loader import Loader
from dictation.app.outputs.outputs import Outputs
from dictation.app.preferences import Preferences
from dictation.app.state import Report
from dictation.app.voices import Voices
from dictation.app.work_thread import WorkThread
from dictation.desktop.sleep import SleepWatch
from dictation.storage.pending import PendingSpeech


@dataclass(frozen=True, kw_only=True)
class Services:
    preferences: Preferences
    loader: Loader
    outputs: Outputs
    pending: PendingSpeech
    voices: Voices
    sleeps: SleepWatch
    report: Callable[[Report], None]
    control: WorkThread
    """The controller's thread. After each piece of work on it, the state is published."""
    dictating: threading.Event = field(default_factory=threading.Event)
    """Set while the microphone is listened to for dictation."""

"""What the controller tells a front end."""

from dataclasses import dataclass
from enum import Enum, auto

from dictation.audio.devices import Device
from dictation.errors import DictationError
from dictation.models.progress import Progress
from dictation.pipeline.comparison import Comparison
from dictation.pipeline.events import Event
from dictation.storage.settings import Settings


class Phase(Enum):
    NO_MODEL = auto()
    LOADING = auto()
    READY = auto()
    OPENING = auto()
    LISTENING = auto()
    FINISHING = auto()


@dataclass(frozen=True)
class State:
    phase: Phase
    settings: Settings
    model: str
    """The one in use, or on its way."""
    wants_to_listen: bool = False
    """True from the key press, also while the model or the microphone is not ready yet."""
    progress: Progress | None = None
    languages: tuple[str, ...] = ()
    microphones: tuple[Device, ...] = ()
    installed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Level:
    rms: float


Report = State | Event | Level | Comparison | DictationError

"""What the controller tells a front end."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from dictation.app.captions.sharing import Shared
from dictation.audio.devices import Device
from dictation.errors import DictationError
from dictation.hotwords.retyped import Correction
from dictation.models.progress import Progress
from dictation.pipeline.events import Event, with_words
from dictation.pipeline.notices import Trouble
from dictation.storage.settings import Settings
from dictation.text.caption_lines import CaptionLines
from dictation.text.edit import Span
from dictation.transcript import Segment, Word


class Phase(Enum):
    NO_MODEL = auto()
    LOADING = auto()
    READY = auto()
    OPENING = auto()
    LISTENING = auto()
    FINISHING = auto()

    @property
    def in_session(self) -> bool:
        return self in (Phase.OPENING, Phase.LISTENING, Phase.FINISHING)


class Destination(Enum):
    TRANSCRIPT = auto()
    FOCUSED_APP = auto()
    COMPARISON = auto()
    """Sentences are reported as a `Comparison`, and not as text."""


@dataclass(frozen=True)
class State:
    phase: Phase
    settings: Settings
    model: str
    """The one on its way, or else the one in use."""
    model_in_use: str = ""
    wants_to_listen: bool = False
    """True from the key press, also while the model or the microphone is not ready yet."""
    destination: Destination = Destination.TRANSCRIPT
    progress: Progress | None = None
    languages: tuple[str, ...] = ()
    microphones: tuple[Device, ...] = ()
    installed: frozenset[str] = frozenset()
    imported: tuple[str, ...] = ()
    """Their folders."""
    accelerator: str = ""
    """The one really in use."""
    hotkey: str = ""
    """As the desktop describes it; empty if there is none."""
    needs_consent: bool = False
    """Whether the desktop has yet to allow us to type."""
    trouble: Trouble | None = None
    """With the input, while listening."""
    pending_s: float = 0.0
    """Speech that is waiting for another try."""
    recovering: bool = False
    captioning: bool = False
    shared: Shared | None = None
    """How the captions are shared with the room, if they are."""
    in_meeting: bool = False
    """Whether the captions are those of a meeting."""
    meeting_percent: int | None = None
    """How far a meeting that has ended is from opening in the editor."""
    asleep: bool = False
    held: str = ""
    """Text that could not be typed."""
    held_is_recorded: bool = True
    """Whether the history has all of it."""
    inserting: bool = False
    last_app: str = ""
    """The name by which a profile would know the app last dictated into."""

    @property
    def status(self) -> str:
        """What `dictation status` prints."""
        if self.captioning and not self.phase.in_session:
            return "captioning"
        if self.phase is Phase.LISTENING and self.trouble is Trouble.NO_INPUT:
            return "opening"
        if self.phase is Phase.LISTENING and self.asleep:
            return "asleep"
        if self.phase is Phase.READY and self.inserting:
            return "finishing"
        return "idle" if self.phase is Phase.READY else self.phase.name.lower().replace("_", "-")


@dataclass(frozen=True)
class Level:
    rms: float


@dataclass(frozen=True)
class OverlayWords:
    """The live words of speech that is on its way to another app."""

    text: str
    dropped: tuple[Span, ...] = ()
    """If there are any, the words are a final as heard, and polishing dropped these of them."""


class OverlayChoices(OverlayWords):
    """The numbered choices of "correct that". They stay until an empty text ends them."""


@dataclass(frozen=True)
class TranscriptEdit:
    """A change at the end of the window's transcript."""

    erase: str
    write: str
    words: tuple[Word, ...]
    """Those that were heard, to tell the hotwords by. None for the mark of a gap."""
    selection: Span | None = None
    """Afterwards, from the end of the text. None if the caret was at the end, and still is."""
    copied: str = ""


@dataclass(frozen=True)
class Comparison:
    """Shows what the hotwords change."""

    without_hotwords: Segment | None
    with_hotwords: Segment | None


@dataclass(frozen=True)
class NewHotword:
    term: str


@dataclass(frozen=True)
class CloseCall:
    """A term that nearly won where `heard` was typed into another app."""

    heard: str
    term: str


@dataclass(frozen=True)
class Caption:
    source: str
    """Empty if there is only one."""
    event: Event

    def without_guesses(self) -> "Caption":
        return replace(self, event=with_words(self.event, self.event.words[: self.event.settled]))

    def show_in(self, lines: CaptionLines) -> None:
        event = self.event
        words = [word.text for word in event.words]
        span, speakers = (event.start, event.end), [word.speaker for word in event.words]
        lines.show(self.source, words, event.settled, span, event.type == "final", speakers)


@dataclass(frozen=True)
class MeetingSaved:
    name: str
    """Among the recordings."""


class Health(Enum):
    STARTING = auto()
    LIVE = auto()
    QUIET = auto()
    SOUND = auto()
    """Music or noise, without speech."""
    LAGGING = auto()
    DEAD = auto()


@dataclass(frozen=True)
class CaptionHealth:
    kind: Health
    text: str


class Request(Enum):
    """What only the front end can do."""

    SHOW = auto()
    QUIT = auto()
    COMMANDS = auto()
    """Show the sheet of spoken commands, or hide it again."""
    ACCEPT = auto()
    """Take what the overlay offers."""


class HeldError(DictationError):
    """Why text could not be typed."""


Report = (
    State
    | Event
    | TranscriptEdit
    | OverlayWords
    | Level
    | Comparison
    | Request
    | NewHotword
    | CloseCall
    | Correction
    | Caption
    | CaptionHealth
    | MeetingSaved
    | DictationError
)


class Outbox:
    """Keeps reports until there is a front end, so that the model can load while that starts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._early: list[Report] = []
        self._deliver: Callable[[Report], None] = self._early.append

    def put(self, report: Report) -> None:
        with self._lock:
            self._deliver(report)

    def connect(self, deliver: Callable[[Report], None]) -> None:
        with self._lock:
            self._deliver = deliver
            while self._early:
                deliver(self._early.pop(0))

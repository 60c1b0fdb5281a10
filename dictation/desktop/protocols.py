"""What the app asks of a desktop."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol, runtime_checkable

from dictation.chord import Chord
from dictation.errors import DictationError


class KeyAction(Enum):
    DOWN = auto()
    IN_SHORTCUT = auto()
    """A lone modifier that is down has turned out to be part of a shortcut."""
    UP = auto()


@dataclass(frozen=True)
class KeyEvent:
    name: str
    """Of the binding."""
    action: KeyAction
    held_s: float = field(default=math.inf, compare=False)
    """By the desktop's clock, since we may hear of a key late. Infinite if it is not known."""


OnKey = Callable[[KeyEvent], None]


@dataclass(frozen=True)
class Focus:
    window: Hashable
    app: str
    process_id: int = field(default=0, compare=False)
    """0 if it is not known."""


class NotAllowedError(DictationError):
    """The user has refused the desktop's question whether we may type."""


class FieldKind(Enum):
    TEXT = auto()
    TERMINAL = auto()
    UNKNOWN = auto()


class Typist(Protocol):
    """One thread types. Failures raise `DictationError`."""

    @property
    def pastes(self) -> bool:
        """Whether its text goes through the clipboard."""

    def write(self, text: str) -> None:
        """`text` has no control characters but line feeds."""

    def press(self, chord: Chord, times: int = 1) -> None:
        """It reaches whatever has the focus, also a menu or a dialog."""


class Keyboard(Typist, Protocol):
    """`focus` may be called from any thread."""

    title: str
    knows_focus: bool

    def focus(self) -> Focus | None:
        """None if no window has it, or the desktop does not tell."""

    def modifiers_held(self) -> bool:
        """Whether a key is down that would turn text into shortcuts."""

    def prepare(self) -> None:
        """Text is coming: do now whatever is slow."""

    def close(self) -> None: ...


class Hotkeys(Protocol):
    title: str
    asks_the_user: bool

    @property
    def held(self) -> bool:
        """Whether a bound key is down."""

    @property
    def other_inputs(self) -> int | None:
        """A count of the user's other keys and clicks. None while they cannot all be seen."""

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        """Replace the bindings, and say what triggers each: the desktop may choose otherwise."""

    def release_all(self) -> None:
        """Take the bound keys to be up. A release is missed while the machine sleeps."""

    def close(self) -> None: ...


class InputWatch(Protocol):
    def saw_nothing(self) -> bool:
        """Whether it is sure that the user has touched no key or mouse since it was made."""

    def close(self) -> None: ...


@runtime_checkable
class GrabbingHotkeys(Protocol):
    """`Hotkeys` that take the focus from the app for as long as one is down."""

    def took_focus(self, lost_at: float) -> bool:
        """Whether a focus lost at that `monotonic` time is still ours, or on its way back."""


@runtime_checkable
class ChangingHotkeys(Protocol):
    """`Hotkeys` that the desktop may change or lose by itself."""

    def watch(self, on_change: Callable[[], None]) -> None:
        """`bind` must be called again after each `on_change`, with the same keys."""


@runtime_checkable
class PastingKeyboard(Protocol):
    """A `Keyboard` that serves the user's clipboard after it has put that back."""

    def hand_over_clipboard(self) -> None:
        """To another process. Qt would wait for our thread's answer, and not let it run."""


@runtime_checkable
class AskingKeyboard(Protocol):
    """A `Keyboard` that the user must allow in a dialog. Else its first text opens that."""

    @property
    def needs_consent(self) -> bool: ...

    def ask_consent(self) -> None:
        """This waits for the user, and raises `NotAllowedError` if they refuse."""

    def wait_for_modifiers(self, *, is_private: bool) -> None:
        """Longer than `modifiers_held` asks, if text is to be typed and not pasted."""

    def typist(self, kind: FieldKind, text: str, *, is_private: bool) -> Typist:
        """For writing `text` there. Private text is kept off the clipboard, or this raises."""


def no_such_key(chord: Chord) -> DictationError:
    return DictationError(f"This keyboard has no {chord.key} key.", "Use another shortcut.")

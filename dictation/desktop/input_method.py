"""What the app asks of a desktop's input method, which talks to text fields instead of typing."""

import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from dictation.caret import Caret
from dictation.chord import Chord
from dictation.desktop.protocols import Hotkeys, Keyboard


@dataclass(frozen=True)
class Field:
    """A text field that has the focus and is connected to the input method."""

    visit: int
    """It changes when the focus may have moved."""
    is_terminal: bool
    caret: Caret | None


class InputMethod(Protocol):
    """It stands in for the user's own from any use until a moment later, or while it is held.

    Any thread may call it. Only `write` and `press` raise `DictationError`.
    """

    title: str

    @property
    def modifiers_held(self) -> bool | None:
        """None if it has seen no key in this field."""

    @property
    def user_inputs(self) -> int:
        """A count of the keys and clicks that it has seen."""

    def is_running(self) -> bool:
        """Whether its service answers at present. This changes nothing."""

    def hold(self, holder: object) -> None:
        """Once it is in use, keep it until `release`. This does not wait."""

    def release(self, holder: object) -> None: ...

    def prepare(self) -> None:
        """If it is held, begin to use it."""

    def field(self) -> Field | None:
        """None if text would reach no field."""

    def show(self, words: str, field: Field) -> None:
        """Put live words at the caret, in place of the last ones. They are no part of the text."""

    def without_live_words(self) -> AbstractContextManager[None]: ...

    def write(self, text: str, field: Field) -> None: ...

    def press(self, key: Chord, times: int, field: Field, keyboard: Keyboard | None) -> None:
        """On `keyboard` if one is given, since not every toolkit takes an input method's keys."""

    def close(self) -> None: ...


def open_input_method(hotkeys: Hotkeys | None = None) -> InputMethod | None:
    """None on a system that has none for us. It is there also if IBus starts only later."""
    if sys.platform != "linux":
        return None
    from dictation.desktop.ibus.input_method import IBusInputMethod
    from dictation.desktop.portal.shortcuts import PortalHotkeys

    method = IBusInputMethod(hotkeys)
    if isinstance(hotkeys, PortalHotkeys):
        hotkeys.rely_on(method.sees_modifiers_down)
    return method

"""What the app asks of a desktop's input method, which talks to text fields instead of typing."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from dictation.caret import Caret
from dictation.desktop.protocols import Hotkeys, Keyboard, Typist


@dataclass(frozen=True)
class InputContext:
    """A text field that has the focus and is connected to the input method."""

    visit: int
    """It changes when the focus may have moved."""
    is_terminal: bool
    caret: Caret | None


class InputMethod(Protocol):
    """It stands in for the user's own from any use until a moment later, or while reserved.

    Any thread may call it. Only its typist raises `DictationError`.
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

    def reserve(self, user: object) -> None:
        """Once it is in use, keep it until `release`. This does not wait."""

    def release(self, user: object) -> None: ...

    def prepare(self) -> None:
        """If it is reserved, begin to use it."""

    def context(self) -> InputContext | None:
        """None if text would reach no field, or the user's own input method must stay."""

    def show(self, words: str, context: InputContext, may_begin: Callable[[], bool]) -> None:
        """Put live words at the caret, in place of the last ones. They are no part of the text.

        `may_begin` is asked first if there are none yet.
        """

    def without_live_words(self) -> AbstractContextManager[None]: ...

    def typist(self, context: InputContext, keyboard: Keyboard | None) -> Typist:
        """Keys go to `keyboard` where they must, or where that needs no permission."""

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

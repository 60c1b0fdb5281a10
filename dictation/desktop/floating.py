"""A picture above all windows that never takes the focus, on a Wayland desktop.

An ordinary Wayland window is given the focus, and can neither stay on top nor say where it goes.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from dictation.errors import DictationError


class Box(NamedTuple):
    """In the desktop's points."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    pixels: bytes
    """Premultiplied ARGB."""
    scale: int
    """Pixels for each point, each way."""
    place: Box
    screen: Box
    screen_name: str
    """If empty, the desktop may choose another screen, and centres the picture on it."""
    takes_clicks: bool


class Action(Enum):
    MOVE = auto()
    LEAVE = auto()
    PRESS = auto()
    RELEASE = auto()
    RIGHT_CLICK = auto()
    SCROLL_UP = auto()
    SCROLL_DOWN = auto()


OnPointer = Callable[[Action, float, float], None]
"""With the pointer's place on the desktop. It is called on another thread."""


class Floating(Protocol):
    def scale_for(self, desktop_width: int, screen_scale: int) -> int:
        """The one that a picture should have."""

    def show(self, picture: Picture) -> None: ...

    def hide(self) -> None: ...

    def close(self) -> None: ...


def open_floating(name: str, on_pointer: OnPointer = lambda *_: None) -> Floating | None:
    from dictation.desktop.wayland.layer import Layer

    with suppress(DictationError):
        return Layer(name, on_pointer)
    if not os.environ.get("DISPLAY"):
        return None
    from dictation.desktop.wayland.xwayland import UnmanagedWindow

    return UnmanagedWindow(name, on_pointer)

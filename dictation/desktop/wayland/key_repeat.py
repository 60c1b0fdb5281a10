"""How the compositor repeats a key that is held."""

import os
from contextlib import closing
from typing import NamedTuple

from dictation.desktop.wayland.wire import Arguments, Wayland

_GET_KEYBOARD = 1
_CAPABILITIES = _KEYMAP = 0
_REPEAT_INFO = 5
_HAS_KEYBOARD = 2


class KeyRepeat(NamedTuple):
    delay_s: float
    interval_s: float


def key_repeat() -> KeyRepeat | None:
    """None if keys do not repeat."""
    capabilities: list[int] = []
    found: list[KeyRepeat] = []

    def on_seat(opcode: int, arguments: Arguments) -> None:
        if opcode == _CAPABILITIES:
            capabilities.append(arguments.number())

    def on_keyboard(opcode: int, arguments: Arguments) -> None:
        if opcode == _KEYMAP:
            os.close(arguments.file())
        elif opcode == _REPEAT_INFO and (per_second := arguments.number()):
            found.append(KeyRepeat(arguments.number() / 1000, 1 / per_second))

    with closing(Wayland()) as wayland:
        seat = wayland.bind("wl_seat", on_seat, version=4)
        wayland.sync()
        if capabilities[-1] & _HAS_KEYBOARD:
            wayland.send(seat, _GET_KEYBOARD, wayland.new_id(on_keyboard))
            wayland.sync()
    return found[-1] if found else None

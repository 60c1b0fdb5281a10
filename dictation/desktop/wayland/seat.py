"""What the compositor tells every app about the user's keyboard: its layouts, and key repeat."""

import ctypes
import os
from contextlib import ExitStack, closing
from ctypes import c_void_p
from dataclasses import dataclass
from typing import Any, NamedTuple

from dictation.desktop.linux_keys import MODIFIER_CODES, US_CODES, X11_OFFSET
from dictation.desktop.wayland.wire import Arguments, Wayland

_GET_KEYBOARD = 1
_CAPABILITIES = _KEYMAP = 0
_REPEAT_INFO = 5
_HAS_KEYBOARD = 2
_XKB_TEXT = _KEY_DOWN = 1
_SHIFT, _ALT_GR = MODIFIER_CODES["Shift"], US_CODES["Right Alt"]
_TYPING_KEYS = (*range(2, 54), US_CODES["Space"], 86)  # the last is beside an ISO keyboard's Shift

Layout = dict[str, tuple[int, ...]]
"""For each character, the codes of the keys that together type it."""


class KeyRepeat(NamedTuple):
    delay_s: float
    interval_s: float


@dataclass
class _Keyboard:
    keymap: bytes = b""
    repeat: KeyRepeat | None = None


def key_repeat() -> KeyRepeat | None:
    """None if keys do not repeat."""
    return _ask_compositor().repeat


def layouts() -> list[Layout]:
    """Only the window with the focus is told which of them is in use."""
    if not (text := _ask_compositor().keymap):
        return []
    xkb = ctypes.CDLL("libxkbcommon.so.0")  # Qt needs it too
    with ExitStack() as stack:
        context = _new(stack, xkb.xkb_context_new, xkb.xkb_context_unref, 0)
        parse = xkb.xkb_keymap_new_from_string
        if not (keymap := _new(stack, parse, xkb.xkb_keymap_unref, context, text, _XKB_TEXT, 0)):
            return []
        return [_layout(xkb, keymap, index) for index in range(xkb.xkb_keymap_num_layouts(keymap))]


def _layout(xkb: Any, keymap: c_void_p, index: int) -> Layout:
    layout: Layout = {}
    for modifiers in ((), (_SHIFT,), (_ALT_GR,), (_SHIFT, _ALT_GR)):
        with ExitStack() as stack:
            state = _new(stack, xkb.xkb_state_new, xkb.xkb_state_unref, keymap)
            xkb.xkb_state_update_mask(state, 0, 0, 0, 0, 0, index)
            for code in modifiers:
                xkb.xkb_state_update_key(state, code + X11_OFFSET, _KEY_DOWN)
            for code in _TYPING_KEYS:
                character = chr(xkb.xkb_state_key_get_utf32(state, code + X11_OFFSET))
                if character.isprintable():
                    layout.setdefault(character, (*modifiers, code))
    return layout


def _new(stack: ExitStack, make: Any, free: Any, *arguments: object) -> c_void_p:
    make.restype = c_void_p
    made = c_void_p(make(*arguments))
    stack.callback(free, made)
    return made


def _ask_compositor() -> _Keyboard:
    capabilities: list[int] = []
    keyboard = _Keyboard()

    def on_seat(opcode: int, arguments: Arguments) -> None:
        if opcode == _CAPABILITIES:
            capabilities.append(arguments.number())

    def on_keyboard(opcode: int, arguments: Arguments) -> None:
        if opcode == _KEYMAP:
            _format, file, size = arguments.number(), arguments.file(), arguments.number()
            keyboard.keymap = os.pread(file, size, 0)
            os.close(file)
        elif opcode == _REPEAT_INFO and (per_second := arguments.number()):
            keyboard.repeat = KeyRepeat(arguments.number() / 1000, 1 / per_second)

    with closing(Wayland()) as wayland:
        seat = wayland.bind("wl_seat", on_seat, version=4)
        wayland.sync()
        if capabilities[-1] & _HAS_KEYBOARD:
            wayland.send(seat, _GET_KEYBOARD, wayland.new_id(on_keyboard))
            wayland.sync()
    return keyboard

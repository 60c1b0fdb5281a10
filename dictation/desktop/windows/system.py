"""The calls and structures that the other parts use."""

import ctypes
import string
import sys
from collections.abc import Callable, Sequence
from ctypes import c_int16, c_int32, c_size_t, c_ssize_t, c_uint16, c_uint32, c_void_p
from dataclasses import dataclass
from typing import Any

from dictation.chord import CAPS_LOCK, FUNCTION_KEYS

_MOVING_KEYS = ("PageUp", "PageDown", "End", "Home", "Left", "Up", "Right", "Down")
_EXTENDED_KEYS = {key: code for code, key in enumerate(_MOVING_KEYS, 0x21)} | {
    "Insert": 0x2D,
    "Delete": 0x2E,
    "Super": 0x5B,
    "Menu": 0x5D,
}
"""Unless they are marked as such, Windows takes most of them for the number pad's."""
KEYS = (
    {key: ord(key) for key in string.ascii_uppercase + string.digits}
    | {key: 0x70 + index for index, key in enumerate(FUNCTION_KEYS)}
    | {"Space": 0x20, "Escape": 0x1B, "Pause": 0x13, "ScrollLock": 0x91, CAPS_LOCK: 0x14}
    | {"Enter": 0x0D, "Tab": 0x09, "Backspace": 0x08, "Shift": 0x10, "Ctrl": 0x11, "Alt": 0x12}
    | _EXTENDED_KEYS
)
"""Their virtual-key codes."""
_MODIFIERS = {"Shift": (0x10,), "Ctrl": (0x11,), "Alt": (0x12,), "Super": (0x5B, 0x5C)}
_INPUT_KEYBOARD = 1
_KEYEVENTF_EXTENDEDKEY, _KEYEVENTF_KEYUP, _KEYEVENTF_UNICODE = 0x1, 0x2, 0x4
_DOWN_NOW = 0x8000
OURS = 0xD1C7  # marks the keys that we send


class KeyboardInput(ctypes.Structure):
    _fields_ = (
        *(("key", c_uint16), ("scan", c_uint16), ("flags", c_uint32)),
        *(("time", c_uint32), ("mark", c_size_t)),
    )


class Input(ctypes.Structure):
    # The padding makes up for the mouse's larger member of this union.
    _fields_ = (("type", c_uint32), ("keyboard", KeyboardInput), ("padding", c_uint32 * 2))


class HookedKey(ctypes.Structure):
    _fields_ = (
        *(("key", c_uint32), ("scan", c_uint32), ("flags", c_uint32)),
        *(("time", c_uint32), ("mark", c_size_t)),
    )


class HookedMouse(ctypes.Structure):
    _fields_ = (
        *(("point", c_int32 * 2), ("data", c_uint32), ("flags", c_uint32)),
        *(("time", c_uint32), ("mark", c_size_t)),
    )


@dataclass(frozen=True)
class System:
    user32: Any
    kernel32: Any
    advapi32: Any
    function_type: Callable[..., Any]


def load_system() -> System:
    if sys.platform != "win32":
        raise OSError("This is not Windows")
    system = System(*map(ctypes.WinDLL, ("user32", "kernel32", "advapi32")), ctypes.WINFUNCTYPE)
    # Left to itself, ctypes would cut handles to 32 bits.
    for function in (
        system.user32.GetForegroundWindow,
        system.user32.CreateWindowExW,
        system.user32.FindWindowExW,
        system.user32.GetKeyboardLayout,
        system.user32.SetWindowsHookExW,
        system.kernel32.OpenProcess,
        system.kernel32.GetCurrentProcess,
        system.kernel32.GetModuleHandleW,
    ):
        function.restype = c_void_p
    system.user32.CallNextHookEx.restype = c_ssize_t
    system.user32.VkKeyScanExW.restype = c_int16
    return system


def is_down(system: System, key: int) -> bool:
    return bool(system.user32.GetAsyncKeyState(key) & _DOWN_NOW)


def held_modifiers(system: System) -> frozenset[str]:
    return frozenset(n for n, keys in _MODIFIERS.items() if any(is_down(system, k) for k in keys))


def stroke(key: int = 0, unit: int = 0, *, up: bool) -> Input:
    flags = (0 if key else _KEYEVENTF_UNICODE) | (_KEYEVENTF_KEYUP if up else 0)
    flags |= _KEYEVENTF_EXTENDEDKEY if key in _EXTENDED_KEYS.values() else 0
    return Input(_INPUT_KEYBOARD, KeyboardInput(key, unit, flags, 0, OURS))


def strike(*keys: int) -> list[Input]:
    return [stroke(k, up=False) for k in keys] + [stroke(k, up=True) for k in reversed(keys)]


def send(system: System, strokes: Sequence[Input]) -> bool:
    """In one call, so that the user's own keys cannot come between."""
    array = (Input * len(strokes))(*strokes)
    return bool(system.user32.SendInput(len(strokes), array, ctypes.sizeof(Input)) == len(strokes))

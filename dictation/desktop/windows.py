"""Windows: SendInput takes Unicode, and a low-level hook shows keys going down and up."""

import ctypes
import string
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from ctypes import POINTER, byref, c_int, c_int32, c_size_t, c_ssize_t, c_uint16, c_uint32, c_void_p
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from dictation.chord import FUNCTION_KEYS, Chord
from dictation.desktop.chords import ChordWatcher
from dictation.desktop.protocols import Focus, Key, OnKey
from dictation.errors import DictationError

_SHIFT, _UNASSIGNED = 0x10, 0xE8
_MODIFIERS = {"Shift": (_SHIFT,), "Ctrl": (0x11,), "Alt": (0x12,), "Super": (0x5B, 0x5C)}
_MODIFIER_KEYS = {0x5B, 0x5C, *range(0xA0, 0xA6)}
_BUTTONS = (0x01, 0x02, 0x04)
_KEYS = {Key.ENTER: 0x0D, Key.BACKSPACE: 0x08}
_CODES = (
    {key: ord(key) for key in string.ascii_uppercase + string.digits}
    | {key: 0x70 + index for index, key in enumerate(FUNCTION_KEYS)}
    | {"Space": 0x20, "Escape": 0x1B, "Pause": 0x13, "ScrollLock": 0x91}
    | {"Insert": 0x2D, "Menu": 0x5D}
)
_INPUT_KEYBOARD, _KEYEVENTF_KEYUP, _KEYEVENTF_UNICODE = 1, 0x2, 0x4
_WH_KEYBOARD_LL, _LLKHF_UP, _WM_QUIT = 13, 0x80, 0x12
_PROCESS_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_ELEVATION = 0x1000, 0x8, 20
_DOWN_NOW, _PRESSED_SINCE = 0x8000, 0x1
_OURS = 0xD1C7  # marks the keys that we send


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
        system.user32.SetWindowsHookExW,
        system.kernel32.OpenProcess,
        system.kernel32.GetCurrentProcess,
        system.kernel32.GetModuleHandleW,
    ):
        function.restype = c_void_p
    system.user32.CallNextHookEx.restype = c_ssize_t
    return system


def _held(system: System) -> frozenset[str]:
    state = system.user32.GetAsyncKeyState
    return frozenset(n for n, keys in _MODIFIERS.items() if any(state(k) & _DOWN_NOW for k in keys))


def _stroke(key: int = 0, unit: int = 0, *, up: bool) -> Input:
    flags = (0 if key else _KEYEVENTF_UNICODE) | (_KEYEVENTF_KEYUP if up else 0)
    return Input(_INPUT_KEYBOARD, KeyboardInput(key, unit, flags, 0, _OURS))


def _strike(*keys: int) -> list[Input]:
    return [_stroke(k, up=False) for k in keys] + [_stroke(k, up=True) for k in reversed(keys)]


def _send(system: System, strokes: Sequence[Input]) -> bool:
    """In one call, so that the user's own keys cannot come between."""
    array = (Input * len(strokes))(*strokes)
    return bool(system.user32.SendInput(len(strokes), array, ctypes.sizeof(Input)) == len(strokes))


class WindowsKeyboard:
    title = "Windows SendInput"
    knows_focus = True

    def __init__(self, system: System) -> None:
        self._system = system

    def focus(self) -> Focus | None:
        window = self._system.user32.GetForegroundWindow()
        return Focus(window, self._describe(window)[0]) if window else None

    def modifiers_held(self) -> bool:
        return bool(_held(self._system))

    def prepare(self) -> None:
        """Nothing here is slow."""

    def write(self, text: str) -> None:
        strokes = []
        for character in text:
            if character == "\n":  # in a chat, Enter alone would send the message
                strokes += _strike(_SHIFT, _KEYS[Key.ENTER])
            else:
                units = memoryview(character.encode("utf-16-le")).cast("H")
                strokes += [_stroke(unit=unit, up=up) for up in (False, True) for unit in units]
        self._type(strokes)

    def press(self, key: Key, times: int) -> None:
        self._type(_strike(_KEYS[key]) * times)

    def close(self) -> None:
        """Nothing is kept open."""

    def _type(self, strokes: Sequence[Input]) -> None:
        # Windows drops keys sent to a more privileged program, and reports success.
        window = self._system.user32.GetForegroundWindow()
        we_are_elevated = self._is_elevated(c_void_p(self._system.kernel32.GetCurrentProcess()))
        if window and self._describe(window)[1] and not we_are_elevated:
            raise DictationError(
                "That window runs as administrator, and takes no keys from Dictation.",
                "Copy the text, and paste it yourself.",
            )
        if not _send(self._system, strokes):
            raise DictationError("Windows did not take the keys.", "Click in a text field.")

    def _describe(self, window: int) -> tuple[str, bool]:
        """The name of its program, and whether that is elevated."""
        kernel32 = self._system.kernel32
        process_id = c_uint32()
        self._system.user32.GetWindowThreadProcessId(c_void_p(window), byref(process_id))
        process = c_void_p(kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, 0, process_id))
        if not process:
            return "", True
        with ExitStack() as handles:
            handles.callback(kernel32.CloseHandle, process)
            path = ctypes.create_unicode_buffer(32_768)
            kernel32.QueryFullProcessImageNameW(process, 0, path, byref(c_uint32(len(path))))
            return PureWindowsPath(path.value).stem, self._is_elevated(process)

    def _is_elevated(self, process: c_void_p) -> bool:
        advapi32 = self._system.advapi32
        token, elevated = c_void_p(), c_uint32()
        if not advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)):
            return True
        advapi32.GetTokenInformation(token, _TOKEN_ELEVATION, byref(elevated), 4, byref(c_uint32()))
        self._system.kernel32.CloseHandle(token)
        return bool(elevated.value)


class WindowsHotkeys:
    title = "Windows keyboard hook"
    asks_the_user = False

    def __init__(self, system: System) -> None:
        self._system = system
        self._watcher = ChordWatcher(_CODES)
        self._thread_id = 0

    @property
    def held(self) -> bool:
        return self._watcher.held

    @property
    def other_inputs(self) -> int:
        # A hook on the mouse would make the pointer wait for Python.
        states = [self._system.user32.GetAsyncKeyState(button) for button in _BUTTONS]
        self._watcher.other_inputs += any(state & _PRESSED_SINCE for state in states)
        return self._watcher.other_inputs

    def release_all(self) -> None:
        self._watcher.release_all()

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        triggers = self._watcher.watch(chords, on_key)
        if not self._thread_id:
            started: Future[int] = Future()
            threading.Thread(target=self._run, args=(started,), name="hook", daemon=True).start()
            self._thread_id = started.result()
        if not self._thread_id:
            raise DictationError(
                "Windows refused to show Dictation the keyboard.",
                "Allow it in your security software, or make a shortcut to “dictation toggle”.",
            )
        return triggers

    def close(self) -> None:
        if self._thread_id:
            self._system.user32.PostThreadMessageW(
                self._thread_id, _WM_QUIT, c_size_t(), c_ssize_t()
            )

    def _run(self, started: Future[int]) -> None:
        user32, kernel32 = self._system.user32, self._system.kernel32
        signature = self._system.function_type(c_ssize_t, c_int, c_size_t, POINTER(HookedKey))
        procedure = signature(self._on_hook)
        module = c_void_p(kernel32.GetModuleHandleW(None))
        hook = user32.SetWindowsHookExW(_WH_KEYBOARD_LL, procedure, module, 0)
        started.set_result(kernel32.GetCurrentThreadId() if hook else 0)
        if hook:
            message = (c_int32 * 16)()  # room for an MSG; the hook is called during the wait
            while user32.GetMessageW(message, None, 0, 0) > 0:
                pass
            user32.UnhookWindowsHookEx(c_void_p(hook))

    def _on_hook(self, action: int, message: int, pointer: Any) -> int:
        key = pointer.contents
        if action == 0 and key.mark != _OURS and key.key not in _MODIFIER_KEYS:
            down, held = not key.flags & _LLKHF_UP, _held(self._system)
            if self._watcher.takes(key.key, down, held):
                if down and held & {"Alt", "Super"}:
                    # With no key between their press and release, these open a menu.
                    _send(self._system, _strike(_UNASSIGNED))
                return 1
        return int(self._system.user32.CallNextHookEx(None, action, c_size_t(message), pointer))

"""Takes the hotkeys out of the stream of all keys."""

import string
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from ctypes import POINTER, c_int, c_int32, c_size_t, c_ssize_t, c_void_p
from typing import Any

from dictation.chord import FUNCTION_KEYS, Chord
from dictation.desktop.chord_watcher import ChordWatcher
from dictation.desktop.protocols import OnKey
from dictation.desktop.windows.system import OURS, HookedKey, System, held_modifiers, send, strike
from dictation.errors import DictationError

_UNASSIGNED = 0xE8
_PRESSED_SINCE = 0x1
_MODIFIER_KEYS = {0x5B, 0x5C, *range(0xA0, 0xA6)}
_BUTTONS = (0x01, 0x02, 0x04)
_CODES = (
    {key: ord(key) for key in string.ascii_uppercase + string.digits}
    | {key: 0x70 + index for index, key in enumerate(FUNCTION_KEYS)}
    | {"Space": 0x20, "Escape": 0x1B, "Pause": 0x13, "ScrollLock": 0x91}
    | {"Insert": 0x2D, "Menu": 0x5D}
)
_WH_KEYBOARD_LL, _LLKHF_UP, _WM_QUIT = 13, 0x80, 0x12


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
        if action == 0 and key.mark != OURS and key.key not in _MODIFIER_KEYS:
            down, held = not key.flags & _LLKHF_UP, held_modifiers(self._system)
            if self._watcher.takes(key.key, down, held):
                if down and held & {"Alt", "Super"}:
                    # With no key between their press and release, these open a menu.
                    send(self._system, strike(_UNASSIGNED))
                return 1
        return int(self._system.user32.CallNextHookEx(None, action, c_size_t(message), pointer))

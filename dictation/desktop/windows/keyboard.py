"""Types into the window in front."""

import ctypes
from collections.abc import Sequence
from contextlib import ExitStack
from ctypes import byref, c_uint32, c_void_p
from pathlib import PureWindowsPath

from dictation.desktop.protocols import Focus, Key
from dictation.desktop.windows.system import (
    SHIFT,
    Input,
    System,
    held_modifiers,
    send,
    strike,
    stroke,
)
from dictation.errors import DictationError

_KEYS = {Key.ENTER: 0x0D, Key.TAB: 0x09, Key.BACKSPACE: 0x08}
_PROCESS_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_ELEVATION = 0x1000, 0x8, 20


class WindowsKeyboard:
    title = "Windows SendInput"
    knows_focus = True

    def __init__(self, system: System) -> None:
        self._system = system

    def focus(self) -> Focus | None:
        window = self._system.user32.GetForegroundWindow()
        return Focus(window, self._describe(window)[0]) if window else None

    def modifiers_held(self) -> bool:
        return bool(held_modifiers(self._system))

    def prepare(self) -> None:
        """Nothing here is slow."""

    def write(self, text: str) -> None:
        strokes = []
        for character in text:
            if character == "\n":  # in a chat, Enter alone would send the message
                strokes += strike(SHIFT, _KEYS[Key.ENTER])
            else:
                units = memoryview(character.encode("utf-16-le")).cast("H")
                strokes += [stroke(unit=unit, up=up) for up in (False, True) for unit in units]
        self._type(strokes)

    def press(self, key: Key, times: int) -> None:
        self._type(strike(_KEYS[key]) * times)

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
        if not send(self._system, strokes):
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

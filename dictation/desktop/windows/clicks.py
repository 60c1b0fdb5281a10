"""Counts clicks and touches through raw input.

Unlike a hook, that does not make the pointer wait for us, and no other program can take it away.
"""

import ctypes
import threading
from concurrent.futures import Future
from ctypes import byref, c_size_t, c_ssize_t, c_uint16, c_uint32, c_void_p, sizeof

from dictation.desktop.windows.system import System

_WM_QUIT, _WM_INPUT = 0x12, 0xFF
_HWND_MESSAGE = -3
_RIDEV_INPUTSINK = 0x100
_RID_INPUT, _RID_HEADER = 0x10000003, 0x10000005
_RIM_TYPEMOUSE = 0
_LEFT_OR_RIGHT_DOWN, _MIDDLE_DOWN = 0x1 | 0x4, 0x10
_MOUSE, _PEN, _TOUCH_SCREEN = (0x1, 0x2), (0xD, 0x2), (0xD, 0x4)  # HID's page and usage


class Device(ctypes.Structure):
    _fields_ = (("page", c_uint16), ("usage", c_uint16), ("flags", c_uint32), ("window", c_void_p))


class Message(ctypes.Structure):
    _fields_ = (
        *(("window", c_void_p), ("kind", c_uint32), ("code", c_size_t), ("details", c_void_p)),
        ("rest", c_uint32 * 4),
    )


class Header(ctypes.Structure):
    _fields_ = (("kind", c_uint32), ("size", c_uint32), ("device", c_void_p), ("code", c_size_t))


class RawMouse(ctypes.Structure):
    _fields_ = (
        *(("header", Header), ("flags", c_uint32), ("buttons", c_uint16), ("wheel", c_uint16)),
        ("rest", c_uint32 * 4),
    )


class Clicks:
    def __init__(self, system: System) -> None:
        self.count: int | None = None
        """None if Windows does not show them to us."""
        self.counts_middle_button = True
        self._system = system
        started: Future[int] = Future()
        threading.Thread(target=self._run, args=(started,), name="clicks", daemon=True).start()
        self._thread_id = started.result()

    def close(self) -> None:
        self._system.user32.PostThreadMessageW(self._thread_id, _WM_QUIT, c_size_t(), c_ssize_t())

    def _run(self, started: Future[int]) -> None:
        user32, parent, message = self._system.user32, c_void_p(_HWND_MESSAGE), Message()
        window = user32.CreateWindowExW(0, "Message", None, 0, 0, 0, 0, 0, parent, None, None, None)
        wanted = [Device(*each, _RIDEV_INPUTSINK, window) for each in (_MOUSE, _PEN, _TOUCH_SCREEN)]
        if window and user32.RegisterRawInputDevices((Device * 3)(*wanted), 3, sizeof(Device)):
            self.count = 0
        started.set_result(self._system.kernel32.GetCurrentThreadId())
        while self.count is not None and user32.GetMessageW(byref(message), None, 0, 0) > 0:
            self.count += message.kind == _WM_INPUT and self._is_click(c_void_p(message.details))
            user32.DispatchMessageW(byref(message))  # this frees the input

    def _is_click(self, handle: c_void_p) -> bool:
        read, raw = self._system.user32.GetRawInputData, RawMouse()
        read(handle, _RID_HEADER, byref(raw), byref(c_uint32(sizeof(Header))), sizeof(Header))
        if raw.header.kind != _RIM_TYPEMOUSE:
            return True
        read(handle, _RID_INPUT, byref(raw), byref(c_uint32(sizeof(raw))), sizeof(Header))
        return bool(raw.buttons & (_LEFT_OR_RIGHT_DOWN | _MIDDLE_DOWN * self.counts_middle_button))

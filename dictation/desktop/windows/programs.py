"""The program behind a window."""

import ctypes
from contextlib import ExitStack
from ctypes import byref, c_size_t, c_ssize_t, c_uint32, c_void_p
from pathlib import PureWindowsPath
from typing import NamedTuple

from dictation.desktop.windows.system import System

_PROCESS_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_ELEVATION = 0x1000, 0x8, 20


_WM_GETOBJECT, _SCREEN_READER_OBJECT = 0x3D, 1
_CHROMIUM_PAGE = "Chrome_RenderWidgetHostHWND"


class Program(NamedTuple):
    process_id: int
    name: str
    is_above_us: bool
    """Windows then hides its keys from us, and drops ours while it reports success."""


def program_of(system: System, window: int) -> Program:
    kernel32 = system.kernel32
    we_are_elevated = _is_elevated(system, c_void_p(kernel32.GetCurrentProcess()))
    process_id = c_uint32()
    system.user32.GetWindowThreadProcessId(c_void_p(window), byref(process_id))
    process = c_void_p(kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, 0, process_id))
    if not process:
        return Program(process_id.value, "", not we_are_elevated)
    with ExitStack() as handles:
        handles.callback(kernel32.CloseHandle, process)
        path = ctypes.create_unicode_buffer(32_768)
        kernel32.QueryFullProcessImageNameW(process, 0, path, byref(c_uint32(len(path))))
        is_above_us = _is_elevated(system, process) and not we_are_elevated
        return Program(process_id.value, PureWindowsPath(path.value).stem, is_above_us)


def ask_chromium_for_text(system: System) -> None:
    """Chrome, Edge and Electron apps show their pages only after a screen reader's request."""
    user32 = system.user32
    window = c_void_p(user32.GetForegroundWindow())
    if window and (page := user32.FindWindowExW(window, None, _CHROMIUM_PAGE, None)):
        request = (_WM_GETOBJECT, c_size_t(), c_ssize_t(_SCREEN_READER_OBJECT))
        user32.SendNotifyMessageW(c_void_p(page), *request)


def _is_elevated(system: System, process: c_void_p) -> bool:
    advapi32 = system.advapi32
    token, elevated = c_void_p(), c_uint32()
    if not advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)):
        return True
    advapi32.GetTokenInformation(token, _TOKEN_ELEVATION, byref(elevated), 4, byref(c_uint32()))
    system.kernel32.CloseHandle(token)
    return bool(elevated.value)

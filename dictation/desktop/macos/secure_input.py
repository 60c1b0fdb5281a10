"""Keeps the hotkeys working while an app has Secure Input on.

A password field or Terminal's Secure Keyboard Entry then hides keys from every event tap, though
not modifiers or buttons. Carbon's hot keys are still told. Carbon belongs to the main thread.
"""

import ctypes
from collections.abc import Callable, Iterable
from ctypes import byref, c_bool, c_double, c_int32, c_size_t, c_uint32, c_void_p, sizeof
from typing import Any

from dictation.desktop.chord_watcher import ChordWatcher

HotKey = tuple[int, frozenset[str]]
"""A key's code, and its modifiers."""

_CHECKING_S = 0.5
_MODIFIER_BITS = {"Super": 0x100, "Shift": 0x200, "Alt": 0x800, "Ctrl": 0x1000}
_KEYBOARD, _DIRECT_OBJECT, _HOT_KEY_ID, _SIGNATURE = (
    int.from_bytes(code) for code in (b"keyb", b"----", b"hkid", b"Dict")
)
_PRESSED, _RELEASED = 5, 6
_NOT_HANDLED = -9874

_Handler: Callable[[Any], Any] = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)


class HotKeyId(ctypes.Structure):
    _fields_ = (("signature", c_uint32), ("number", c_uint32))


def load_carbon() -> Any:
    carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
    carbon.GetEventDispatcherTarget.restype = c_void_p
    carbon.GetEventTime.restype = c_double
    carbon.IsSecureEventInputEnabled.restype = c_bool
    return carbon


class SecureInputKeys:
    def __init__(self, quartz: Any, carbon: Any, watcher: ChordWatcher) -> None:
        self._quartz = quartz
        self._carbon = carbon
        self._watcher = watcher
        self._wanted: list[HotKey] = []
        self._registered: list[HotKey] = []
        self._references: list[c_void_p] = []
        self._handler: Any = None
        self._timer: Any = None

    @property
    def is_on(self) -> bool:
        return bool(self._carbon.IsSecureEventInputEnabled())

    def watch(self, keys: Iterable[HotKey]) -> None:
        """Any thread may call this."""
        self._wanted = list(keys)
        if self._timer is None:
            quartz = self._quartz
            # The system does not announce Secure Input.
            self._timer = quartz.CFRunLoopTimerCreateWithHandler(
                None, 0, _CHECKING_S, 0, 0, self._check
            )
            main = quartz.CFRunLoopGetMain()
            quartz.CFRunLoopAddTimer(main, self._timer, quartz.kCFRunLoopCommonModes)

    def close(self) -> None:
        """The next check gives the keys back."""
        self._wanted = []

    def _check(self, _timer: Any) -> None:
        keys = self._wanted if self.is_on else []
        if keys == self._registered:
            return
        if keys:  # neither we nor the tap would see a key go up that is down now
            self._watcher.release_missed()
        while self._references:
            self._carbon.UnregisterEventHotKey(self._references.pop())
        self._registered = keys
        for number, key in enumerate(keys):
            self._register(number, *key)

    def _register(self, number: int, code: int, modifiers: frozenset[str]) -> None:
        carbon = self._carbon
        target = c_void_p(carbon.GetEventDispatcherTarget())
        if self._handler is None:
            self._handler = _Handler(self._on_event)
            kinds = (c_uint32 * 4)(_KEYBOARD, _PRESSED, _KEYBOARD, _RELEASED)
            carbon.InstallEventHandler(target, self._handler, c_size_t(2), kinds, None, None)
        bits, reference = sum(_MODIFIER_BITS[name] for name in modifiers), c_void_p()
        name = HotKeyId(_SIGNATURE, number)
        if carbon.RegisterEventHotKey(code, bits, name, target, 0, byref(reference)) == 0:
            self._references.append(reference)

    def _on_event(self, _call: Any, address: int, _context: Any) -> int:
        event, name = c_void_p(address), HotKeyId()
        self._carbon.GetEventParameter(
            event, _DIRECT_OBJECT, _HOT_KEY_ID, None, c_size_t(sizeof(name)), None, byref(name)
        )
        if name.signature != _SIGNATURE or name.number >= len(self._registered):
            return _NOT_HANDLED
        code, modifiers = self._registered[name.number]
        down = self._carbon.GetEventKind(event) == _PRESSED
        self._watcher.takes(code, down, modifiers, round(1000 * self._carbon.GetEventTime(event)))
        return 0

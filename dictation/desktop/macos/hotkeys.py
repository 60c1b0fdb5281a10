"""Takes the hotkeys out of the stream of all keys and buttons."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from dictation.chord import MOUSE_BUTTONS, Chord
from dictation.desktop.chord_watcher import ChordWatcher
from dictation.desktop.macos.events import NAMED_KEYS, OURS, PERMISSION, TYPING_KEYS, held_modifiers
from dictation.desktop.macos.secure_input import SecureInputKeys, load_carbon
from dictation.desktop.protocols import OnKey
from dictation.errors import DictationError

# Each modifier's code, and the bit of the flags that says that this very key is down.
_MODIFIERS = {
    "Left Ctrl": (59, 0x1),
    "Left Shift": (56, 0x2),
    "Right Shift": (60, 0x4),
    "Left Super": (55, 0x8),
    "Right Super": (54, 0x10),
    "Left Alt": (58, 0x20),
    "Right Alt": (61, 0x40),
    "Right Ctrl": (62, 0x2000),
    "Fn": (63, 0x800000),
}
_DOWN_BITS = dict(_MODIFIERS.values())
_GLOBE = 179  # a tap of Fn is followed by this key
_BUTTONS = 1000  # added to a button's number, to keep it apart from the keys
_MIDDLE_BUTTON = 2
_NANOSECONDS_IN_A_TICK = 125 / 3  # on Apple's own processors
_OLDEST_EVENT_NS = 60e9
# Caps Lock is missing: macOS tells only that it has switched, and not when it is let go.
_CODES = (
    TYPING_KEYS
    | NAMED_KEYS
    | {key: code for key, (code, _) in _MODIFIERS.items()}
    | {button: _BUTTONS + n for n, button in enumerate(MOUSE_BUTTONS, start=_MIDDLE_BUTTON)}
)


class MacHotkeys:
    title = "macOS event tap"
    asks_the_user = False

    def __init__(self, quartz: Any, carbon: Any = None) -> None:
        self._quartz = quartz
        self._watcher = ChordWatcher(_CODES)
        self._secure_input = SecureInputKeys(quartz, carbon or load_carbon(), self._watcher)
        self._tap: Any = None
        self._loop: Any = None

    @property
    def held(self) -> bool:
        return self._watcher.held

    @property
    def other_inputs(self) -> int | None:
        is_blind = self._loop is None or self._secure_input.is_on
        return None if is_blind else self._watcher.other_inputs

    def release_all(self) -> None:
        self._watcher.release_missed()

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        triggers = self._watcher.watch(chords, on_key)
        if self._loop is None:
            started: Future[Any] = Future()
            threading.Thread(target=self._run, args=(started,), name="tap", daemon=True).start()
            self._loop = started.result()
        if self._loop is None:
            raise DictationError("Dictation may not watch for its hotkey.", PERMISSION)
        ordinary = (chord for chord in chords.values() if chord.is_ordinary)
        self._secure_input.watch((_CODES[chord.key], chord.modifiers) for chord in ordinary)
        return triggers

    def close(self) -> None:
        self._secure_input.close()
        if self._loop is not None:
            self._quartz.CGEventTapEnable(self._tap, False)
            self._quartz.CFRunLoopStop(self._loop)

    def _run(self, started: Future[Any]) -> None:
        quartz = self._quartz
        kinds = (
            *(quartz.kCGEventKeyDown, quartz.kCGEventKeyUp, quartz.kCGEventFlagsChanged),
            *(quartz.kCGEventLeftMouseDown, quartz.kCGEventRightMouseDown),
            *(quartz.kCGEventOtherMouseDown, quartz.kCGEventOtherMouseUp),
        )
        self._tap = quartz.CGEventTapCreate(
            quartz.kCGSessionEventTap,
            quartz.kCGHeadInsertEventTap,
            quartz.kCGEventTapOptionDefault,
            sum(1 << kind for kind in kinds),
            self._on_event,
            None,
        )
        if self._tap is None:
            started.set_result(None)
            return
        loop = quartz.CFRunLoopGetCurrent()
        source = quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
        quartz.CFRunLoopAddSource(loop, source, quartz.kCFRunLoopCommonModes)
        started.set_result(loop)
        quartz.CFRunLoopRun()

    def _on_event(self, _proxy: Any, kind: int, event: Any, _context: Any) -> Any:
        quartz = self._quartz
        if kind in (quartz.kCGEventTapDisabledByTimeout, quartz.kCGEventTapDisabledByUserInput):
            self._watcher.other_inputs += 1  # the user may have typed meanwhile
            self._watcher.release_missed(self._is_down)
            if kind == quartz.kCGEventTapDisabledByTimeout:
                quartz.CGEventTapEnable(self._tap, True)
        elif kind in (quartz.kCGEventLeftMouseDown, quartz.kCGEventRightMouseDown):
            self._watcher.see_click()
        elif self._takes(kind, event):
            return None
        return event

    def _is_down(self, code: int) -> bool:
        quartz, hardware = self._quartz, self._quartz.kCGEventSourceStateHIDSystemState
        if code >= _BUTTONS:
            return bool(quartz.CGEventSourceButtonState(hardware, code - _BUTTONS))
        return bool(quartz.CGEventSourceKeyState(hardware, code))

    def _takes(self, kind: int, event: Any) -> bool:
        quartz = self._quartz
        if quartz.CGEventGetIntegerValueField(event, quartz.kCGEventSourceUserData) == OURS:
            return False
        flags = quartz.CGEventGetFlags(event)
        held, at_ms = held_modifiers(quartz, flags), _time_ms(quartz.CGEventGetTimestamp(event))
        if kind in (quartz.kCGEventOtherMouseDown, quartz.kCGEventOtherMouseUp):
            button = quartz.CGEventGetIntegerValueField(event, quartz.kCGMouseEventButtonNumber)
            down = kind == quartz.kCGEventOtherMouseDown
            return self._watcher.takes(_BUTTONS + button, down, held, at_ms)
        code = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode)
        if kind != quartz.kCGEventFlagsChanged:
            down = kind == quartz.kCGEventKeyDown
            repeats = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventAutorepeat)
            return code != _GLOBE and self._watcher.takes(code, down, held, at_ms, bool(repeats))
        if code in _DOWN_BITS:
            self._watcher.see_modifier(code, bool(flags & _DOWN_BITS[code]), held, at_ms)
        return False


def _time_ms(stamp: int) -> int:
    """It should be in nanoseconds on `monotonic`'s clock, but can be in ticks, or missing."""
    now_ns = time.monotonic_ns()
    readings = (stamp, stamp * _NANOSECONDS_IN_A_TICK)
    return round(next((ns for ns in readings if abs(now_ns - ns) < _OLDEST_EVENT_NS), now_ns) / 1e6)

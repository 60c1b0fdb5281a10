"""macOS: Quartz events carry Unicode, and an event tap shows keys going down and up."""

import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import Any

from dictation.chord import FUNCTION_KEYS, Chord
from dictation.desktop.chords import ChordWatcher
from dictation.desktop.protocols import Focus, Key, OnKey
from dictation.errors import DictationError

_KEYS = {Key.ENTER: 36, Key.BACKSPACE: 51}
# Key codes are places on a US keyboard. These are the first 47, in order.
_PLACES = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"
_FUNCTION_CODES = "122 120 99 118 96 97 98 100 101 109 103 111 105 107 113 106 64 79 80 90"
_CODES = (
    {key: code for code, key in enumerate(_PLACES) if key != " "}
    | dict(zip(FUNCTION_KEYS, map(int, _FUNCTION_CODES.split()), strict=True))
    | {"Space": 49, "Escape": 53}
)
_MOST_UNITS = 20  # of UTF-16 in one event; the rest would be dropped
_GAP_S = 0.002
_OURS = 0xD1C7  # marks the events that we post
_PERMISSION = "Allow it in System Settings › Privacy & Security › Accessibility, then start again."


def _held(quartz: Any, flags: int) -> frozenset[str]:
    masks = {
        "Shift": quartz.kCGEventFlagMaskShift,
        "Ctrl": quartz.kCGEventFlagMaskControl,
        "Alt": quartz.kCGEventFlagMaskAlternate,
        "Super": quartz.kCGEventFlagMaskCommand,
    }
    return frozenset(name for name, mask in masks.items() if flags & mask)


class MacKeyboard:
    title = "macOS Quartz events"
    knows_focus = True

    def __init__(self, quartz: Any) -> None:
        self._quartz = quartz

    def focus(self) -> Focus | None:
        quartz = self._quartz
        shown = quartz.kCGWindowListOptionOnScreenOnly | quartz.kCGWindowListExcludeDesktopElements
        # They come front to back, and layer 0 has the ordinary ones.
        for window in quartz.CGWindowListCopyWindowInfo(shown, quartz.kCGNullWindowID) or ():
            if window["kCGWindowLayer"] == 0:
                return Focus(window["kCGWindowNumber"], str(window.get("kCGWindowOwnerName", "")))
        return None

    def modifiers_held(self) -> bool:
        flags = self._quartz.CGEventSourceFlagsState(self._quartz.kCGEventSourceStateHIDSystemState)
        return bool(_held(self._quartz, flags))

    def prepare(self) -> None:
        # Without the permission, events are dropped in silence.
        if not (
            self._quartz.CGPreflightPostEventAccess() or self._quartz.CGRequestPostEventAccess()
        ):
            raise DictationError("Dictation may not type into other apps.", _PERMISSION)

    def write(self, text: str) -> None:
        self.prepare()
        for index, line in enumerate(text.split("\n")):
            if index:  # in a chat, Enter alone would send the message
                self._strike(_KEYS[Key.ENTER], flags=self._quartz.kCGEventFlagMaskShift)
            for piece in _pieces(line):
                self._strike(0, piece)

    def press(self, key: Key, times: int) -> None:
        self.prepare()
        for _ in range(times):
            self._strike(_KEYS[key])

    def close(self) -> None:
        """Nothing is kept open."""

    def _strike(self, code: int, text: str = "", flags: int = 0) -> None:
        quartz = self._quartz
        for down in (True, False):
            event = quartz.CGEventCreateKeyboardEvent(None, code, down)
            quartz.CGEventSetFlags(event, flags)
            quartz.CGEventSetIntegerValueField(event, quartz.kCGEventSourceUserData, _OURS)
            if text:
                quartz.CGEventKeyboardSetUnicodeString(event, _units(text), text)
            quartz.CGEventPost(quartz.kCGSessionEventTap, event)
        time.sleep(_GAP_S)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _pieces(line: str) -> Iterator[str]:
    piece = ""
    for character in line:
        if _units(piece + character) > _MOST_UNITS:
            yield piece
            piece = ""
        piece += character
    if piece:
        yield piece


class MacHotkeys:
    title = "macOS event tap"
    asks_the_user = False

    def __init__(self, quartz: Any) -> None:
        self._quartz = quartz
        self._watcher = ChordWatcher(_CODES)
        self._tap: Any = None
        self._loop: Any = None

    @property
    def held(self) -> bool:
        return self._watcher.held

    @property
    def other_inputs(self) -> int:
        return self._watcher.other_inputs

    def release_all(self) -> None:
        self._watcher.release_all()

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        triggers = self._watcher.watch(chords, on_key)
        if self._loop is None:
            started: Future[Any] = Future()
            threading.Thread(target=self._run, args=(started,), name="tap", daemon=True).start()
            self._loop = started.result()
        if self._loop is None:
            raise DictationError("Dictation may not watch for its hotkey.", _PERMISSION)
        return triggers

    def close(self) -> None:
        if self._loop is not None:
            self._quartz.CGEventTapEnable(self._tap, False)
            self._quartz.CFRunLoopStop(self._loop)

    def _run(self, started: Future[Any]) -> None:
        quartz = self._quartz
        kinds = (quartz.kCGEventKeyDown, quartz.kCGEventKeyUp, quartz.kCGEventLeftMouseDown)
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
            self._watcher.release_all()
            if kind == quartz.kCGEventTapDisabledByTimeout:
                quartz.CGEventTapEnable(self._tap, True)
        elif kind == quartz.kCGEventLeftMouseDown:
            self._watcher.other_inputs += 1
        elif quartz.CGEventGetIntegerValueField(event, quartz.kCGEventSourceUserData) != _OURS:
            code = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode)
            held = _held(quartz, quartz.CGEventGetFlags(event))
            if self._watcher.takes(code, kind == quartz.kCGEventKeyDown, held):
                return None
        return event

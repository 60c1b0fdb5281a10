"""Takes the hotkeys out of the stream of all keys."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from dictation.chord import FUNCTION_KEYS, Chord
from dictation.desktop.chord_watcher import ChordWatcher
from dictation.desktop.macos.events import OURS, PERMISSION, held_modifiers
from dictation.desktop.protocols import OnKey
from dictation.errors import DictationError

# Key codes are places on a US keyboard. These are the first 47, in order.
_PLACES = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"
_FUNCTION_CODES = "122 120 99 118 96 97 98 100 101 109 103 111 105 107 113 106 64 79 80 90"
_CODES = (
    {key: code for code, key in enumerate(_PLACES) if key != " "}
    | dict(zip(FUNCTION_KEYS, map(int, _FUNCTION_CODES.split()), strict=True))
    | {"Space": 49, "Escape": 53}
)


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
            raise DictationError("Dictation may not watch for its hotkey.", PERMISSION)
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
        elif quartz.CGEventGetIntegerValueField(event, quartz.kCGEventSourceUserData) != OURS:
            code = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode)
            held = held_modifiers(quartz, quartz.CGEventGetFlags(event))
            if self._watcher.takes(code, kind == quartz.kCGEventKeyDown, held):
                return None
        return event

"""Types into the app in front."""

import time
from collections.abc import Iterator
from itertools import product
from typing import Any

from dictation.chord import Chord
from dictation.desktop.macos.events import (
    NAMED_KEYS,
    OURS,
    PERMISSION,
    TYPING_KEYS,
    front_process,
    held_modifiers,
    modifier_masks,
)
from dictation.desktop.protocols import Focus, no_such_key
from dictation.errors import DictationError

_MOST_UNITS = 20  # of UTF-16 in one event; the rest would be dropped
_GAP_S = 0.002


class MacKeyboard:
    title = "macOS Quartz events"
    knows_focus = True
    pastes = False

    def __init__(self, quartz: Any) -> None:
        self._quartz = quartz

    def focus(self) -> Focus | None:
        quartz = self._quartz
        shown = quartz.kCGWindowListOptionOnScreenOnly | quartz.kCGWindowListExcludeDesktopElements
        process, name = front_process(quartz)
        # They come front to back, and layer 0 has the ordinary ones. Another app's may be on top.
        windows = (
            window["kCGWindowNumber"]
            for window in quartz.CGWindowListCopyWindowInfo(shown, quartz.kCGNullWindowID) or ()
            if window["kCGWindowLayer"] == 0 and window["kCGWindowOwnerPID"] == process
        )
        return Focus(next(windows, 0), name, process) if process else None

    def modifiers_held(self) -> bool:
        flags = self._quartz.CGEventSourceFlagsState(self._quartz.kCGEventSourceStateHIDSystemState)
        return bool(held_modifiers(self._quartz, flags))

    def prepare(self) -> None:
        # Without the permission, events are dropped in silence.
        if not (
            self._quartz.CGPreflightPostEventAccess() or self._quartz.CGRequestPostEventAccess()
        ):
            raise DictationError("Dictation may not type into other apps.", PERMISSION)

    def write(self, text: str) -> None:
        self.prepare()
        for index, line in enumerate(text.split("\n")):
            if index:  # in a chat, Enter alone would send the message
                self._strike(NAMED_KEYS["Enter"], flags=self._quartz.kCGEventFlagMaskShift)
            for piece in _pieces(line):
                self._strike(0, piece)

    def press(self, chord: Chord, times: int = 1) -> None:
        self.prepare()
        code, flags = self._place_of(chord)
        for name in chord.modifiers:
            flags |= modifier_masks(self._quartz)[name]
        for _ in range(times):
            self._strike(code, flags=flags)

    def close(self) -> None:
        """Nothing is kept open."""

    def _place_of(self, chord: Chord) -> tuple[int, int]:
        """Its code and flags. By its place on a US keyboard, a French Cmd+A would be Cmd+Q."""
        quartz = self._quartz
        if chord.key in NAMED_KEYS:
            return NAMED_KEYS[chord.key], 0
        for flags, code in product((0, quartz.kCGEventFlagMaskShift), TYPING_KEYS.values()):
            event = quartz.CGEventCreateKeyboardEvent(None, code, True)
            quartz.CGEventSetFlags(event, flags)
            if quartz.CGEventKeyboardGetUnicodeString(event, 4, None, None)[1] == chord.keysym:
                return code, flags
        if chord.key not in TYPING_KEYS:
            raise no_such_key(chord)
        return TYPING_KEYS[chord.key], 0  # with Command, a layout in another script is the US one

    def _strike(self, code: int, text: str = "", flags: int = 0) -> None:
        quartz = self._quartz
        for down in (True, False):
            event = quartz.CGEventCreateKeyboardEvent(None, code, down)
            quartz.CGEventSetFlags(event, flags)
            quartz.CGEventSetIntegerValueField(event, quartz.kCGEventSourceUserData, OURS)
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

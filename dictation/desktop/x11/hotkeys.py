"""Grabs keys, so that the app with the focus does not get them too."""

import struct
from collections import deque
from collections.abc import Mapping
from itertools import product

from Xlib import XK, X, error
from Xlib.ext import ge, xinput

from dictation.chord import Chord
from dictation.desktop.protocols import OnKey
from dictation.desktop.x11.connection import Connection, Event, EventLoop
from dictation.errors import DictationError

OwnKeys = deque[int]
"""Keys that we have pressed ourselves, and not yet seen come back."""

_MASKS = {"Shift": X.ShiftMask, "Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Super": X.Mod4Mask}
# A grab names its modifiers exactly, so there is one for each state of Caps Lock and Num Lock.
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
# Where a US keyboard has each character, for layouts that lack it.
_US_ROWS = {10: "1234567890", 24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}
_US_KEYCODES = {c: first + i for first, row in _US_ROWS.items() for i, c in enumerate(row)}
_LAST_BUTTON = 3  # higher ones are the wheel, which does not move the caret


class X11Hotkeys:
    title = "X11 key grabs"
    asks_the_user = False

    def __init__(self, own: OwnKeys) -> None:
        self.other_inputs = 0
        self._own = own
        self._x = Connection()
        self._chords: Mapping[str, Chord] = {}
        self._on_key: OnKey = lambda _name, _down: None
        self._grabbed: dict[tuple[int, int], str] = {}
        self._down: dict[int, str] = {}
        self._modifiers: set[int] = set()
        self._last_counted = 0
        self._loop = EventLoop(self._x, self._handle)

    @property
    def held(self) -> bool:
        return bool(self._down)

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        self._chords, self._on_key = chords, on_key
        self._loop.call(self._watch_inputs)
        if taken := self._loop.call(self._grab):
            raise DictationError(
                f"Another program already uses {' and '.join(taken)}.",
                "Choose another hotkey in the settings.",
            )
        return {name: str(chord) for name, chord in chords.items()}

    def release_all(self) -> None:
        def release() -> None:
            for code in list(self._down):
                self._release(code)  # it asks the server, which knows whether they really are

        self._loop.call(release)

    def close(self) -> None:
        self._loop.close()

    def _watch_inputs(self) -> None:
        server = self._x.display
        if server.has_extension(xinput.extname):
            # From version 2.1, raw events also come while a button or key is grabbed.
            opcode = server.display.get_extension_major(xinput.extname)
            xinput.XIQueryVersion(server.display, opcode=opcode, major_version=2, minor_version=2)
            presses = xinput.RawKeyPressMask | xinput.RawButtonPressMask
            self._x.root.xinput_select_events([(xinput.AllMasterDevices, presses)])

    def _grab(self) -> list[str]:
        """The chords that could not be had."""
        server, root = self._x.display, self._x.root
        self._modifiers = {code for codes in server.get_modifier_mapping() for code in codes}
        wanted = {
            (self._keycode(chord), sum(_MASKS[each] for each in chord.modifiers)): name
            for name, chord in self._chords.items()
        }
        for (code, mask), lock in product(self._grabbed.keys() - wanted.keys(), _LOCKS):
            root.ungrab_key(code, mask | lock)
        taken = []
        for (code, mask), name in wanted.items():
            refusal = error.CatchError()
            for lock in _LOCKS if code else ():
                root.grab_key(code, mask | lock, False, X.GrabModeAsync, X.GrabModeAsync, refusal)
            server.sync()
            if refusal.get_error() or not code:
                taken.append(str(self._chords[name]))
        self._grabbed = {key: name for key, name in wanted.items() if key[0]}
        server.sync()
        return taken

    def _keycode(self, chord: Chord) -> int:
        code: int = self._x.display.keysym_to_keycode(XK.string_to_keysym(chord.keysym))
        return code or _US_KEYCODES.get(chord.keysym, 0)

    def _handle(self, event: Event) -> None:
        if event.type == X.KeyPress:
            self._press(event)
        elif event.type == X.KeyRelease:
            self._release(event.detail)
        elif event.type == X.MappingNotify and event.request != X.MappingPointer:
            self._x.display.refresh_keyboard_mapping(event)
            self._grab()
        elif event.type == ge.GenericEventCode:
            self._count(event.evtype, struct.unpack_from("=HII", event.data)[2])

    def _press(self, event: Event) -> None:
        name = self._grabbed.get((event.detail, event.state & sum(_MASKS.values())))
        if name and event.detail not in self._down:
            if self._last_counted == event.detail:
                self.other_inputs, self._last_counted = self.other_inputs - 1, 0
            self._down[event.detail] = name
            self._on_key(name, True)

    def _release(self, code: int) -> None:
        # A held key repeats as a release and a press, so ask whether it is really up.
        if code not in self._down or self._x.is_down(code):
            return
        # The first key holds the grab. Without it, the release of a second would never come.
        for each in list(self._down) if code == next(iter(self._down)) else [code]:
            self._on_key(self._down.pop(each), False)

    def _count(self, kind: int, detail: int) -> None:
        if kind == xinput.RawButtonPress:
            self.other_inputs += detail <= _LAST_BUTTON
        elif self._own and self._own[0] == detail:
            self._own.popleft()
        elif detail not in self._modifiers and detail not in self._down:
            self.other_inputs, self._last_counted = self.other_inputs + 1, detail

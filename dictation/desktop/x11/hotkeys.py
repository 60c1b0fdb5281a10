"""Grabs keys and mouse buttons, so that the app with the focus does not get them too."""

import math
import time
from collections.abc import Mapping
from itertools import product

from Xlib import X, error
from Xlib.ext import ge

from dictation.chord import CAPS_LOCK, MOUSE_BUTTONS, Chord
from dictation.desktop.chord_watcher import Press
from dictation.desktop.linux_keys import MODIFIER_MASKS, US_CODES, X11_OFFSET, keysym_of
from dictation.desktop.protocols import OnKey
from dictation.desktop.x11.capitals import Capitals
from dictation.desktop.x11.connection import Connection, Event, EventLoop
from dictation.desktop.x11.inputs import Inputs, OwnKeys
from dictation.errors import DictationError

# A grab names its modifiers exactly, so there is one for each state of Caps Lock and Num Lock.
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
# Buttons are negative here, to tell them from keys.
_BUTTONS = dict(zip(MOUSE_BUTTONS, (-2, -8, -9), strict=True))
_EARLY_S, _LATE_S = 0.3, 1.0  # how far from a key's event an app may tell of its focus
_ANOTHER = "Choose another hotkey in the settings."


class X11Hotkeys:
    title = "X11 key grabs"
    asks_the_user = False

    def __init__(self, own: OwnKeys) -> None:
        self._x = Connection()
        self._chords: Mapping[str, Chord] = {}
        self._on_key: OnKey = lambda _event: None
        self._grabbed: dict[tuple[int, int], str] = {}
        self._down: dict[int, Press] = {}
        self._inputs = Inputs(self._x, own, lambda event: self._on_key(event))
        self._sees_inputs = self._inputs.watch({})
        self._pressed_at = self._released_at = -math.inf
        self._capitals: Capitals | None = None
        self._locked_before: dict[int, bool] = {}
        """For Caps Lock, while it is down."""
        self._loop = EventLoop(self._x, self._handle)

    @property
    def held(self) -> bool:
        return bool(self._down) or self._inputs.lone.code is not None

    @property
    def other_inputs(self) -> int | None:
        return self._inputs.count if self._sees_inputs else None

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        if problem := self._loop.call(lambda: self._bind(chords, on_key)):
            raise problem
        return {name: str(chord) for name, chord in chords.items()}

    def took_focus(self, lost_at: float) -> bool:
        is_recent = bool(self._down) or time.monotonic() - self._released_at < _LATE_S
        return is_recent and lost_at > self._pressed_at - _EARLY_S

    def release_all(self) -> None:
        def release() -> None:
            for code in list(self._down):
                if code < 0 or not self._x.is_down(code):
                    self._release(code, None)
            self._inputs.release_missed()

        self._loop.call(release)

    def close(self) -> None:
        self._loop.close()
        if self._capitals:
            self._capitals.close()

    def _bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> DictationError | None:
        is_new = Chord(frozenset(), CAPS_LOCK) in set(chords.values()) - set(self._chords.values())
        self._chords, self._on_key = chords, on_key
        problem = self._grab()
        if is_new and not problem:
            self._lock_capitals(False)  # choosing the key has turned them on, and it no longer can
        return problem

    def _grab(self) -> DictationError | None:
        codes = {name: self._code(chord) for name, chord in self._chords.items()}
        lone = {codes[name]: name for name, chord in self._chords.items() if chord.is_lone_modifier}
        wanted = {
            (codes[name], sum(MODIFIER_MASKS[each] for each in chord.modifiers)): name
            for name, chord in self._chords.items()
            if codes[name] and not chord.is_lone_modifier
        }
        for (code, mask), lock in product(self._grabbed.keys() - wanted.keys(), _LOCKS):
            ungrab = self._x.root.ungrab_button if code < 0 else self._x.root.ungrab_key
            ungrab(abs(code), mask | lock)
        taken = [str(self._chords[name]) for key, name in wanted.items() if not self._take(*key)]
        self._grabbed = wanted
        self._inputs.watch(lone)
        self._x.display.sync()
        if missing := [self._chords[name].key for name, code in codes.items() if not code]:
            return DictationError(f"This keyboard layout has no {missing[0]} key.", _ANOTHER)
        if lone and not self._sees_inputs:
            return DictationError("This X server does not show a modifier by itself.", _ANOTHER)
        if taken:
            return DictationError(f"Another program already uses {' and '.join(taken)}.", _ANOTHER)
        return None

    def _take(self, code: int, mask: int) -> bool:
        """False if another program has it."""
        root, refusal, modes = self._x.root, error.CatchError(), (X.GrabModeAsync, X.GrabModeAsync)
        for lock in _LOCKS:
            if code > 0:
                root.grab_key(code, mask | lock, False, *modes, refusal)
            else:
                events = X.ButtonPressMask | X.ButtonReleaseMask
                root.grab_button(-code, mask | lock, False, events, *modes, X.NONE, X.NONE, refusal)
        self._x.display.sync()
        return not refusal.get_error()

    def _code(self, chord: Chord) -> int:
        """0 if there is no such key."""
        if chord.key in _BUTTONS:
            return _BUTTONS[chord.key]
        places = self._x.display.keysym_to_keycodes(keysym_of(chord))
        # A key that is Caps Lock only with Shift has another job, such as changing the layout.
        codes = (code for code, level in places if chord.is_ordinary or level == 0)
        may_be_missing = len(chord.key) == 1 or chord.key == "Right Alt"  # AltGr on many layouts
        return int(next(codes, US_CODES[chord.key] + X11_OFFSET if may_be_missing else 0))

    def _handle(self, event: Event) -> None:
        if event.type in (X.KeyPress, X.ButtonPress):
            self._press(event.detail if event.type == X.KeyPress else -event.detail, event)
        elif event.type == X.ButtonRelease:
            self._release(-event.detail, event.time)
        elif event.type == X.KeyRelease and not self._is_repeat(event):
            self._release(event.detail, event.time)
        elif event.type == X.MappingNotify and event.request != X.MappingPointer:
            self._x.display.refresh_keyboard_mapping(event)
            self._grab()
        elif event.type == ge.GenericEventCode:
            self._inputs.see(event, self._down)

    def _press(self, code: int, event: Event) -> None:
        name = self._grabbed.get((code, event.state & sum(MODIFIER_MASKS.values())))
        if name and code not in self._down:
            self._inputs.uncount(code)
            self._pressed_at = self._pressed_at if self._down else time.monotonic()
            self._down[code] = press = Press(name, event.time)
            self._on_key(press.down())
            if self._chords[name].key == CAPS_LOCK:
                self._locked_before[code] = bool(event.state & X.LockMask)
                self._lock_capitals(self._locked_before[code])

    def _is_repeat(self, release: Event) -> bool:
        """A held key repeats as a release and a press at one time.

        Whether it is down now tells nothing, since the event may have waited for us.
        """
        return any(
            each.type == X.KeyPress and (each.detail, each.time) == (release.detail, release.time)
            for each in self._x.upcoming()
        )

    def _release(self, code: int, at_ms: int | None) -> None:
        if code not in self._down:
            return
        self._released_at = time.monotonic()
        # The grab ends with the first key. Without it, the release of a second would never come.
        alike = [each for each in self._down if (each > 0) == (code > 0)]
        for each in alike if code == alike[0] else [code]:
            if self._locked_before.pop(each, False):  # the server unlocks as the key comes up
                self._lock_capitals(True)
            self._on_key(self._down.pop(each).up(at_ms))

    def _lock_capitals(self, on: bool) -> None:
        self._capitals = self._capitals or Capitals()
        self._capitals.lock(on)

"""Takes the hotkeys out of the stream of all keys and buttons."""

import math
import time
from collections.abc import Mapping
from functools import partial

from dictation.chord import MODIFIERS, MOUSE_BUTTONS, Chord
from dictation.desktop.chord_watcher import ChordWatcher
from dictation.desktop.protocols import OnKey
from dictation.desktop.windows.clicks import Clicks
from dictation.desktop.windows.hooks import KEYBOARD, MOUSE, Hooks
from dictation.desktop.windows.programs import program_of
from dictation.desktop.windows.system import (
    KEYS,
    OURS,
    HookedKey,
    HookedMouse,
    System,
    held_modifiers,
    is_down,
    send,
    strike,
)
from dictation.errors import DictationError

_UNASSIGNED = 0xE8
_MIDDLE = 0x04
_MENU_KEYS = {"Left Alt": 0xA4, "Right Alt": 0xA5, "Left Super": 0x5B, "Right Super": 0x5C}
_MODIFIERS = {"Left Shift": 0xA0, "Right Shift": 0xA1, "Left Ctrl": 0xA2, "Right Ctrl": 0xA3}
_MODIFIERS |= _MENU_KEYS
_CODES = (
    {key: code for key, code in KEYS.items() if key not in MODIFIERS}
    | {button: _MIDDLE + index for index, button in enumerate(MOUSE_BUTTONS)}
    | _MODIFIERS
)
_LLKHF_UP = 0x80
# AltGr comes as a left Ctrl with this bit in its scan code, and then the right Alt.
_FROM_ALT_GR = 0x200
# Whether each of the messages for the middle and the side buttons is a press.
_BUTTON_MESSAGES = {0x207: True, 0x208: False, 0x20B: True, 0x20C: False}
_CLICK_AND_WHEEL_MESSAGES = (0x201, 0x204, 0x20A, 0x20E)
_SLOWEST_REPEAT_S = 0.9


class WindowsHotkeys:
    title = "Windows keyboard hook"
    asks_the_user = False

    def __init__(self, system: System) -> None:
        self._system = system
        self._watcher = ChordWatcher(_CODES)
        self._keys: set[str] = set()
        self._is_alt_gr = False
        self._lone_key: int | None = None
        """A modifier that is down as a hotkey."""
        self._last_key = 0
        """The one that went down last. Only that repeats."""
        self._repeated_at: float | None = None
        self._clicks = Clicks(system)
        filters = {KEYBOARD: self._takes_key, MOUSE: self._takes_button}
        self._hooks = Hooks(system, filters, self._needs_hook, self._check_for_missed_release)

    @property
    def held(self) -> bool:
        return self._watcher.held

    @property
    def other_inputs(self) -> int | None:
        if (clicks := self._clicks.count) is None or not self._hooks.are_set:
            return None
        return self._watcher.other_inputs + clicks

    def release_all(self) -> None:
        self._lone_key = None
        self._watcher.release_missed()

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        triggers = self._watcher.watch(chords, on_key)
        self._keys = {chord.key for chord in chords.values()}
        self._clicks.counts_middle_button = MOUSE_BUTTONS[0] not in self._keys
        self._hooks.renew_soon()
        if not self._hooks.start():
            raise DictationError(
                "Windows refused to show Dictation the keyboard.",
                "Allow it in your security software, or make a shortcut to “dictation toggle”.",
            )
        return triggers

    def close(self) -> None:
        self._hooks.close()
        self._clicks.close()

    # The rest runs on the hooks' thread.

    def _needs_hook(self, kind: int) -> bool:
        # One on the mouse makes the pointer wait for Python.
        return kind == KEYBOARD or bool(self._lone_key or self._keys.intersection(MOUSE_BUTTONS))

    def _takes_key(self, _message: int, details: int) -> bool:
        key = HookedKey.from_address(details)
        down = not key.flags & _LLKHF_UP
        if key.mark == OURS:
            return False
        is_repeat = down and key.key == self._last_key
        if down or key.key == self._last_key:
            self._last_key = key.key if down else 0
            self._repeated_at = time.monotonic() if is_repeat else None
        if key.key == _MODIFIERS["Left Ctrl"]:
            self._is_alt_gr = down and bool(key.scan & _FROM_ALT_GR)
            if key.scan & _FROM_ALT_GR:
                return False
        if key.key not in _MODIFIERS.values():
            return self._takes(key.key, down, key.time)
        self._see_modifier(key.key, down, key.time)
        return False

    def _takes_button(self, message: int, details: int) -> bool:
        if message in _CLICK_AND_WHEEL_MESSAGES:
            self._watcher.see_click(moves_caret=False)  # `Clicks` counts them
        if message not in _BUTTON_MESSAGES:
            return False
        mouse = HookedMouse.from_address(details)
        side_button = mouse.data >> 16  # 0 for the middle one
        return self._takes(_MIDDLE + side_button, _BUTTON_MESSAGES[message], mouse.time)

    def _takes(self, code: int, down: bool, at_ms: int) -> bool:
        held = held_modifiers(self._system)
        if self._is_alt_gr and "Ctrl" in held:  # it writes a letter, such as the Polish ź
            held = frozenset({"AltGr"})
        # Windows does not count a swallowed key as down, but it does count one that got past us
        # during a stall. It must then see the release too.
        got_past = is_down(self._system, code)
        is_taken = self._watcher.takes(code, down, held, at_ms, is_repeat=got_past)
        if is_taken and down and (held & {"Alt", "Super"} or len(held) > 1):
            self._keep_menu_shut()
        return is_taken and (down or not got_past)

    def _see_modifier(self, code: int, down: bool, at_ms: int) -> None:
        held = held_modifiers(self._system) - ({"Ctrl"} if self._is_alt_gr else set())
        begins = self._watcher.see_modifier(code, down, held, at_ms)
        if begins or (code == self._lone_key and not down):
            self._lone_key = code if begins else None
            self._hooks.renew_soon()  # a click would make it part of a shortcut
            if code in _MENU_KEYS.values():
                self._keep_menu_shut()

    def _keep_menu_shut(self) -> None:
        """With no key between their press and release, Alt and Super open a menu.

        Ctrl+Shift switches the layout.
        """
        send(self._system, strike(_UNASSIGNED))

    def _check_for_missed_release(self, was_unhooked: bool) -> None:
        self._watcher.other_inputs += was_unhooked  # the user may have typed meanwhile
        if not self._watcher.held:
            return
        system = self._system
        window = system.user32.GetForegroundWindow()  # there is none on the lock screen
        is_hidden = not window or program_of(system, window).is_above_us
        # A hook that answers late is passed over, and may not be told of that key at all.
        has_stopped = time.monotonic() - (self._repeated_at or math.inf) > _SLOWEST_REPEAT_S
        if is_hidden:
            self.release_all()
        elif was_unhooked or has_stopped:
            self._watcher.release_missed(partial(is_down, system))
            self._lone_key = self._lone_key if self._watcher.held else None

"""Watches all keys and clicks, without keeping any from other apps."""

import struct
from collections import deque
from collections.abc import Container, Mapping

from Xlib import X
from Xlib.ext import xinput, xtest

from dictation.desktop.chord_watcher import LoneModifier
from dictation.desktop.protocols import OnKey
from dictation.desktop.x11.connection import Connection, Event

OwnKeys = deque[int]
"""Keys that we have pressed ourselves, and not yet seen come back."""

_LAST_BUTTON = 3  # higher ones are the wheel, which does not move the caret
# By themselves, these open an app's menu or the desktop's.
_OPENS_MENU = (X.Mod1MapIndex, X.Mod4MapIndex)


class Inputs:
    """Counts what may have moved the caret, and follows a modifier that is a hotkey by itself."""

    def __init__(self, connection: Connection, own: OwnKeys, on_key: OnKey) -> None:
        self.count = 0
        self.lone = LoneModifier(on_key)
        self._x = connection
        self._own = own
        self._lone_names: Mapping[int, str] = {}
        self._modifiers: set[int] = set()
        self._menu_keys: set[int] = set()
        self._modifiers_down: set[int] = set()
        self._buttons_down: set[int] = set()
        self._last_counted = 0

    def watch(self, lone_names: Mapping[int, str]) -> bool:
        """Also after the layout has changed. False if this server does not show its inputs."""
        server = self._x.display
        mapping = server.get_modifier_mapping()
        self._lone_names = lone_names
        self._modifiers = {code for codes in mapping for code in codes} | set(lone_names)
        self._menu_keys = {code for index in _OPENS_MENU for code in mapping[index]}
        if not server.has_extension(xinput.extname):
            return False
        # From version 2.1, raw events also come while a button or key is grabbed.
        opcode = server.display.get_extension_major(xinput.extname)
        xinput.XIQueryVersion(server.display, opcode=opcode, major_version=2, minor_version=2)
        kinds = xinput.RawKeyPressMask | xinput.RawButtonPressMask
        if lone_names or self.lone.code is not None:
            kinds |= xinput.RawKeyReleaseMask | xinput.RawButtonReleaseMask
        self._x.root.xinput_select_events([(xinput.AllMasterDevices, kinds)])
        self._buttons_down.clear()
        self._modifiers_down = {code for code in self._modifiers_down if self._x.is_down(code)}
        return True

    def see(self, event: Event, held_hotkeys: Container[int]) -> None:
        _device, at_ms, code = struct.unpack_from("=HII", event.data)
        if event.evtype == xinput.RawButtonPress:
            self._buttons_down.add(code)
            self.lone.interrupt()
            if code <= _LAST_BUTTON:
                self.count, self._last_counted = self.count + 1, -code
        elif event.evtype == xinput.RawButtonRelease:
            self._buttons_down.discard(code)
        elif event.evtype == xinput.RawKeyRelease:
            self._modifiers_down.discard(code)
            if code == self.lone.code:
                self.lone.release(at_ms)
        elif self._own and self._own[0] == code:
            self._own.popleft()
        elif code in self._modifiers:
            self._press_modifier(code, at_ms)
        else:
            self.lone.interrupt()
            if code not in held_hotkeys:
                self.count, self._last_counted = self.count + 1, code

    def uncount(self, code: int) -> None:
        """That key, or that button if it is negative, has turned out to be a hotkey."""
        if self._last_counted == code:
            self.count, self._last_counted = self.count - 1, 0

    def release_missed(self) -> None:
        if self.lone.code is not None and not self._x.is_down(self.lone.code):
            self.lone.release(None)
        self.watch(self._lone_names)

    def _press_modifier(self, code: int, at_ms: int) -> None:
        is_alone = not (self._modifiers_down - {code} or self._buttons_down)
        self._modifiers_down.add(code)
        begins = self.lone.press(code, self._lone_names.get(code) if is_alone else None, at_ms)
        if begins and code in self._menu_keys:
            self._strike_unused_key()

    def _strike_unused_key(self) -> None:
        """With a key between its press and its release, a modifier opens no menu."""
        server = self._x.display
        codes = range(server.display.info.max_keycode, server.display.info.min_keycode, -1)
        unused = (c for c in codes if not any(server.keycode_to_keysym(c, i) for i in range(4)))
        if code := next(unused, None):
            self._own.append(code)
            xtest.fake_input(server, X.KeyPress, code)
            xtest.fake_input(server, X.KeyRelease, code)

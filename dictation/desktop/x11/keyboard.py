"""Pastes with Shift+Insert, which works in terminals too, and under every layout.

Typing instead would need the keymap changed for each foreign letter, and programs read that late.
"""

import threading
from contextlib import suppress
from functools import partial

from Xlib import XK, X, error
from Xlib.ext import xtest

from dictation.chord import Chord
from dictation.desktop.linux_keys import US_CODES, X11_OFFSET, keysym_of
from dictation.desktop.protocols import Focus, no_such_key
from dictation.desktop.x11.clipboard import Clipboard
from dictation.desktop.x11.connection import Connection, explained
from dictation.desktop.x11.inputs import OwnKeys
from dictation.desktop.x11.programs import process_id
from dictation.errors import DictationError

_PASTE = Chord(frozenset({"Shift"}), "Insert")
_MODIFIER_KEYSYMS = {
    "Ctrl": XK.XK_Control_L,
    "Alt": XK.XK_Alt_L,
    "Shift": XK.XK_Shift_L,
    "Super": XK.XK_Super_L,
}


class X11Keyboard:
    title = "X11 paste"
    knows_focus = pastes = True

    def __init__(self, own: OwnKeys) -> None:
        self._own = own
        self._x = Connection()
        self._lock = threading.Lock()
        if not all(map(self._x.display.has_extension, ("XTEST", "XFIXES"))):
            raise DictationError(
                "This X server lacks the XTEST or XFIXES extension.",
                "Turn them on in its configuration.",
            )
        self._clipboard = Clipboard()

    def focus(self) -> Focus | None:
        with self._lock, explained():
            try:
                return self._focus()
            except error.BadWindow:
                return None

    def _focus(self) -> Focus | None:
        root = self._x.root
        window = self._x.display.get_input_focus().focus
        if window == X.PointerRoot:  # there is no window manager
            window = root.query_pointer().child
        while not isinstance(window, int) and window != root:
            if names := window.get_wm_class():
                return Focus(window.id, names[1], self._process_of(window.id))
            parent = window.query_tree().parent
            if parent == root and window.get_wm_name():
                return Focus(window.id, "", self._process_of(window.id))
            window = parent
        return None

    def _process_of(self, window: int) -> int:
        with suppress(LookupError):
            return process_id(self._x, window)
        return 0

    def modifiers_held(self) -> bool:
        with self._lock, explained():
            modifiers = self._x.display.get_modifier_mapping()
            return self._x.is_down(*(code for codes in modifiers for code in codes if code))

    def prepare(self) -> None:
        with explained():
            self._clipboard.save()

    def write(self, text: str) -> None:
        self.prepare()
        if (focus := self.focus()) is None:
            raise DictationError("No window has the focus.", "Click in a text field.")
        assert isinstance(focus.window, int)
        with explained():
            self._clipboard.paste(text, focus.window, partial(self.press, _PASTE))

    def press(self, chord: Chord, times: int = 1) -> None:
        with self._lock, explained():
            server, codes = self._x.display, self._codes(chord)
            for _ in range(times):
                self._own.extend(codes)
                for code in codes:
                    xtest.fake_input(server, X.KeyPress, code)
                for code in reversed(codes):
                    xtest.fake_input(server, X.KeyRelease, code)
                server.sync()

    def hand_over_clipboard(self) -> None:
        self._clipboard.hand_over()

    def close(self) -> None:
        with suppress(DictationError), explained():
            self._clipboard.close()
            self._x.display.close()

    def _codes(self, chord: Chord) -> list[int]:
        server = self._x.display
        server.sync()
        for event in self._x.events():
            if event.type == X.MappingNotify and event.request == X.MappingKeyboard:
                server.refresh_keyboard_mapping(event)
        # Columns 0 to 3 are the first two layouts, each without and with Shift.
        places = (each for each in server.keysym_to_keycodes(keysym_of(chord)) if each[1] < 4)
        if place := next(places, None):
            code, needs_shift = place[0], place[1] % 2
        elif chord.key in US_CODES:
            code, needs_shift = US_CODES[chord.key] + X11_OFFSET, False
        else:
            raise no_such_key(chord)
        modifiers = chord.modifiers | {"Shift"} if needs_shift else chord.modifiers
        keysyms = (keysym for name, keysym in _MODIFIER_KEYSYMS.items() if name in modifiers)
        return [*map(server.keysym_to_keycode, keysyms), code]

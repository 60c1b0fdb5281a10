"""Types on a virtual keyboard whose keymap is made for the text, so no layout matters."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence

from dictation.chord import Chord
from dictation.desktop.linux_keys import MODIFIER_MASKS, US_CODES, X11_OFFSET, keysym_of
from dictation.desktop.protocols import Focus
from dictation.desktop.wayland.fcitx import composing_paused
from dictation.desktop.wayland.windows import MANAGER, Windows
from dictation.desktop.wayland.wire import Wayland, pack, shared_memory
from dictation.errors import DictationError

_MANAGER = "zwp_virtual_keyboard_manager_v1"
_CREATE = 0
_KEYMAP, _KEY, _MODIFIERS = 0, 1, 2
_XKB_TEXT = 1

# Linux key codes. Some programs go by the place of a key, so text uses only those of letters,
# digits and punctuation.
_PRINTING = (*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54))
_FIXED = {28: "Return", 57: "space", 42: "Shift_L", 29: "Control_L", 56: "Alt_L", 125: "Super_L"}
_MODIFIER_KEYS = {"Shift": 42, "Control": 29, "Mod1": 56, "Mod4": 125}

# A compositor disconnects a window that falls some thousand keys behind. So a sentence goes at
# once, but a page at a pace that editors keep up with.
_BURST = 32
_KEY_S = 0.001
_HEAD_START_S = 0.3
# A window that sees its first keyboard needs a moment to ask for its keys.
_INTRODUCTION_S = 0.1


class VirtualKeyboard:
    title = "Wayland virtual keyboard"
    pastes = False

    def __init__(self) -> None:
        self._wayland = Wayland()
        if not self._wayland.offers("wl_seat", _MANAGER):
            self._wayland.close()
            raise DictationError(
                "This compositor has no virtual keyboard.", "Use its RemoteDesktop portal."
            )
        self._windows = Windows() if self._wayland.offers(MANAGER) else None
        self.knows_focus = self._windows is not None
        self._asking = threading.Lock()
        self._keyboard = 0
        self._due_at = 0.0

    def focus(self) -> Focus | None:
        with self._asking:
            return self._windows.focus() if self._windows else None

    def modifiers_held(self) -> bool:
        return False  # each keyboard has modifiers of its own

    def prepare(self) -> None:
        if not self._keyboard:
            seat, manager = self._wayland.bind("wl_seat"), self._wayland.bind(_MANAGER)
            self._keyboard = self._wayland.new_id()
            self._wayland.send(manager, _CREATE, seat, self._keyboard)
            self._load_keymap({})
            self._wayland.sync()
            time.sleep(_INTRODUCTION_S)

    def write(self, text: str) -> None:
        self.prepare()
        with composing_paused() as catch_up:
            for piece in _pieces(text):
                codes = dict(zip(sorted(set(piece) - set(" \n")), _PRINTING, strict=False))
                self._load_keymap({code: f"U{ord(each):04X}" for each, code in codes.items()})
                strokes = {each: self._strike(code) for each, code in codes.items()}
                strokes[" "] = self._strike(US_CODES["Space"])
                # In a chat, Enter alone would send the message.
                strokes["\n"] = self._strike(US_CODES["Enter"], MODIFIER_MASKS["Shift"])
                self._send([strokes[character] for character in piece], catch_up)

    def press(self, chord: Chord, times: int = 1) -> None:
        self.prepare()
        code, mask = US_CODES.get(chord.key, _PRINTING[0]), 0
        for name in chord.modifiers:
            mask |= MODIFIER_MASKS[name]
        with composing_paused() as catch_up:
            self._load_keymap({code: _symbols_of(chord)})
            self._send([self._strike(code, mask)] * times, catch_up)

    def close(self) -> None:
        self._wayland.close()
        if self._windows:
            self._windows.close()

    def _load_keymap(self, symbols: dict[int, str]) -> None:
        keymap = _keymap(symbols | _FIXED).encode() + b"\0"
        with shared_memory(keymap) as memory:
            self._wayland.send(self._keyboard, _KEYMAP, _XKB_TEXT, len(keymap), fds=[memory])

    def _strike(self, code: int, modifiers: int = 0) -> bytes:
        now_ms = round(1000 * time.monotonic())
        key = b"".join(pack(self._keyboard, _KEY, now_ms, code, down) for down in (1, 0))
        return self._set_modifiers(modifiers) + key + self._set_modifiers(0) if modifiers else key

    def _set_modifiers(self, mask: int) -> bytes:
        return pack(self._keyboard, _MODIFIERS, mask, 0, 0, 0)

    def _send(self, strokes: Sequence[bytes], catch_up: Callable[[], None]) -> None:
        for start in range(0, len(strokes), _BURST):
            self._wayland.send_packed(
                b"".join([self._set_modifiers(0), *strokes[start : start + _BURST]])
            )
            self._wayland.sync()
            catch_up()
            self._due_at = max(self._due_at, time.monotonic() - _HEAD_START_S) + _BURST * _KEY_S
            time.sleep(max(0, self._due_at - time.monotonic()))


def _pieces(text: str) -> Iterator[str]:
    """Each has no more different characters than there are keys."""
    start, seen = 0, set[str]()
    for index, character in enumerate(text):
        if character not in seen and len(seen) == len(_PRINTING):
            yield text[start:index]
            start, seen = index, set()
        seen.add(character)
    yield text[start:]


def _symbols_of(chord: Chord) -> str:
    """The key's keysym, and that which it has with Shift."""
    if len(chord.key) == 1 and chord.key.isalpha():
        return f"{chord.keysym}, {chord.key}"
    return "Tab, ISO_Left_Tab" if chord.key == "Tab" else hex(keysym_of(chord))


def _keymap(symbols: dict[int, str]) -> str:
    codes = "".join(f"<K{code}> = {code + X11_OFFSET};" for code in {*_PRINTING, *symbols})
    keys = "".join(f"key <K{code}> {{[{symbol}]}};" for code, symbol in symbols.items())
    maps = "".join(f"modifier_map {name} {{<K{code}>}};" for name, code in _MODIFIER_KEYS.items())
    return (
        f"xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};"
        'xkb_types { include "basic" }; xkb_compatibility { include "basic" };'
        f"xkb_symbols {{ {keys} {maps} }}; }};"
    )

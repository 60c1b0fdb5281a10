"""Types on a virtual keyboard whose keymap is made for the text, so no layout matters."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from dictation.desktop.protocols import Focus, Key
from dictation.desktop.wayland.fcitx import composing_paused
from dictation.desktop.wayland.windows import MANAGER, Windows
from dictation.desktop.wayland.wire import Wayland, pack, shared_memory
from dictation.errors import DictationError

_MANAGER = "zwp_virtual_keyboard_manager_v1"
_CREATE = 0
_KEYMAP, _KEY, _MODIFIERS = 0, 1, 2
_XKB_TEXT = 1
_SHIFT_MASK = 1

# Linux key codes. Some programs go by the place of a key, so text uses only those of letters,
# digits and punctuation.
_PRINTING = (*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54))
_FIXED = {14: "BackSpace", 15: "Tab", 28: "Return", 42: "Shift_L", 57: "space"}
_CODES = {Key.BACKSPACE: 14, Key.TAB: 15, Key.ENTER: 28}
_SPACE = 57
_XKB_OFFSET = 8

# A compositor disconnects a window that falls some thousand keys behind. So a sentence goes at
# once, but a page at a pace that editors keep up with.
_BURST = 32
_KEY_S = 0.001
_HEAD_START_S = 0.3
# A window that sees its first keyboard needs a moment to ask for its keys.
_INTRODUCTION_S = 0.1


class VirtualKeyboard:
    title = "Wayland virtual keyboard"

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
        self._codes: dict[str, int] = {}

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
            self._load_keymap([])
            self._wayland.sync()
            time.sleep(_INTRODUCTION_S)

    def write(self, text: str) -> None:
        self.prepare()
        with composing_paused() as catch_up:
            for piece in _pieces(text):
                self._load_keymap(sorted(set(piece) - set(" \n")))
                self._send([self._strokes(character) for character in piece], catch_up)

    def press(self, key: Key, times: int) -> None:
        self.prepare()
        with composing_paused() as catch_up:
            self._send([self._strike(_CODES[key])] * times, catch_up)

    def close(self) -> None:
        self._wayland.close()
        if self._windows:
            self._windows.close()

    def _load_keymap(self, characters: Sequence[str]) -> None:
        self._codes = dict(zip(characters, _PRINTING, strict=False)) | {" ": _SPACE}
        symbols = {code: f"U{ord(character):04X}" for character, code in self._codes.items()}
        keymap = _keymap(symbols | _FIXED).encode() + b"\0"
        with shared_memory(keymap) as memory:
            self._wayland.send(self._keyboard, _KEYMAP, _XKB_TEXT, len(keymap), fds=[memory])

    def _strokes(self, character: str) -> bytes:
        if character != "\n":
            return self._strike(self._codes[character])
        # In a chat, Enter alone would send the message.
        return self._hold(_SHIFT_MASK) + self._strike(_CODES[Key.ENTER]) + self._hold(0)

    def _strike(self, code: int) -> bytes:
        now_ms = round(1000 * time.monotonic())
        return b"".join(pack(self._keyboard, _KEY, now_ms, code, down) for down in (1, 0))

    def _hold(self, mask: int) -> bytes:
        return pack(self._keyboard, _MODIFIERS, mask, 0, 0, 0)

    def _send(self, strokes: Sequence[bytes], catch_up: Callable[[], None]) -> None:
        for start in range(0, len(strokes), _BURST):
            self._wayland.send_packed(b"".join([self._hold(0), *strokes[start : start + _BURST]]))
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


def _keymap(symbols: dict[int, str]) -> str:
    codes = "".join(f"<K{code}> = {code + _XKB_OFFSET};" for code in chain(_PRINTING, _FIXED))
    keys = "".join(f"key <K{code}> {{[{symbol}]}};" for code, symbol in symbols.items())
    return (
        f"xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};"
        'xkb_types { include "basic" }; xkb_compatibility { include "basic" };'
        f"xkb_symbols {{ {keys} modifier_map Shift {{ <K42> }}; }}; }};"
    )

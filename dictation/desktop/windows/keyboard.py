"""Types into the window in front."""

import time
from collections.abc import Sequence
from ctypes import c_void_p
from itertools import chain

from dictation.chord import MODIFIERS, Chord
from dictation.desktop.protocols import Focus, no_such_key
from dictation.desktop.windows.programs import program_of
from dictation.desktop.windows.system import (
    KEYS,
    Input,
    System,
    held_modifiers,
    send,
    strike,
    stroke,
)
from dictation.errors import DictationError

_MODIFIER_BITS = {"Shift": 0x100, "Ctrl": 0x200, "Alt": 0x400}  # in an answer of VkKeyScanExW
# Windows 11's Notepad looks at a character late, and then finds a newer one in its place.
_SLOW_PROGRAM = "notepad"
_SLOW_GAP_S = 0.02
_MODIFIERS_S = 120.0


class WindowsKeyboard:
    title = "Windows SendInput"
    knows_focus = True
    pastes = False

    def __init__(self, system: System) -> None:
        self._system = system

    def focus(self) -> Focus | None:
        if not (window := self._system.user32.GetForegroundWindow()):
            return None
        program = program_of(self._system, window)
        return Focus(window, program.name, program.process_id)

    def modifiers_held(self) -> bool:
        return bool(held_modifiers(self._system))

    def prepare(self) -> None:
        """Nothing here is slow."""

    def write(self, text: str) -> None:
        self._type([_strokes_of(character) for character in text])

    def press(self, chord: Chord, times: int = 1) -> None:
        code, modifiers = KEYS.get(chord.key), set(chord.modifiers)
        if code is None:
            found = self._look_up(chord)
            code = found & 0xFF
            modifiers |= {name for name, bit in _MODIFIER_BITS.items() if found & bit}
        self._type([strike(*(KEYS[name] for name in MODIFIERS if name in modifiers), code)] * times)

    def close(self) -> None:
        """Nothing is kept open."""

    def _look_up(self, chord: Chord) -> int:
        """A mark's key, in the layout of the window in front. Each window can have its own."""
        user32 = self._system.user32
        thread = user32.GetWindowThreadProcessId(c_void_p(user32.GetForegroundWindow()), None)
        found = int(user32.VkKeyScanExW(ord(chord.key), c_void_p(user32.GetKeyboardLayout(thread))))
        if found == -1:
            raise no_such_key(chord)
        return found

    def _type(self, characters: Sequence[Sequence[Input]]) -> None:
        if not (window := self._system.user32.GetForegroundWindow()):
            raise DictationError("No window has the focus.", "Click in a text field.")
        program = program_of(self._system, window)
        if program.is_above_us:
            raise DictationError(
                "That window runs as administrator, and takes no keys from Dictation.",
                "Copy the text, and paste it yourself.",
            )
        if program.name.lower() != _SLOW_PROGRAM:
            self._send(list(chain.from_iterable(characters)))
            return
        for strokes in characters:
            self._wait_for_turn(window)
            self._send(strokes)
            time.sleep(_SLOW_GAP_S)

    def _wait_for_turn(self, window: int) -> None:
        """Between two characters, the user may press the hotkey again or go elsewhere."""
        gives_up_at = time.monotonic() + _MODIFIERS_S
        while self.modifiers_held():
            if time.monotonic() > gives_up_at:
                raise DictationError("A modifier key is still down.", "Press and release it.")
            time.sleep(_SLOW_GAP_S)
        if self._system.user32.GetForegroundWindow() != window:
            raise DictationError(
                "The focus moved while the text was being typed.",
                "Delete the part that has arrived, and say “insert that”.",
            )

    def _send(self, strokes: Sequence[Input]) -> None:
        if not send(self._system, strokes):
            raise DictationError("Windows did not take the keys.", "Click in a text field.")


def _strokes_of(character: str) -> list[Input]:
    if character == "\n":  # in a chat, Enter alone would send the message
        return strike(KEYS["Shift"], KEYS["Enter"])
    units = memoryview(character.encode("utf-16-le")).cast("H")
    return [stroke(unit=unit, up=up) for up in (False, True) for unit in units]

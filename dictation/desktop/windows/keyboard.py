"""Types into the window in front."""

import time
from collections.abc import Sequence
from itertools import chain

from dictation.desktop.protocols import Focus, Key
from dictation.desktop.windows.programs import program_of
from dictation.desktop.windows.system import (
    SHIFT,
    Input,
    System,
    held_modifiers,
    send,
    strike,
    stroke,
)
from dictation.errors import DictationError

_KEYS = {Key.ENTER: 0x0D, Key.TAB: 0x09, Key.BACKSPACE: 0x08}
# Windows 11's Notepad looks at a character late, and then finds a newer one in its place.
_SLOW_PROGRAM = "notepad"
_SLOW_GAP_S = 0.02
_MODIFIERS_S = 120.0


class WindowsKeyboard:
    title = "Windows SendInput"
    knows_focus = True

    def __init__(self, system: System) -> None:
        self._system = system

    def focus(self) -> Focus | None:
        window = self._system.user32.GetForegroundWindow()
        return Focus(window, program_of(self._system, window).name) if window else None

    def modifiers_held(self) -> bool:
        return bool(held_modifiers(self._system))

    def prepare(self) -> None:
        """Nothing here is slow."""

    def write(self, text: str) -> None:
        self._type([_strokes_of(character) for character in text])

    def press(self, key: Key, times: int) -> None:
        self._type([strike(_KEYS[key])] * times)

    def close(self) -> None:
        """Nothing is kept open."""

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
        return strike(SHIFT, _KEYS[Key.ENTER])
    units = memoryview(character.encode("utf-16-le")).cast("H")
    return [stroke(unit=unit, up=up) for up in (False, True) for unit in units]

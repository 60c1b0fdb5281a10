"""Finds hotkeys in the stream of all keys, for desktops that show it to us.

Times are the events' own, in milliseconds. None stands for a release that was missed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dictation.chord import Chord
from dictation.desktop.protocols import KeyAction, KeyEvent, OnKey
from dictation.errors import DictationError


@dataclass(frozen=True)
class Press:
    """Of a hotkey that is still down."""

    name: str
    at_ms: int

    def down(self) -> KeyEvent:
        return KeyEvent(self.name, KeyAction.DOWN)

    def up(self, at_ms: int | None) -> KeyEvent:
        if at_ms is None:
            return KeyEvent(self.name, KeyAction.UP)
        # Most of these clocks have 32 bits, and start again after 49 days.
        return KeyEvent(self.name, KeyAction.UP, (at_ms - self.at_ms) % 2**32 / 1000)


class LoneModifier:
    """Follows a modifier that is a hotkey by itself. Other apps get it too."""

    def __init__(self, on_key: OnKey) -> None:
        self.code: int | None = None
        """Of the key, while it is down."""
        self._on_key = on_key
        self._press = Press("", 0)
        self._is_alone = False

    def press(self, code: int, name: str | None, at_ms: int) -> bool:
        """Of any modifier; `name` is its binding, unless another is down. Whether that begins."""
        if code == self.code:  # it repeats
            return False
        if self.code is not None or not name:
            self.interrupt()
            return False
        self.code, self._press, self._is_alone = code, Press(name, at_ms), True
        self._on_key(self._press.down())
        return True

    def interrupt(self) -> None:
        """Another key or a button has been pressed."""
        if self._is_alone:
            self._is_alone = False
            self._on_key(KeyEvent(self._press.name, KeyAction.IN_SHORTCUT))

    def release(self, at_ms: int | None) -> None:
        if self.code is not None:
            self.code, self._is_alone = None, False
            self._on_key(self._press.up(at_ms))


class ChordWatcher:
    """`codes` has a number for each key and mouse button that can be a hotkey on this system."""

    def __init__(self, codes: Mapping[str, int]) -> None:
        self.other_inputs = 0
        self._codes = codes
        self._bound: dict[tuple[int, frozenset[str]], str] = {}
        self._keys = {code: key for key, code in codes.items()}
        self._on_key: OnKey = lambda _event: None
        self._down: dict[int, Press] = {}
        self._lone = LoneModifier(lambda event: self._on_key(event))

    @property
    def held(self) -> bool:
        return bool(self._down) or self._lone.code is not None

    def watch(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        if missing := [chord.key for chord in chords.values() if chord.key not in self._codes]:
            raise DictationError(
                f"This system has no {missing[0]} key that can be a hotkey.",
                "Choose another hotkey in the settings.",
            )
        self._bound = {(self._codes[c.key], c.modifiers): name for name, c in chords.items()}
        self._on_key = on_key
        return {name: str(chord) for name, chord in chords.items()}

    def takes(
        self, code: int, down: bool, modifiers: frozenset[str], at_ms: int, is_repeat: bool = False
    ) -> bool:
        """Whether this key or button is ours, and must be kept from the app with the focus."""
        if code in self._down:
            if not down:
                self._on_key(self._down.pop(code).up(at_ms))
            return True
        if down:
            self._lone.interrupt()
        name = self._bound.get((code, modifiers)) if down else None
        if not name:
            self.other_inputs += down
        elif not is_repeat:  # the end of a long hold would pass for a tap
            self._down[code] = press = Press(name, at_ms)
            self._on_key(press.down())
        return name is not None

    def see_modifier(self, code: int, down: bool, modifiers: frozenset[str], at_ms: int) -> bool:
        """Whether it begins a hotkey. `modifiers` may include the key's own, or not yet."""
        if not down:
            if code == self._lone.code:
                self._lone.release(at_ms)
            return False
        own = self._keys.get(code, "").split()[-1:]
        name = None if modifiers.difference(own) else self._bound.get((code, frozenset()))
        return self._lone.press(code, name, at_ms)

    def see_click(self, *, moves_caret: bool = True) -> None:
        """A mouse button that cannot be a hotkey, or the wheel."""
        self.other_inputs += moves_caret
        self._lone.interrupt()

    def release_missed(self, is_still_down: Callable[[int], bool] = lambda _code: False) -> None:
        if self._lone.code is not None and not is_still_down(self._lone.code):
            self._lone.release(None)
        for code in list(self._down):
            if not is_still_down(code) and (press := self._down.pop(code, None)):
                self._on_key(press.up(None))

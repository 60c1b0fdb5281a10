"""Finds hotkeys in the stream of all keys, for desktops that show it to us."""

from collections.abc import Mapping

from dictation.chord import IN_SHORTCUT, Chord
from dictation.desktop.protocols import OnKey
from dictation.errors import DictationError


class LoneModifier:
    """Follows a modifier that is a hotkey by itself. Other apps get it too."""

    def __init__(self, on_key: OnKey) -> None:
        self.code: int | None = None
        """Of the key, while it is down."""
        self._on_key = on_key
        self._name = ""
        self._is_alone = False

    def press(self, code: int, name: str | None) -> bool:
        """Of any modifier; `name` is its binding, unless another is down. Whether that begins."""
        if code == self.code:  # it repeats
            return False
        if self.code is not None or not name:
            self.interrupt()
            return False
        self.code, self._name, self._is_alone = code, name, True
        self._on_key(name, True)
        return True

    def interrupt(self) -> None:
        """Another key or a button has been pressed."""
        if self._is_alone:
            self._is_alone = False
            self._on_key(IN_SHORTCUT, True)

    def release(self) -> None:
        if self.code is not None:
            self.code, self._is_alone = None, False
            self._on_key(self._name, False)


class ChordWatcher:
    """`codes` has a number for each key and mouse button that can be a hotkey on this system."""

    def __init__(self, codes: Mapping[str, int]) -> None:
        self.other_inputs = 0
        self._codes = codes
        self._bound: dict[tuple[int, frozenset[str]], str] = {}
        self._keys = {code: key for key, code in codes.items()}
        self._on_key: OnKey = lambda _name, _down: None
        self._down: dict[int, str] = {}
        self._lone = LoneModifier(lambda name, down: self._on_key(name, down))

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

    def takes(self, code: int, down: bool, modifiers: frozenset[str]) -> bool:
        """Whether this key or button is ours, and must be kept from the app with the focus."""
        if code in self._down:
            if not down:
                self._on_key(self._down.pop(code), False)
            return True
        if down:
            self._lone.interrupt()
        name = self._bound.get((code, modifiers)) if down else None
        if name:
            self._down[code] = name
            self._on_key(name, True)
        else:
            self.other_inputs += down
        return name is not None

    def see_modifier(self, code: int, down: bool, modifiers: frozenset[str]) -> bool:
        """Whether it begins a hotkey. `modifiers` may include the key's own, or not yet."""
        if not down:
            if code == self._lone.code:
                self._lone.release()
            return False
        own = self._keys.get(code, "").split()[-1:]
        is_alone = not modifiers.difference(own)
        return self._lone.press(code, self._bound.get((code, frozenset())) if is_alone else None)

    def see_click(self, *, moves_caret: bool = True) -> None:
        """A mouse button that cannot be a hotkey, or the wheel."""
        self.other_inputs += moves_caret
        self._lone.interrupt()

    def release_all(self) -> None:
        """For when keys were missed."""
        self._lone.release()
        while self._down:
            self._on_key(self._down.popitem()[1], False)

"""Finds hotkeys in the stream of all keys, for desktops that show it to us."""

from collections.abc import Mapping

from dictation.chord import Chord
from dictation.desktop.protocols import OnKey
from dictation.errors import DictationError


class ChordWatcher:
    def __init__(self, codes: Mapping[str, int]) -> None:
        self.other_inputs = 0
        self._codes = codes
        self._bound: dict[tuple[int, frozenset[str]], str] = {}
        self._on_key: OnKey = lambda _name, _down: None
        self._down: dict[int, str] = {}

    @property
    def held(self) -> bool:
        return bool(self._down)

    def watch(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        if missing := [chord.key for chord in chords.values() if chord.key not in self._codes]:
            raise DictationError(
                f"This system has no {missing[0]} key.", "Choose another hotkey in the settings."
            )
        self._bound = {(self._codes[c.key], c.modifiers): name for name, c in chords.items()}
        self._on_key = on_key
        return {name: str(chord) for name, chord in chords.items()}

    def takes(self, code: int, down: bool, modifiers: frozenset[str]) -> bool:
        """Whether this key is ours, and must be kept from the app with the focus."""
        if code in self._down:
            if not down:
                self._on_key(self._down.pop(code), False)
            return True
        name = self._bound.get((code, modifiers)) if down else None
        if name:
            self._down[code] = name
            self._on_key(name, True)
        else:
            self.other_inputs += down
        return name is not None

    def release_all(self) -> None:
        """For when keys were missed."""
        while self._down:
            self._on_key(self._down.popitem()[1], False)

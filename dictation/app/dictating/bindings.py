"""Takes the hotkeys."""

import threading
from collections.abc import Callable, Mapping

from dictation.chord import parse_chord
from dictation.desktop.protocols import Hotkeys, OnKey
from dictation.errors import DictationError

DICTATE, CANCEL = "dictate", "cancel"


class Bindings:
    """Binds in the background, since the desktop may ask the user first."""

    def __init__(
        self, hotkeys: Hotkeys, on_key: OnKey, on_bound: Callable[[DictationError | None], None]
    ) -> None:
        self.trigger = ""
        self.asks_the_user = hotkeys.asks_the_user
        self._hotkeys = hotkeys
        self._on_key = on_key
        self._on_bound = on_bound
        self._wanted: Mapping[str, str] = {}
        self._lock = threading.Lock()

    def bind(self, hotkey: str, cancel_key: str) -> None:
        """An empty key is left unbound."""
        self._wanted = {DICTATE: hotkey, CANCEL: cancel_key}
        threading.Thread(target=self._bind, name="bindings", daemon=True).start()

    def release_all(self) -> None:
        self._hotkeys.release_all()

    def _bind(self) -> None:
        with self._lock:
            try:
                chords = {name: parse_chord(text) for name, text in self._wanted.items() if text}
                self.trigger = self._hotkeys.bind(chords, self._on_key).get(DICTATE, "")
            except DictationError as error:
                self.trigger = ""
                self._on_bound(error)
            else:
                self._on_bound(None)

"""Registers the hotkeys with the desktop."""

from collections.abc import Callable, Mapping
from functools import partial

from dictation.app.work_thread import Work, WorkThread
from dictation.chord import check_keys, parse_chord
from dictation.desktop.protocols import ChangingHotkeys, Hotkeys, KeyEvent, OnKey
from dictation.desktop.sleep import SleepWatch
from dictation.errors import DictationError
from dictation.storage.settings import Settings

DICTATE, CANCEL, ACCEPT = "dictate", "cancel", "accept"


class Bindings:
    """Binds the keys on a thread of its own, since the desktop may ask the user first."""

    def __init__(
        self,
        hotkeys: Hotkeys,
        sleeps: SleepWatch,
        on_key: OnKey,
        on_bound: Work,
        on_problem: Callable[[DictationError], None],
    ) -> None:
        self.trigger = self._refused = ""
        self._hotkeys = hotkeys
        self._sleeps = sleeps
        self._sleeps_seen = sleeps.count
        self._on_key = on_key
        self._wanted: Mapping[str, str] | None = None
        self._thread = WorkThread("bindings", on_problem, on_bound)
        if isinstance(hotkeys, ChangingHotkeys):
            hotkeys.watch(lambda: self._thread.post(lambda: self._bind(self._wanted or {})))

    def accept_key(self, settings: Settings) -> str:
        """The key that accepts an offer. Empty if it is taken, or binding it needs a dialog."""
        is_taken = settings.accept_key in (settings.hotkey, settings.cancel_key, self._refused)
        return "" if is_taken or self._hotkeys.asks_the_user else settings.accept_key

    def reconcile(self, settings: Settings, *, paused: bool, offering: bool = False) -> None:
        """Bind the keys if they have changed, and let go of them if the machine has slept."""
        wanted = {DICTATE: settings.hotkey, CANCEL: settings.cancel_key}
        if self._hotkeys.held:  # its release could be lost between two bindings
            offering = ACCEPT in (self._wanted or {})
        if offering and (key := self.accept_key(settings)):
            wanted[ACCEPT] = key
        if paused and not self._hotkeys.asks_the_user:
            wanted = {}
        if wanted != self._wanted:
            self._wanted = wanted
            self._thread.post(partial(self._bind, wanted))
        if (sleeps := self._sleeps.count) != self._sleeps_seen:
            self._sleeps_seen = sleeps
            self._thread.post(self._hotkeys.release_all)

    def close(self) -> None:
        self._thread.close(0)

    def _bind(self, keys: Mapping[str, str]) -> None:
        """An empty key is left unbound."""
        try:
            check_keys(keys.get(DICTATE, ""), keys.get(CANCEL, ""))
            chords = {name: parse_chord(text) for name, text in keys.items() if text}
            self.trigger = self._hotkeys.bind(chords, self._pass_on).get(DICTATE, "")
        except DictationError:
            self.trigger = ""
            if ACCEPT in keys:  # the other keys must not be lost with it
                self._refused = keys[ACCEPT]
                self._bind({name: text for name, text in keys.items() if name != ACCEPT})
            raise

    def _pass_on(self, event: KeyEvent) -> None:
        self._sleeps_seen = self._sleeps.count  # this key has been seen since the last sleep
        self._on_key(event)

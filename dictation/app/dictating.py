"""Dictating into other apps: the hotkeys, and where and how each utterance is to be written."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dictation.app.delivery import Delivery, Parcel
from dictation.chord import parse_chord
from dictation.decoding.tokens import TokenTable
from dictation.desktop.protocols import Focus, Hotkeys, OnKey
from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.storage.settings import Profile, Settings
from dictation.text.commands import Commands
from dictation.text.composing import Composer

DICTATE, CANCEL = "dictate", "cancel"


@dataclass(frozen=True)
class Aim:
    """Where an utterance goes. It is taken as the speech begins."""

    focus: Focus | None
    profile: Profile


def take_aim(delivery: Delivery, settings: Settings) -> Aim | None:
    """None if one of our own windows has the focus."""
    if delivery.own_window_is_active:
        return None
    focus = delivery.typist.focus()
    return Aim(focus, settings.profile_for(focus.app if focus else ""))


def parcel_of(final: Event, aim: Aim, commands: Commands, tokens: TokenTable) -> Parcel:
    composer = Composer(
        commands=commands,
        is_common=tokens.prefers_lower_case,
        kept={w.text for w in final.words if w.hotword and w.hotword not in commands.phrases},
        prose=aim.profile.prose,
        line_breaks=aim.profile.line_breaks,
    )
    return Parcel(final.text, composer, aim.focus)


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

"""Hotkeys through the GlobalShortcuts portal."""

from collections.abc import Mapping
from typing import Any

from dictation.chord import MODIFIERS, Chord
from dictation.desktop.portal.bus import Portal, plain
from dictation.desktop.protocols import OnKey
from dictation.errors import DictationError

_MODIFIER_NAMES = dict(zip(MODIFIERS, ("CTRL", "ALT", "SHIFT", "LOGO"), strict=True))
_BY_HAND = (
    "Bind keys to “dictation toggle” and “dictation cancel” in your desktop's settings. In sway: "
    "“bindsym --no-repeat F9 exec dictation start” and “bindsym --release F9 exec dictation stop”."
)


class PortalHotkeys:
    title = "GlobalShortcuts portal"
    asks_the_user = True
    other_inputs = 0

    def __init__(self) -> None:
        self._session: str | None = None
        self._on_key: OnKey = lambda _name, _down: None
        self._down: set[str] = set()
        missing = DictationError("This desktop does not let apps have global hotkeys.", _BY_HAND)
        try:
            self._portal = Portal(self._on_signal)
        except DictationError as error:
            raise missing from error
        if not self._portal.offers("GlobalShortcuts"):
            self._portal.close()
            raise missing

    @property
    def held(self) -> bool:
        return bool(self._down)

    def bind(self, chords: Mapping[str, Chord], on_key: OnKey) -> Mapping[str, str]:
        # A session can be bound only once.
        if self._session:
            self._portal.close_session(self._session)
        self._on_key, self._down, self._session = on_key, set(), None
        if not chords:
            return {}
        self._session = self._portal.create_session("GlobalShortcuts")
        wanted = [
            (
                name,
                {
                    "description": ("s", name.capitalize()),
                    "preferred_trigger": ("s", _trigger(chord)),
                },
            )
            for name, chord in chords.items()
        ]
        results = self._session and self._portal.request(
            "GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", self._session, wanted, "", options={}
        )
        if not results or not results.get("shortcuts"):
            raise DictationError("The desktop did not grant the hotkeys.", _BY_HAND)
        granted = results["shortcuts"]
        return {name: plain(details).get("trigger_description", "") for name, details in granted}

    def release_all(self) -> None:
        self._on_signal("GlobalShortcuts.Deactivated", (self._session,))

    def close(self) -> None:
        self._portal.close()

    def _on_signal(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if not arguments or arguments[0] != self._session:
            return
        if signal == "GlobalShortcuts.Activated" and arguments[1] not in self._down:
            self._down.add(arguments[1])
            self._on_key(arguments[1], True)
        elif signal in ("GlobalShortcuts.Deactivated", "Session.Closed"):
            for name in self._down & set(arguments[1:2] or self._down):
                self._down.discard(name)
                self._on_key(name, False)


def _trigger(chord: Chord) -> str:
    held = (name for modifier, name in _MODIFIER_NAMES.items() if modifier in chord.modifiers)
    return "+".join([*held, chord.keysym])

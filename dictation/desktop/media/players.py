"""Pauses and resumes the players that follow MPRIS, as browsers and most others on Linux do."""

import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MatchRule,
    Properties,
    message_bus,
    new_method_call,
)
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_PREFIX = "org.mpris.MediaPlayer2."
# One stands for the other players, and one for those on the user's phone.
_NOT_HERE = (f"{_PREFIX}playerctld", f"{_PREFIX}kdeconnect")
_PATH, _PLAYER = "/org/mpris/MediaPlayer2", f"{_PREFIX}Player"
_PATIENCE_S = 3
_POLL_S = 0.02


class Players:
    """For one pause. A player is known by its connection and its bus, so never taken for another.

    Failures of the bus raise OSError. A player that fails is passed over.
    """

    def __init__(self) -> None:
        try:
            self._bus = open_dbus_connection("SESSION")
        except (KeyError, ValueError, RuntimeError) as error:  # there is no address that it knows
            raise OSError("there is no session bus") from error
        self._changes: deque[Any] = deque()
        rule = MatchRule(type="signal", member="PropertiesChanged", path=_PATH)
        self._bus.filter(rule, queue=self._changes)
        self._ask(message_bus.AddMatch(rule))
        self._bus_id: str = self._ask(message_bus.GetId())

    def playing(self) -> list[str]:
        found = set()
        for name in self._ask(message_bus.ListNames()):
            if name.startswith(_PREFIX) and not name.startswith(_NOT_HERE):
                with suppress(DBusErrorResponse, TimeoutError):
                    owner = self._ask(message_bus.GetNameOwner(name))
                    if self._status(owner) == "Playing":
                        found.add(f"{self._bus_id}{owner}")
        return sorted(found)

    def pause(self, players: Iterable[str]) -> None:
        for owner in self._owners(players):
            with suppress(DBusErrorResponse, TimeoutError):
                self._ask(new_method_call(_address(owner), "Pause"))

    def resume(self, players: Iterable[str]) -> None:
        """Not those that the user has started or stopped meanwhile."""
        resumed = []
        for owner in self._owners(players):
            # One that still says "Playing", or nothing, may only be slow to pause.
            if self._status(owner) != "Stopped" and not self._was_taken_over(owner):
                with suppress(DBusErrorResponse, TimeoutError):
                    self._ask(new_method_call(_address(owner), "Play"))
                    resumed.append(owner)
        # Until they say so, the next pause would take them for paused by the user.
        gives_up_at = time.monotonic() + _PATIENCE_S
        while "Paused" in map(self._status, resumed) and time.monotonic() < gives_up_at:
            time.sleep(_POLL_S)

    def close(self) -> None:
        self._bus.close()

    def _owners(self, players: Iterable[str]) -> list[str]:
        ours = (each for each in players if each.startswith(f"{self._bus_id}:"))
        return [each.removeprefix(self._bus_id) for each in ours]

    def _status(self, owner: str) -> object:
        with suppress(DBusErrorResponse, TimeoutError):
            return self._ask(Properties(_address(owner)).get("PlaybackStatus"))[1]
        return None

    def _was_taken_over(self, owner: str) -> bool:
        statuses = [
            each.body[1]["PlaybackStatus"][1]
            for each in self._changes
            if each.header.fields.get(HeaderFields.sender) == owner
            and each.header.fields.get(HeaderFields.signature) == "sa{sv}as"
            and "PlaybackStatus" in each.body[1]
        ]
        return "Paused" in statuses and set(statuses[statuses.index("Paused") :]) != {"Paused"}

    def _ask(self, message: Any) -> Any:
        answer = unwrap_msg(self._bus.send_and_get_reply(message, timeout=_PATIENCE_S))
        return answer[0] if answer else None


def _address(owner: str) -> Any:
    return DBusAddress(_PATH, owner, _PLAYER)

"""Shares the captions with the room."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.storage.settings import Settings
from dictation.web.networks import Network, check_not_private

if TYPE_CHECKING:
    from dictation.web.room import Room


@dataclass(frozen=True)
class Shared:
    network: Network
    address: str
    obs_address: str
    may_save: bool
    readers: int

    @property
    def sign(self) -> str:
        return f"Shared, {self.readers} reading"


class Sharing:
    """Runs the readers' server. Call it on the captions' thread; any may read `shared`."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._room: Room | None = None

    @property
    def shared(self) -> Shared | None:
        if (room := self._room) is None:
            return None
        return Shared(room.network, room.address, room.obs_address, room.may_save, room.readers)

    def start(self, network: Network, *, may_save: bool) -> None:
        """Begin sharing. If it is already on, on the same network, the address stays."""
        from dictation.web.room import Room  # late: it brings the web server

        check_not_private(is_private=self._settings().private)
        if not (self._room and self._room.network == network):
            self.stop()
            self._room = Room(network, may_save=may_save)
        self._room.may_save = may_save

    def stop(self) -> None:
        if self._room:
            self._room.close()
            self._room = None

    def show(self, event: Event, source: str) -> None:
        settings = self._settings()
        if self._room and not settings.private:
            self._room.show(replace(event, language="en") if settings.translate else event, source)

    def stop_if_private(self) -> None:
        if self._room and self._settings().private:
            self.stop()
            raise DictationError(
                "Sharing has stopped, since private mode is on.", "Turn that off to share again."
            )

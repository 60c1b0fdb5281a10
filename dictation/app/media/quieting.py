"""Changes other programs' sound, and notes each change on disk before making it."""

import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dictation.app.media.changes import Changes, changes_file, changes_path
from dictation.desktop.media.volumes import plan_lowering, put_back, system_mixer
from dictation.storage.settings import PAUSE

if TYPE_CHECKING:
    from dictation.desktop.media.players import Players


class Quieting:
    def __init__(self, folder: Path, app_process: int) -> None:
        self._folder = folder
        self._file = changes_file(folder)
        self._mixer = system_mixer(app_process)
        self._changes = Changes()
        self._players: Players | None = None

    @property
    def has_changes(self) -> bool:
        return self._changes != Changes()

    def load(self) -> None:
        """Load the changes that an earlier run could not undo."""
        self._changes = self._file.load() or Changes()

    def begin(self, how: str) -> None:
        with suppress(OSError):  # players can be paused without a sound server
            if self._mixer.is_captioned():
                return
        if how == PAUSE and sys.platform == "linux":
            self._players = _open_players()
            self._note(replace(self._changes, paused=tuple(self._players.playing())))
            self._players.pause(self._changes.paused)
        else:
            plan = plan_lowering(self._mixer)
            self._note(replace(self._changes, lowered=(*self._changes.lowered, *plan)))
            for each in plan:
                self._mixer.set_levels(each.stream, each.levels)

    def undo(self) -> None:
        noted, players, self._players = self._changes, self._players, None
        self._changes = replace(noted, paused=())  # without the bus, its players are gone too
        try:
            if noted.paused or players:
                with closing(players or _open_players()) as opened:
                    opened.resume(noted.paused)
            if noted.lowered:
                self._changes = Changes(lowered=tuple(put_back(self._mixer, noted.lowered)))
        finally:
            if not self.has_changes:
                self._mixer.close()
                changes_path(self._folder).unlink(missing_ok=True)
            elif self._changes != noted:
                self._file.save(self._changes)

    def _note(self, changes: Changes) -> None:
        self._file.save(changes)
        self._changes = changes


def _open_players() -> "Players":
    from dictation.desktop.media.players import Players

    return Players()

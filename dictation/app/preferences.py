"""The one copy of the user's settings, hotwords and commands, and the saving of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from dictation.app.hotword_book import HotwordBook
from dictation.app.work_thread import WorkThread
from dictation.errors import DictationError
from dictation.storage.commands import read_commands
from dictation.storage.files import StoredFile
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.settings import settings_file
from dictation.text.commands import Commands

T = TypeVar("T")

RETRY_S = 5.0


class Preferences:
    """Any thread may read them. A change counts at once, and is saved on the thread `disk`."""

    def __init__(
        self, folder: Path, disk: WorkThread, on_problem: Callable[[DictationError], None]
    ) -> None:
        self._disk = disk
        self._on_problem = on_problem
        settings, hotwords = settings_file(folder), hotwords_file(folder)
        self.settings, problem = settings.load_for_start()
        if problem:
            on_problem(problem)
        saved: SavedHotwords | None = self._attempt(hotwords.load)
        self.hotwords = HotwordBook(saved or SavedHotwords())
        self.hotwords.watch(self.save)
        self._commands = self._attempt(partial(read_commands, folder)) or read_commands()
        self._settings_saver = _Saver(settings, self.settings)
        self._hotwords_saver = _Saver(hotwords, self.hotwords.saved())

    @property
    def commands_in_use(self) -> Mapping[str, Commands]:
        """By language."""
        return self._commands if self.settings.commands else {}

    def change_settings(self, /, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.save()

    def save(self) -> None:
        """What cannot be saved is tried again until it can."""
        self._disk.post(self._save)

    def _save(self) -> None:
        self._attempt(lambda: self._settings_saver.save(self.settings))
        self._attempt(lambda: self._hotwords_saver.save(self.hotwords.saved()))
        if self._settings_saver.unsaved or self._hotwords_saver.unsaved:
            self._disk.post_later(RETRY_S, self._save)

    def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except DictationError as error:
            self._on_problem(error)
            return None


@dataclass
class _Saver(Generic[T]):
    file: StoredFile[T]
    on_disk: T
    unsaved: T | None = None

    def save(self, value: T) -> None:
        """A failure is raised once for each value."""
        try:
            if value != self.on_disk:
                self.file.save(value)
        except DictationError:
            told, self.unsaved = self.unsaved, value
            if value != told:
                raise
        else:
            self.on_disk, self.unsaved = value, None

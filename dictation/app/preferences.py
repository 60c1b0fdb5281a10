"""The one copy of the user's settings, hotwords and commands, and the saving of them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from dictation.app.hotword_book import HotwordBook
from dictation.app.work_thread import WorkThread
from dictation.errors import DictationError
from dictation.storage.commands import read_commands
from dictation.storage.files import copies_set_aside, delete_files, set_aside
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.own_commands import OwnCommand, save_own_commands
from dictation.storage.settings import settings_file
from dictation.text.commands import Commands

T = TypeVar("T")

RETRY_S = 5.0
WATCH_S = 1.0
# An editor that saves as one types passes through `history_days = 3` on the way to 365.
EDIT_SETTLES_S = 60.0
_SAVING_S = 5.0


class Preferences:
    """Any thread may read them. A change counts at once, and is saved on the thread `disk`.

    The settings file is watched, and edits by hand are merged with the changes made here.
    """

    def __init__(
        self,
        folder: Path,
        disk: WorkThread,
        on_problem: Callable[[DictationError], None],
        on_edit: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_edit` says that `settings` has changed because its file has."""
        self._folder = folder
        self._disk = disk
        self._on_problem = on_problem
        self._on_edit = on_edit
        self._settings_file, self._hotwords_file = settings_file(folder), hotwords_file(folder)
        self.settings, problem = self._settings_file.load_for_start()
        if problem:
            on_problem(problem)
        saved: SavedHotwords | None = self._attempt(self._hotwords_file.load)
        self._saved_hotwords = saved or SavedHotwords()
        self.hotwords = HotwordBook(self._saved_hotwords)
        self.hotwords.watch(self.save)
        commands = self._attempt(partial(read_commands, folder, on_problem))
        self._commands = commands or read_commands()
        self._lock = threading.Lock()
        self._unsaved_settings: dict[str, Any] = {}
        self._is_file_understood = self.settings.is_understood
        self._failures: set[str] = set()
        disk.post(self._watch)

    @property
    def commands_in_use(self) -> Mapping[str, Commands]:
        """The spoken commands, by language."""
        return self._commands if self.settings.commands else {}

    def save_own_commands(self, commands: Sequence[OwnCommand]) -> None:
        """They count from the next utterance. This waits, and raises `DictationError`."""
        save_own_commands(self._folder, commands)
        self._commands = read_commands(self._folder, self._on_problem)

    def change_settings(self, /, **changes: Any) -> None:
        with self._lock:
            before, self.settings = self.settings, replace(self.settings, **changes)
            self._unsaved_settings |= {k: v for k, v in changes.items() if v != getattr(before, k)}
        self.save()

    def save(self) -> None:
        """Save in the background, and keep retrying if that fails."""
        self._disk.post(self._save)

    def flush(self) -> list[str]:
        """Try once more to save, and wait. Gives the names of what is still not on disk."""
        self.save()
        self._disk.catch_up(_SAVING_S)
        is_unsaved = {
            "settings": bool(self._unsaved_settings),
            "hotwords": self.hotwords.lists != self._saved_hotwords.lists,
        }
        return [name for name in is_unsaved if is_unsaved[name]]

    def delete_hotwords(self) -> None:
        self.hotwords.clear()
        self._disk.catch_up(_SAVING_S)
        path = self._hotwords_file.path
        delete_files([path, *copies_set_aside(path), *copies_set_aside(path, "edited")])

    def _watch(self) -> None:
        self._disk.post_later(WATCH_S, self._watch)
        self._take_edits()

    def _take_edits(self) -> None:
        if not self._settings_file.was_edited():
            return
        edited, problem = self._settings_file.load_again(self.settings)
        with self._lock:
            self.settings = replace(edited, is_understood=False, **self._unsaved_settings)
        self._is_file_understood = problem is None
        self._disk.post_later(EDIT_SETTLES_S, self._allow_deleting)
        self._on_edit()
        if problem:
            self._on_problem(problem)

    def _allow_deleting(self) -> None:
        with self._lock:
            self.settings = replace(self.settings, is_understood=self._is_file_understood)
        self._on_edit()

    def _save(self) -> None:
        """A failure is reported once, and again only after a save has worked."""
        told, self._failures = self._failures, set()
        for save in (self._save_settings, self._save_hotwords):
            try:
                save()
            except DictationError as error:
                self._failures.add(error.cause)
                self._disk.post_later(RETRY_S, self._save)
                if error.cause not in told:
                    self._on_problem(error)

    def _save_settings(self) -> None:
        self._take_edits()
        with self._lock:
            settings, changes = self.settings, list(self._unsaved_settings)
        if changes:
            self._settings_file.save(settings)
            with self._lock:
                for name in changes:
                    if self._unsaved_settings[name] == getattr(settings, name):
                        del self._unsaved_settings[name]

    def _save_hotwords(self) -> None:
        file, hotwords = self._hotwords_file, self.hotwords.saved()
        if hotwords == self._saved_hotwords:
            return
        if file.was_edited() and file.path.exists():
            copy = set_aside(file.path, "edited")
            self._on_problem(
                DictationError(
                    f"{file.path} was changed by another program, and is now {copy.name}.",
                    "Import that file to get its terms.",
                )
            )
        file.save(hotwords)
        self._saved_hotwords = hotwords

    def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except DictationError as error:
            self._on_problem(error)
            return None

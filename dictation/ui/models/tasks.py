"""Downloads, imports, removes and measures models in the background, one thing at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dictation.app.controller import Controller
from dictation.errors import CancelledError, explained
from dictation.models.catalogue import catalogue
from dictation.models.progress import Progress, Watcher
from dictation.models.speed import Speeds, measure
from dictation.pipeline.scheduler import Priority
from dictation.ui.bridge import Bridge
from dictation.ui.pickers import model_title


class ModelTasks(QObject):
    """It outlives the manager's dialog, so closing that stops no download."""

    changed = Signal()

    def __init__(self, parent: QObject, controller: Controller, bridge: Bridge) -> None:
        super().__init__(parent)
        self.speeds = Speeds()
        self.doing = ""
        """Empty when there is nothing to cancel."""
        self.downloading = ""
        self._next_download = ""
        self.progress: Progress | None = None
        self.problem = ""
        self._controller = controller
        self._library = controller.library
        self._bridge = bridge
        self._watcher = Watcher()

    def download(self, name: str) -> None:
        """It waits for whatever else is being done."""
        if self.doing:
            self._next_download = name
            return
        self.downloading = name
        self._start(f"Downloading {model_title(name)}", partial(self._library.install, name))

    def import_folder(self, folder: Path) -> None:
        self._start(f"Importing {folder.name}", partial(self._library.import_folder, folder))

    def remove(self, model: str) -> None:
        def work(_watcher: Watcher) -> None:
            if model in catalogue():
                self._library.remove(model)
            else:
                self._library.remove_imported(Path(model))

        self._start(f"Removing {model_title(model)}", work)

    def delete_download(self, name: str) -> None:
        doing = f"Deleting the download of {model_title(name)}"
        self._start(doing, lambda _watcher: self._library.delete_spare_files(name))

    def measure(self, model: str) -> None:
        state = self._controller.state
        loaded = self._controller.model if model == state.model and not state.progress else None

        def work(watcher: Watcher) -> None:
            accelerator = state.settings.accelerator
            if loaded:
                found = loaded.run(measure, Priority.FILES)
            else:
                found = measure(self._library.load(model, watcher, accelerator=accelerator))
            self._bridge.call_soon(partial(self.speeds.note, model, *found))

        self._start(f"Measuring {model_title(model)}", work)

    def cancel(self) -> None:
        self._next_download = ""
        self._watcher.cancel.set()

    def _start(self, doing: str, work: Callable[[Watcher], object]) -> None:
        if self.doing:
            return
        watcher = self._watcher = Watcher(lambda p: self._bridge.call_soon(partial(self._show, p)))

        def attempt() -> str:
            try:
                with suppress(CancelledError):
                    work(watcher)
            except Exception as error:
                return str(explained(error))
            return ""

        self.doing, self.problem = doing, ""
        self._show(None)
        self._bridge.in_background(attempt, self._finish)

    def _show(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.emit()

    def _finish(self, problem: str) -> None:
        self.doing, self.downloading, self.problem = "", "", problem
        self._controller.refresh_models()
        self._show(None)
        if waiting := self._next_download:
            self._next_download = ""
            self.download(waiting)

"""Gets a model ready in the background, and takes it out of memory while it is not needed."""

import ctypes
import gc
import logging
import sys
import threading
import time
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dictation.app.judging import AppJudge
from dictation.app.model_choice import model_for
from dictation.app.preferences import Preferences
from dictation.app.work_thread import WorkThread
from dictation.engines.protocols import Engine
from dictation.errors import CancelledError, DictationError
from dictation.models.catalogue import ALL_LANGUAGES, DEFAULT_MODEL
from dictation.models.library import Library
from dictation.models.progress import Progress, Watcher
from dictation.pipeline.language import resolve_languages
from dictation.pipeline.recognizer import warm_up
from dictation.pipeline.scheduler import Scheduler
from dictation.storage.settings import Settings
from dictation.text.everyday import everyday_ranks, word_ranks

_M_ARENA_MAX = -8

_log = logging.getLogger(__name__)


class Loader:
    """It belongs to the controller's thread."""

    def __init__(
        self,
        library: Library,
        preferences: Preferences,
        control: WorkThread,
        on_done: Callable[[Exception | None], None],
        on_notice: Callable[[DictationError], None],
    ) -> None:
        """`on_done` is called when a model has been loaded or unloaded, or has failed to load."""
        # Otherwise what a model leaves stays in its thread's pool, where the next cannot use it.
        _call_glibc("mallopt", _M_ARENA_MAX, 1)
        self.model: Scheduler | None = None
        """The one in use. It goes on working until another is ready."""
        self.progress: Progress | None = None
        """None unless one is on its way."""
        self.judge = AppJudge(library, on_notice)
        self._library = library
        self.refresh()
        self.name = self._wanted = model_for(preferences.settings, self.installed)
        """Of the one on its way, or else of the one in use."""
        self._picked = ""
        """The user's choice. It is stored in the settings once it has loaded."""
        self._preferences = preferences
        self._control = control
        self._post = control.post
        self._on_done = on_done
        self._on_notice = on_notice
        self._watcher: Watcher | None = None
        self._threads: list[threading.Thread] = []
        self._idle_since: float | None = None
        self._loading_ended = threading.Event()

    @property
    def is_reading_from_disk(self) -> bool:
        """Whether a model is on its way that needs no download or conversion."""
        return (
            self.name in self.installed
            and self.progress is not None
            and self.progress.stage == "loading"
        )

    @property
    def languages(self) -> tuple[str, ...]:
        """Those on offer. If no model is chosen, the model follows the language."""
        known = self.model.capabilities.languages if self.model else ()
        return ALL_LANGUAGES if known and not self._preferences.settings.model else known

    def pick(self, name: str) -> None:
        """An empty name stands for the most accurate installed model that can do the job."""
        # To load again one that failed is no choice.
        self._picked = "" if self.model is None and name == self._wanted else name
        if not name:
            self._preferences.change_settings(model="")
            self._wanted = name = model_for(self._preferences.settings, self.installed)
        self.load(name)

    def follow(self, before: Settings, settings: Settings) -> None:
        name, wanted = self.name, model_for(settings, self.installed)
        is_picking = self._picked and self.progress and settings.model == before.model
        if wanted != self._wanted and not is_picking:
            self._wanted = name = wanted
        if (name, settings.accelerator) != (self.name, before.accelerator):
            self.load(name)

    def unload_when_idle(self, *, is_busy: bool) -> None:
        model, limit_s = self.model, 60 * self._preferences.settings.unload_minutes
        if is_busy or self.progress or not (model and model.is_loaded and limit_s):
            self._idle_since = None
            return
        self._idle_since = max(self._idle_since or time.monotonic(), model.last_used_at)
        if (left_s := self._idle_since + limit_s - time.monotonic()) > 0:
            self._control.post_later(left_s, self._wake)
        else:
            model.unload()
            self.judge.unload()
            self._on_done(None)

    def model_in_use(self) -> Scheduler:
        """Any thread may ask this."""
        if self.model is None:
            raise DictationError("The model is not ready.", "Wait for it, then try again.")
        return self.model

    def wait_for_first_model(self) -> None:
        """Until there is one, or none is coming. Any other thread may call this."""
        if self.model is None:
            self._loading_ended.wait()

    def load(self, name: str) -> None:
        self._stop_loading()
        self._loading_ended.clear()
        accelerator = self._preferences.settings.accelerator
        watcher: Watcher = Watcher(
            lambda progress: self._post(partial(self._advance, watcher, progress)),
            on_notice=self._on_notice,
        )
        self.name, self._watcher, self.progress = name, watcher, Progress("loading")

        def run() -> None:
            try:
                engine = self._engine(name, accelerator, watcher)
            except CancelledError:
                return
            except Exception as error:
                self._post(partial(self._finish, watcher, error))
            else:
                model = Scheduler(engine, name, lambda: self._engine(name, accelerator, Watcher()))
                self._post(partial(self._finish, watcher, model))

        thread = threading.Thread(target=run, name="loader", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def cancel(self) -> None:
        self._stop_loading()
        self._loading_ended.set()

    def refresh(self) -> None:
        self.installed = self._library.installed()
        self.imported = tuple(map(str, self._library.imported()))

    def close(self, timeout_s: float) -> None:
        for thread in self._threads:
            thread.join(timeout_s)
        self.judge.close(timeout_s)
        self.judge.unload()
        if self.model:
            self.model.unload()

    def _stop_loading(self) -> None:
        if self._watcher:
            self._watcher.cancel.set()
        self._watcher = self.progress = None
        if self.model:
            self.name = self.model.name
        self.refresh()

    def _wake(self) -> None:
        """After any work, the controller asks again whether the model is idle."""

    def _engine(self, name: str, accelerator: str, watcher: Watcher) -> Engine:
        engine = self._library.load(name, watcher, accelerator=accelerator)
        warm_up(engine, resolve_languages(None, engine.capabilities))
        if self._preferences.settings.polish or self._preferences.settings.commands:
            self.judge.load_if_installed()
        weakref.finalize(engine, self._post, _give_back_memory)
        return engine

    def _advance(self, watcher: Watcher, progress: Progress) -> None:
        if watcher is self._watcher:
            self.progress = progress

    def _finish(self, watcher: Watcher, outcome: Scheduler | Exception) -> None:
        if watcher is not self._watcher:
            return
        self._watcher, picked, self._picked = None, self._picked, ""
        chosen = self._preferences.settings.model
        self.model = outcome if isinstance(outcome, Scheduler) else self.model
        self._stop_loading()
        if isinstance(outcome, Scheduler):
            _log.info("Loaded %s on %s", Path(outcome.name).name, outcome.accelerator)
            if picked == self.name != chosen:
                self._preferences.change_settings(model=picked)
        elif not (picked or chosen or self.model) and DEFAULT_MODEL in self.installed - {self.name}:
            self.load(DEFAULT_MODEL)  # it needs less memory
        if self.model or not self.progress:
            self._loading_ended.set()
        self._on_done(outcome if isinstance(outcome, Exception) else None)


def _give_back_memory() -> None:
    everyday_ranks.cache_clear()
    word_ranks.cache_clear()
    gc.collect()  # the judge is in a cycle, and an idle app never collects
    _call_glibc("malloc_trim", 0)  # glibc keeps what is freed


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

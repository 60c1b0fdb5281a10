"""Gets a model ready in the background, and takes it out of memory while it is not needed."""

import ctypes
import sys
import threading
import weakref
from collections.abc import Callable
from functools import partial

from dictation.app.work_thread import Work
from dictation.engines.protocols import Engine
from dictation.errors import CancelledError, DictationError
from dictation.models.catalogue import catalogue
from dictation.models.library import Library
from dictation.models.progress import Progress, Watcher
from dictation.pipeline.language import resolve_languages
from dictation.pipeline.recognizer import warm_up
from dictation.pipeline.scheduler import Scheduler

_M_ARENA_MAX = -8


class Loader:
    """It belongs to one thread, to which `post` hands work. `on_done` is called there."""

    def __init__(
        self,
        library: Library,
        name: str,
        post: Callable[[Work], None],
        on_done: Callable[[Exception | None], None],
        on_notice: Callable[[DictationError], None],
    ) -> None:
        # Otherwise what a model leaves stays in its thread's pool, where the next cannot use it.
        _call_glibc("mallopt", _M_ARENA_MAX, 1)
        self.model: Scheduler | None = None
        """The one in use. It goes on working until another is ready."""
        self.name = name
        """Of the one on its way, or else of the one in use."""
        self.progress: Progress | None = None
        """None unless one is on its way."""
        self._library = library
        self.refresh()
        self._post = post
        self._on_done = on_done
        self._on_notice = on_notice
        self._watcher: Watcher | None = None
        self._threads: list[threading.Thread] = []

    def model_in_use(self) -> Scheduler:
        """Any thread may ask this."""
        if self.model is None:
            raise DictationError("The model is not ready.", "Wait for it, then try again.")
        return self.model

    def load(self, name: str, accelerator: str) -> None:
        self.cancel()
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
        if self._watcher:
            self._watcher.cancel.set()
        self._watcher = self.progress = None
        if self.model:
            self.name = self.model.name
        self.refresh()

    def refresh(self) -> None:
        self.installed = frozenset(filter(self._library.is_installed, catalogue()))
        self.imported = tuple(map(str, self._library.imported()))

    def wait(self, timeout_s: float) -> None:
        for thread in self._threads:
            thread.join(timeout_s)

    def _engine(self, name: str, accelerator: str, watcher: Watcher) -> Engine:
        engine = self._library.load(name, watcher, accelerator=accelerator)
        warm_up(engine, resolve_languages(None, engine.capabilities))
        weakref.finalize(engine, self._post, _give_back_memory)
        return engine

    def _advance(self, watcher: Watcher, progress: Progress) -> None:
        if watcher is self._watcher:
            self.progress = progress

    def _finish(self, watcher: Watcher, outcome: Scheduler | Exception) -> None:
        if watcher is not self._watcher:
            return
        self._watcher = None
        if isinstance(outcome, Scheduler):
            self.model = outcome
        self.cancel()
        self._on_done(outcome if isinstance(outcome, Exception) else None)


def _give_back_memory() -> None:
    """glibc keeps what is freed, although nobody uses it."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

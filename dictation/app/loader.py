"""Gets a model ready in the background. The one in use goes on working until then."""

import threading
import weakref
from collections.abc import Callable
from functools import partial

from dictation.app.memory import give_back, share_one_pool
from dictation.engines.protocols import Engine
from dictation.errors import CancelledError, DictationError
from dictation.models.catalogue import catalogue
from dictation.models.library import Library
from dictation.models.progress import Progress, Watcher
from dictation.pipeline.recognizer import Options, Recognizer


class Loader:
    """It belongs to one thread, to which `post` hands work. `on_done` is called there."""

    def __init__(
        self,
        library: Library,
        model: str,
        post: Callable[[Callable[[], None]], None],
        on_done: Callable[[Engine | Exception], None],
        on_notice: Callable[[DictationError], None],
    ) -> None:
        share_one_pool()
        self.engine: Engine | None = None
        self.model = self._in_use = model
        """The one in use, or on its way."""
        self.progress: Progress | None = None
        """None unless one is on its way."""
        self._library = library
        self.refresh()
        self._post = post
        self._on_done = on_done
        self._on_notice = on_notice
        self._watcher: Watcher | None = None
        self._threads: list[threading.Thread] = []

    def load(self, model: str, accelerator: str) -> None:
        self.cancel()
        watcher: Watcher = Watcher(
            lambda progress: self._post(partial(self._advance, watcher, progress)),
            on_notice=self._on_notice,
        )
        self.model, self._watcher, self.progress = model, watcher, Progress("loading")

        def run() -> None:
            try:
                engine = self._library.load(model, watcher, accelerator=accelerator)
                Recognizer(engine, Options()).warm_up()
            except CancelledError:
                return
            except Exception as error:
                self._post(partial(self._finish, watcher, error))
            else:
                self._post(partial(self._finish, watcher, engine))

        thread = threading.Thread(target=run, name="loader", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def cancel(self) -> None:
        if self._watcher:
            self._watcher.cancel.set()
        self._watcher = self.progress = None
        if self.engine:
            self.model = self._in_use
        self.refresh()

    def refresh(self) -> None:
        self.installed = frozenset(filter(self._library.is_installed, catalogue()))
        self.imported = tuple(map(str, self._library.imported()))

    def wait(self, timeout_s: float) -> None:
        for thread in self._threads:
            thread.join(timeout_s)

    def _advance(self, watcher: Watcher, progress: Progress) -> None:
        if watcher is self._watcher:
            self.progress = progress

    def _finish(self, watcher: Watcher, outcome: Engine | Exception) -> None:
        if watcher is not self._watcher:
            return
        self._watcher = None
        if not isinstance(outcome, Exception):
            self.engine, self._in_use = outcome, self.model
            weakref.finalize(outcome, self._post, give_back)
        self.cancel()
        self._on_done(outcome)

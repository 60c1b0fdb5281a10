"""The application's state machine. Its methods return at once, and may be called from anywhere."""

import logging
import queue
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from dictation.app.hotword_book import active_hotwords
from dictation.app.state import Level, Phase, Report, State
from dictation.audio.devices import Device, list_microphones
from dictation.audio.microphone import Microphone
from dictation.engines.protocols import Engine
from dictation.errors import CancelledError, DictationError, reason
from dictation.models.catalogue import DEFAULT_MODEL, catalogue
from dictation.models.library import Library
from dictation.models.progress import Progress, Watcher
from dictation.pipeline.comparison import ComparingRecognizer
from dictation.pipeline.events import Event
from dictation.pipeline.language import AUTO
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import Session
from dictation.storage.files import StoredFile
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.settings import Settings, settings_file

P = ParamSpec("P")
T = TypeVar("T")

_CLOSING_S = 5.0

_log = logging.getLogger(__name__)


def _queued(
    method: Callable[Concatenate["Controller", P], None],
) -> Callable[Concatenate["Controller", P], None]:
    """Run the method on the controller's thread, which is the only one to change its state."""

    @wraps(method)
    def enqueue(self: "Controller", /, *args: P.args, **kwargs: P.kwargs) -> None:
        self.commands.put(partial(method, self, *args, **kwargs))

    return enqueue


class Controller:
    def __init__(self, report: Callable[[Report], None], folder: Path, library: Library) -> None:
        self.commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._report = report
        self._library = library
        self._settings_file = settings_file(folder)
        self._hotwords_file = hotwords_file(folder)
        self._settings = self._read(self._settings_file) or Settings()
        self.hotwords = self._read(self._hotwords_file) or SavedHotwords()
        self._model = self._settings.model or DEFAULT_MODEL
        self._microphones: tuple[Device, ...] = ()
        self._loading: Watcher | None = None
        self._progress: Progress | None = None
        self._engine: Engine | None = None
        self._recognizer: Recognizer | None = None
        self._session: Session | None = None
        self._session_phase = Phase.OPENING
        self._wants_to_listen = False
        self._comparing = False
        self.state = State(Phase.LOADING, self._settings, self._model)
        self._thread = threading.Thread(target=self._run, name="controller", daemon=True)

    def launch(self) -> None:
        self.choose_model(self._model)
        self.refresh_microphones()
        self._thread.start()

    def close(self) -> None:
        """Wait for what is being saved, and for the threads that run a model."""
        self.cancel_loading()
        self.commands.put(None)
        self._thread.join(_CLOSING_S)
        if session := self._session:
            session.stop()
            session.wait(_CLOSING_S)
        for thread in threading.enumerate():
            if thread.name == "loader":
                thread.join(_CLOSING_S)

    def knows_word(self, word: str) -> bool:
        """Whether the model has one token for it. Without a model, no word counts as rare."""
        engine = self._engine
        return engine is None or f" {word}".encode() in engine.tokens.by_spelling

    @_queued
    def start(self, *, comparing: bool = False) -> None:
        """With `comparing`, sentences are reported as a `Comparison` and not as text."""
        self._wants_to_listen = True
        if comparing != self._comparing:
            self._comparing = comparing
            self._rebuild()
        if self._engine is None and self._loading is None:
            self._load(self._model)

    @_queued
    def stop(self) -> None:
        self._wants_to_listen = False

    @_queued
    def choose_model(self, model: str) -> None:
        self._load(model)

    @_queued
    def cancel_loading(self) -> None:
        if self._loading:
            self._loading.cancel.set()
            self._give_up_loading()

    @_queued
    def change_settings(self, /, **changes: Any) -> None:
        before, self._settings = self._settings, replace(self._settings, **changes)
        if before.boost != self._settings.boost:
            self._apply_hotwords()
        if (before.microphone, before.language) != (
            self._settings.microphone,
            self._settings.language,
        ):
            self._rebuild()
        if before != self._settings:
            self._settings_file.save(self._settings)

    @_queued
    def set_hotwords(self, hotwords: SavedHotwords) -> None:
        before, self.hotwords = self.hotwords, hotwords
        if before.lists != hotwords.lists:
            self._apply_hotwords()
        if before != hotwords:
            self._hotwords_file.save(hotwords)

    @_queued
    def refresh_microphones(self) -> None:
        if self._session is None:
            self._microphones = tuple(list_microphones())

    def _run(self) -> None:
        while command := self.commands.get():
            for step in (command, self._reconcile, self._publish):
                try:
                    step()
                except Exception as error:
                    self._complain(error)

    def _reconcile(self) -> None:
        if self._session and not self._wants_to_listen:
            self._end_session()
        if self._wants_to_listen and self._recognizer and not self._session:
            self._wants_to_listen = False  # stays so if the settings are refused
            self._session = Session(
                Microphone(self._settings.microphone or None),
                self._recognizer,
                on_event=partial(self._on_event, self._comparing),
                on_end=self._on_session_end,
                on_level=lambda rms: self._report(Level(rms)),
                vad=self._settings.vad,
                pause_s=self._settings.pause,
            )
            self._wants_to_listen = True
            self._session_phase = Phase.OPENING
            self._session.start()

    def _publish(self) -> None:
        if self._session:
            phase = self._session_phase
        elif self._loading:
            phase = Phase.LOADING
        else:
            phase = Phase.READY if self._engine else Phase.NO_MODEL
        state = State(
            phase=phase,
            settings=self._settings,
            model=self._model,
            wants_to_listen=self._wants_to_listen,
            progress=self._progress,
            languages=self._engine.capabilities.languages if self._engine else (),
            microphones=self._microphones,
            installed=frozenset(filter(self._library.is_installed, catalogue())),
        )
        if state != self.state:
            self.state = state
            self._report(state)

    def _end_session(self) -> None:
        if self._session:
            self._session_phase = Phase.FINISHING
            self._session.stop()

    def _on_event(self, comparing: bool, event: Event) -> None:
        if event.type == "listening":
            self._on_listening()
        if not comparing or event.type == "warning":
            self._report(event)

    @_queued
    def _on_listening(self) -> None:
        if self._session_phase is Phase.OPENING:
            self._session_phase = Phase.LISTENING

    @_queued
    def _on_session_end(self, error: Exception | None) -> None:
        self._session = None
        if error:
            self._wants_to_listen = False
            raise error

    def _load(self, model: str) -> None:
        """The model in use goes on working until the new one is ready."""
        if self._loading:
            self._loading.cancel.set()
        watcher: Watcher = Watcher(lambda progress: self._on_progress(watcher, progress))
        self._model, self._loading, self._progress = model, watcher, Progress("loading")

        def load() -> None:
            try:
                engine = self._library.load(model, watcher)
                Recognizer(engine, Options()).warm_up()
            except CancelledError:
                return
            except Exception as error:
                self._on_loaded(watcher, error)
            else:
                self._on_loaded(watcher, engine)

        threading.Thread(target=load, name="loader", daemon=True).start()

    @_queued
    def _on_progress(self, watcher: Watcher, progress: Progress) -> None:
        if watcher is self._loading:
            self._progress = progress

    @_queued
    def _on_loaded(self, watcher: Watcher, outcome: Engine | Exception) -> None:
        if watcher is not self._loading:
            return
        if isinstance(outcome, Exception):
            self._give_up_loading()
            raise outcome
        self._loading = self._progress = None
        self._engine = outcome
        self._rebuild()
        if self._model != (self._settings.model or DEFAULT_MODEL):
            self.change_settings(model=self._model)

    def _give_up_loading(self) -> None:
        self._loading = self._progress = None
        if self._engine:
            self._model = self._settings.model or DEFAULT_MODEL
        else:
            self._wants_to_listen = False

    def _rebuild(self) -> None:
        """Make a recogniser for the present choices. A running session restarts with it."""
        if self._engine is None:
            return
        language = self._settings.language
        known = language == AUTO or language in self._engine.capabilities.languages
        options = Options(language=language if known else None)
        if self._comparing:
            self._recognizer = ComparingRecognizer(self._engine, options, self._report)
        else:
            self._recognizer = Recognizer(self._engine, options)
        self._end_session()
        self._apply_hotwords()

    def _apply_hotwords(self) -> None:
        if self._recognizer:
            self._recognizer.set_hotwords(
                active_hotwords(self.hotwords.lists), self._settings.boost
            )

    def _read(self, file: StoredFile[T]) -> T | None:
        try:
            return file.load()
        except DictationError as error:
            self._report(error)
            return None

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, DictationError):
            _log.error("Unexpected failure", exc_info=error)
            error = DictationError(
                f"Something unexpected went wrong ({reason(error)}).",
                "Your text is kept. Try again, and report this if it keeps happening.",
            )
        self._report(error)

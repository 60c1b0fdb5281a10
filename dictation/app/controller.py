"""The application's state machine. Its methods return at once, and may be called from anywhere."""

import queue
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from dictation.app.captions.captioning import Captioning
from dictation.app.captions.record import CaptionRecord
from dictation.app.context import Context
from dictation.app.dictating.bindings import CANCEL, Bindings
from dictation.app.dictating.delivery import Delivery
from dictation.app.dictating.input import Input
from dictation.app.dictating.takes import Dictating
from dictation.app.dictating.typist import Typist
from dictation.app.loader import Loader
from dictation.app.outbox import Outbox
from dictation.app.recovery import Recovery
from dictation.app.state import Destination, Phase, State
from dictation.app.tuning import Tuning
from dictation.desktop.probe import Desktop, open_desktop
from dictation.desktop.sleep import SleepWatch
from dictation.engines.protocols import Engine
from dictation.errors import DictationError, explained
from dictation.models.catalogue import DEFAULT_MODEL
from dictation.models.library import Library
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.storage.commands import read_commands
from dictation.storage.files import remove_leftovers
from dictation.storage.history import History
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.pending import PendingSpeech
from dictation.storage.settings import ALWAYS, HOLD, Settings, settings_file

P = ParamSpec("P")
T = TypeVar("T")

_CLOSING_S = 5.0


def _queued(
    method: Callable[Concatenate["Controller", P], None],
) -> Callable[Concatenate["Controller", P], None]:
    """Run the method on the controller's thread, which is the only one to change its state."""

    @wraps(method)
    def enqueue(self: "Controller", /, *args: P.args, **kwargs: P.kwargs) -> None:
        self.commands.put(partial(method, self, *args, **kwargs))

    return enqueue


class Controller:
    def __init__(self, folder: Path, library: Library, sound_folder: Path | None = None) -> None:
        """Pending speech is kept in `sound_folder`, or else with the rest."""
        self.reports = Outbox()
        self.commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self.folder = folder
        self.library = library
        self.history = History(folder)
        self._report = self.reports.put
        self._settings_file = settings_file(folder)
        self._hotwords_file = hotwords_file(folder)
        # Settings that cannot be read may have asked for privacy.
        self._settings = self._attempt(
            lambda: self._settings_file.load() or Settings(guide=True)
        ) or Settings(private=True)
        saved: SavedHotwords | None = self._attempt(self._hotwords_file.load)
        self.hotwords = saved or SavedHotwords()
        self._spoken = self._attempt(partial(read_commands, folder)) or read_commands()
        self._context = context = Context(
            settings=lambda: self._settings,
            post=self.commands.put,
            report=self._report,
            keep=self._keep,
            pending=PendingSpeech(
                sound_folder or folder, may_write=self._may_keep_sound, on_problem=self._report
            ),
            on_pending=self._tidy,
            sleeps=SleepWatch(),
        )
        model = self._settings.model or DEFAULT_MODEL
        self._loader = Loader(library, model, self.commands.put, self._on_loaded, self._notify)
        self._input = Input(context.sleeps)
        self._dictating = Dictating(context, self._spoken)
        self._recovery = Recovery(context)
        self._desktop: Desktop | None = None
        self._bindings: Bindings | None = None
        self._tuned_to: object = None
        self._sleeps = context.sleeps.count
        self._captioning: Captioning | None = None
        self.caption_record: CaptionRecord | None = None
        self.is_closed = False
        self.state = State(Phase.LOADING, self._settings, model)
        self._thread = threading.Thread(target=self._run, name="controller", daemon=True)

    @property
    def engine(self) -> Engine | None:
        return self._loader.engine

    def launch(self) -> None:
        self._loader.load(self._loader.model, self._settings.accelerator)
        self.refresh_microphones()
        self.commands.put(partial(remove_leftovers, self.folder))
        self.commands.put(self._tidy)
        self._thread.start()

    def close(self) -> None:
        """Wait for what is being saved or typed. Speech that is not yet text stays pending."""
        self.is_closed = True
        self.cancel_loading()
        self.commands.put(None)
        self._thread.join(_CLOSING_S)
        sessions = [take.session for take in self._dictating.takes]
        sessions += self._captioning.sessions if self._captioning else []
        for session in sessions:
            session.abandon()
        for session in sessions:
            session.wait(_CLOSING_S)
        self._input.close()
        self._context.sleeps.close()
        if (delivery := self._dictating.delivery) and self._desktop:
            delivery.close(_CLOSING_S)
            self._desktop.close()
            self._desktop = None
        self._recovery.close(_CLOSING_S)
        self._loader.wait(_CLOSING_S)

    def settled_state(self) -> State:
        """The state once the commands given so far have been taken. Unlike the rest, it waits."""
        taken = threading.Event()
        self.commands.put(taken.set)
        taken.wait(_CLOSING_S)
        return self.state

    def knows_word(self, word: str) -> bool:
        """Whether the model has one token for it. Without a model, no word counts as rare."""
        engine = self.engine
        return engine is None or f" {word}".encode() in engine.tokens.by_spelling

    def file_recognizer(self, *, aligned: bool = False) -> Recognizer:
        """With the present model and choices, for the caller's own thread."""
        if (engine := self.engine) is None:
            raise DictationError("The model is not ready.", "Wait for it, then try again.")
        recognizer = Recognizer(engine, Options(aligned=aligned))
        Tuning.of(self._settings, self.hotwords.lists).apply(recognizer)
        return recognizer

    @_queued
    def caption(self, on: bool) -> None:
        """While captions are on, nothing is dictated."""
        if self._captioning:
            self._captioning.stopping = not on
        elif on:
            self._dictating.wanted = False
            self._captioning = Captioning(self._context)
            self.caption_record = self._captioning.record

    @_queued
    def join_desktop(self) -> None:
        """Take the hotkeys, and get ready to type into other apps."""
        self._desktop = desktop = open_desktop(self.folder, lambda: self._settings.paste_key)
        self._dictating.delivery = Delivery(
            Typist(desktop), keep=self._keep, report=self._report, on_change=self._notify
        )
        if not isinstance(desktop.hotkeys, DictationError):
            self._bindings = Bindings(desktop.hotkeys, self._on_hotkey, self._notify)
            self._bindings.bind(self._settings.hotkey, self._settings.cancel_key)
        if self._settings.mode == ALWAYS:
            self._start(Destination.FOCUSED_APP)

    @_queued
    def start(self, destination: Destination = Destination.TRANSCRIPT) -> None:
        self._start(destination)

    @_queued
    def stop(self) -> None:
        self._dictating.wanted = False

    @_queued
    def toggle(self) -> None:
        self._toggle()

    @_queued
    def cancel(self) -> None:
        """Stop, and drop what has not been written yet."""
        self._dictating.cancel()

    @_queued
    def insert(self, text: str | None = None) -> None:
        """Type `text`, or what is held, into the next app to have the focus."""
        if (delivery := self._dictating.delivery) and not self._captioning:
            delivery.insert(text)

    @_queued
    def discard_held(self) -> None:
        if delivery := self._dictating.delivery:
            delivery.discard_held()

    @_queued
    def retry_pending(self) -> None:
        self._recovery.retry(self.file_recognizer)

    @_queued
    def discard_pending(self) -> None:
        self._recovery.discard()

    @_queued
    def pause_hotkeys(self, paused: bool) -> None:
        """So that the present keys can be pressed in the settings, too."""
        if self._bindings and not self._bindings.asks_the_user:
            keys = ("", "") if paused else (self._settings.hotkey, self._settings.cancel_key)
            self._bindings.bind(*keys)

    @_queued
    def set_own_window_active(self, active: bool) -> None:
        if delivery := self._dictating.delivery:
            delivery.own_window_is_active = active

    @_queued
    def choose_model(self, model: str) -> None:
        self._loader.load(model, self._settings.accelerator)

    @_queued
    def cancel_loading(self) -> None:
        self._loader.cancel()
        self._dictating.wanted &= self.engine is not None

    @_queued
    def refresh_models(self) -> None:
        self._loader.refresh()

    @_queued
    def change_settings(self, /, **changes: Any) -> None:
        changed = {
            name for name, value in changes.items() if getattr(self._settings, name) != value
        }
        self._settings = settings = replace(self._settings, **changes)
        if changed & {"microphone", "microphone_ready", "language", "pause", "vad"}:
            self._dictating.end_take()
        if "accelerator" in changed:
            self._loader.load(self._loader.model, settings.accelerator)
        if changed & {"hotkey", "cancel_key"} and self._bindings:
            self._bindings.bind(settings.hotkey, settings.cancel_key)
        if "mode" in changed and settings.mode == ALWAYS:
            self._attempt(partial(self._start, Destination.FOCUSED_APP))
        elif "mode" in changed and self._dictating.destination is Destination.FOCUSED_APP:
            self._dictating.wanted = False
        if changed:
            self._settings_file.save(settings)
        if "history_days" in changed:
            self._tidy()

    @_queued
    def set_hotwords(self, hotwords: SavedHotwords) -> None:
        before, self.hotwords = self.hotwords, hotwords
        if before != hotwords:
            self._hotwords_file.save(hotwords)

    @_queued
    def refresh_microphones(self) -> None:
        self._input.refresh(is_in_use=bool(self._dictating.takes))

    def _run(self) -> None:
        while command := self.commands.get():
            for step in (command, self._wake, self._reconcile, self._publish, self._tune):
                self._attempt(step)

    def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except Exception as error:
            self._report(explained(error))
            return None

    @_queued
    def _notify(self, problem: DictationError | None = None) -> None:
        """Like every command, this has the state published afterwards."""
        if problem:
            raise problem

    def _start(self, destination: Destination) -> None:
        if self._captioning:
            raise DictationError(
                "Nothing is dictated while captions are on.", "Turn them off first."
            )
        self._dictating.want(destination)
        if self.engine is None and self._loader.progress is None:
            self._loader.load(self._loader.model, self._settings.accelerator)

    def _toggle(self) -> None:
        if self._dictating.wanted:
            self._dictating.wanted = False
        else:
            self._start(Destination.FOCUSED_APP)

    @_queued
    def _on_hotkey(self, name: str, down: bool) -> None:
        self._sleeps = self._context.sleeps.count  # this key has been seen since the last one
        if name == CANCEL:
            if down:
                self._dictating.cancel()
        elif self._settings.mode != HOLD:
            if down:
                self._toggle()
        elif down:
            self._start(Destination.FOCUSED_APP)
        else:
            self._dictating.wanted = False

    def _wake(self) -> None:
        before, self._sleeps = self._sleeps, self._context.sleeps.count
        if before != self._sleeps and self._bindings:
            self._bindings.release_all()

    def _reconcile(self) -> None:
        dictating, settings = self._dictating, self._settings
        if not dictating.wanted:
            dictating.end_take()
        if captioning := self._captioning:
            if dictating.takes:
                return
            self._input.close()
            captioning.reconcile(self.engine)
            if not captioning.stopping or captioning.sessions:
                return
            self._captioning = self._tuned_to = None
        if dictating.is_due or not dictating.takes:
            self._input.choose(settings.microphone, settings.microphone_ready)
        if dictating.is_due and self.engine:
            dictating.begin(self._input.source(), self.engine)

    def _tune(self) -> None:
        """This is slow with long lists, so it comes once the microphone is listening."""
        take = next(iter(self._dictating.takes), None)
        if take and take.phase is not Phase.OPENING:
            aim = take.route.aim
            self._tune_to([take.recognizer], *((aim.profile, self._spoken) if aim else ()))
            take.session.recognise(take.recognizer)
        elif self._captioning and not take:
            self._tune_to(self._captioning.recognizers)
            self._captioning.recognise()

    def _tune_to(self, recognizers: list[Recognizer], *particulars: Any) -> None:
        tuning = Tuning.of(self._settings, self.hotwords.lists, *particulars)
        if (recognizers, tuning) != self._tuned_to:
            self._tuned_to = (recognizers, tuning)
            for recognizer in recognizers:
                self._attempt(partial(tuning.apply, recognizer))

    def _publish(self) -> None:
        engine, dictating, delivery = self.engine, self._dictating, self._dictating.delivery
        take = dictating.takes[-1] if dictating.takes else None
        if take:
            phase = take.phase
        elif self._loader.progress:
            phase = Phase.LOADING
        else:
            phase = Phase.READY if engine else Phase.NO_MODEL
        state = State(
            phase=phase,
            settings=self._settings,
            model=self._loader.model,
            wants_to_listen=dictating.wanted,
            destination=dictating.destination,
            progress=self._loader.progress,
            languages=engine.capabilities.languages if engine else (),
            microphones=self._input.microphones,
            installed=self._loader.installed,
            imported=self._loader.imported,
            accelerator=engine.accelerator if engine else "",
            hotkey=self._bindings.trigger if self._bindings else "",
            trouble=take.trouble if take else None,
            pending_s=self._recovery.waiting_s,
            recovering=self._recovery.is_running,
            captioning=self._captioning is not None,
            asleep=bool(delivery and delivery.asleep),
            held=delivery.held if delivery else "",
            delivering=bool(delivery and delivery.busy),
            last_app=dictating.last_app,
        )
        if state != self.state:
            self.state = state
            self._report(state)

    def _keep(self, text: str, app: str) -> None:
        if not self._settings.private:
            self._attempt(partial(self.history.add, text, app))

    def _may_keep_sound(self) -> bool:
        return not (self._settings.private or self.state.status == "asleep")

    def _tidy(self) -> None:
        self._context.pending.expire(self._settings.history_days)
        self._recovery.refresh()
        self._attempt(partial(self.history.expire, self._settings.history_days))

    def _on_loaded(self, outcome: Engine | Exception) -> None:
        if isinstance(outcome, Exception):
            self._dictating.wanted &= self.engine is not None
            raise outcome
        self._dictating.use(outcome)
        self._tuned_to = None  # lets go of the old model
        if self._loader.model != (self._settings.model or DEFAULT_MODEL):
            self.change_settings(model=self._loader.model)

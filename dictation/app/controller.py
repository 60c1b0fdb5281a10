"""The application's state machine. Its methods return at once, and may be called from anywhere."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from dictation.app.caption_record import CaptionRecord
from dictation.app.captioning import Captioning
from dictation.app.delivery import Delivery
from dictation.app.dictating import CANCEL, Aim, Bindings, parcel_of, take_aim
from dictation.app.input import Input
from dictation.app.loader import Loader
from dictation.app.outbox import Outbox
from dictation.app.state import Aside, Destination, Level, Phase, State
from dictation.app.tuning import Tuning
from dictation.app.typist import Typist
from dictation.audio.chime import play_chime
from dictation.desktop.probe import Desktop, open_desktop
from dictation.errors import DictationError, explained
from dictation.models.catalogue import DEFAULT_MODEL
from dictation.models.library import Library
from dictation.pipeline.comparison import ComparingRecognizer
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import Session
from dictation.storage.commands import read_commands
from dictation.storage.history import History
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.settings import ALWAYS, HOLD, Settings, settings_file
from dictation.text.commands import Commands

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


@dataclass
class _Listening:
    session: Session
    destination: Destination
    phase: Phase = Phase.OPENING
    cancelled: bool = False
    aim: Aim | None = None
    is_aimed: bool = False


class Controller:
    def __init__(self, folder: Path, library: Library) -> None:
        self.reports = Outbox()
        self.commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self.folder = folder
        self.history = History(folder)
        self._report = self.reports.put
        self._settings_file = settings_file(folder)
        self._hotwords_file = hotwords_file(folder)
        # Settings that cannot be read may have asked for privacy.
        self._settings = self._attempt(
            lambda: self._settings_file.load() or Settings()
        ) or Settings(private=True)
        saved: SavedHotwords | None = self._attempt(self._hotwords_file.load)
        self.hotwords = saved or SavedHotwords()
        self._spoken = self._attempt(partial(read_commands, folder)) or read_commands()
        model = self._settings.model or DEFAULT_MODEL
        self._loader = Loader(library, model, self.commands.put, self._on_loaded, self._notify)
        self._input = Input()
        self._desktop: Desktop | None = None
        self._delivery: Delivery | None = None
        self._bindings: Bindings | None = None
        self._recognizer: Recognizer | None = None
        self._tuned_to: object = None
        self._listening: _Listening | None = None
        self._captioning: Captioning | None = None
        self.caption_record: CaptionRecord | None = None
        self.is_closed = False
        self._wants_to_listen = False
        self._destination = Destination.TRANSCRIPT
        self._last_app = ""
        self.state = State(Phase.LOADING, self._settings, model)
        self._thread = threading.Thread(target=self._run, name="controller", daemon=True)

    def launch(self) -> None:
        self.choose_model(self._loader.model)
        self.refresh_microphones()
        self.commands.put(lambda: self.history.expire(self._settings.history_days))
        self._thread.start()

    def close(self) -> None:
        """Wait for what is being saved or typed, and for the threads that run a model."""
        self.is_closed = True
        self.stop()
        self.caption(False)
        self.cancel_loading()
        self.commands.put(None)
        self._thread.join(_CLOSING_S)
        if self._listening:
            self._listening.session.wait(_CLOSING_S)
        for session in self._captioning.sessions if self._captioning else ():
            session.wait(_CLOSING_S)
        self._input.close()
        if self._delivery and self._desktop:
            self._delivery.close(_CLOSING_S)
            self._desktop.close()
            self._delivery = None
        self._loader.wait(_CLOSING_S)

    def settled_state(self) -> State:
        """The state once the commands given so far have been taken. Unlike the rest, it waits."""
        taken = threading.Event()
        self.commands.put(taken.set)
        taken.wait(_CLOSING_S)
        return self.state

    def knows_word(self, word: str) -> bool:
        """Whether the model has one token for it. Without a model, no word counts as rare."""
        engine = self._loader.engine
        return engine is None or f" {word}".encode() in engine.tokens.by_spelling

    def file_recognizer(self, *, aligned: bool) -> Recognizer:
        """With the present model and choices, for the caller's own thread."""
        if (engine := self._loader.engine) is None:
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
            self._wants_to_listen = False
            self._captioning = Captioning(lambda: self._settings, self.commands.put, self._report)
            self.caption_record = self._captioning.record

    @_queued
    def join_desktop(self) -> None:
        """Take the hotkeys, and get ready to type into other apps."""
        self._desktop = desktop = open_desktop(self.folder, lambda: self._settings.paste_key)
        self._delivery = Delivery(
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
        self._wants_to_listen = False

    @_queued
    def toggle(self) -> None:
        self._toggle()

    @_queued
    def cancel(self) -> None:
        """Stop, and drop what has not been written yet."""
        self._wants_to_listen = False
        if self._listening:
            self._listening.cancelled = True
        if self._delivery:
            self._delivery.cancel()

    @_queued
    def insert(self, text: str | None = None) -> None:
        """Type `text`, or what is held, into the next app to have the focus."""
        if self._delivery and not self._captioning:
            self._delivery.insert(text)

    @_queued
    def discard_held(self) -> None:
        if self._delivery:
            self._delivery.discard_held()

    @_queued
    def pause_hotkeys(self, paused: bool) -> None:
        """So that the present keys can be pressed in the settings, too."""
        if self._bindings and not self._bindings.asks_the_user:
            keys = ("", "") if paused else (self._settings.hotkey, self._settings.cancel_key)
            self._bindings.bind(*keys)

    @_queued
    def set_own_window_active(self, active: bool) -> None:
        if self._delivery:
            self._delivery.own_window_is_active = active

    @_queued
    def choose_model(self, model: str) -> None:
        self._loader.load(model, self._settings.accelerator)

    @_queued
    def cancel_loading(self) -> None:
        self._loader.cancel()
        self._wants_to_listen &= self._loader.engine is not None

    @_queued
    def change_settings(self, /, **changes: Any) -> None:
        changed = {
            name for name, value in changes.items() if getattr(self._settings, name) != value
        }
        self._settings = settings = replace(self._settings, **changes)
        if changed & {"microphone", "microphone_ready", "language", "pause", "vad"}:
            self._end_session()  # it starts again with the new choices
        if "accelerator" in changed:
            self._loader.load(self._loader.model, settings.accelerator)
        if changed & {"hotkey", "cancel_key"} and self._bindings:
            self._bindings.bind(settings.hotkey, settings.cancel_key)
        if "mode" in changed and settings.mode == ALWAYS:
            self._start(Destination.FOCUSED_APP)
        elif "mode" in changed and self._destination is Destination.FOCUSED_APP:
            self._wants_to_listen = False
        if changed:
            self._settings_file.save(settings)
        if "history_days" in changed:
            self.history.expire(settings.history_days)

    @_queued
    def set_hotwords(self, hotwords: SavedHotwords) -> None:
        before, self.hotwords = self.hotwords, hotwords
        if before != hotwords:
            self._hotwords_file.save(hotwords)

    @_queued
    def refresh_microphones(self) -> None:
        if self._listening is None:
            self._input.refresh()

    def _run(self) -> None:
        while command := self.commands.get():
            for step in (command, self._reconcile, self._publish, self._tune):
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
        if destination is not self._destination:
            self._end_session()
        if self._delivery and not self._wants_to_listen:
            self._delivery.asleep = False
        self._wants_to_listen, self._destination = True, destination
        if self._loader.engine is None and self._loader.progress is None:
            self._loader.load(self._loader.model, self._settings.accelerator)

    def _toggle(self) -> None:
        if self._wants_to_listen:
            self._wants_to_listen = False
        else:
            self._start(Destination.FOCUSED_APP)

    @_queued
    def _on_hotkey(self, name: str, down: bool) -> None:
        if name == CANCEL:
            if down:
                self.cancel()
        elif self._settings.mode != HOLD:
            if down:
                self._toggle()
        elif down:
            self._start(Destination.FOCUSED_APP)
        else:
            self._wants_to_listen = False

    def _reconcile(self) -> None:
        if not self._wants_to_listen:
            self._end_session()
        if self._listening:
            return
        settings, engine = self._settings, self._loader.engine
        if captioning := self._captioning:
            self._input.close()
            captioning.reconcile(engine)
            if not captioning.stopping or captioning.sessions:
                return
            self._captioning = None
        self._input.choose(settings.microphone, settings.microphone_ready)
        if not (self._wants_to_listen and engine):
            return
        self._wants_to_listen = False  # stays so if the settings are refused
        if self._destination is Destination.COMPARISON:
            self._recognizer = ComparingRecognizer(engine, Options(), self._report)
        elif type(self._recognizer) is not Recognizer or self._recognizer.engine is not engine:
            self._recognizer = Recognizer(engine, Options())
        session = Session(
            self._input.source(),
            self._recognizer,
            on_event=self._on_event,
            on_end=self._on_session_end,
            on_level=lambda rms: self._report(Level(rms)),
            vad=settings.vad,
            pause_s=settings.pause,
        )
        self._wants_to_listen, self._listening = True, _Listening(session, self._destination)
        session.start()
        if self._delivery and self._destination is Destination.FOCUSED_APP:
            self._delivery.prepare()
            self._listening.aim = take_aim(self._delivery, settings)

    def _tune(self) -> None:
        """This is slow with long lists, so it comes once the microphone is listening."""
        aim = self._listening.aim if self._listening else None
        if self._captioning:
            recognizers = self._captioning.recognizers
        elif self._listening and self._listening.phase is not Phase.OPENING and self._recognizer:
            recognizers = [self._recognizer]
        else:
            return
        tuning = Tuning.of(
            self._settings, self.hotwords.lists, *((aim.profile, self._spoken) if aim else ())
        )
        if (recognizers, tuning) != self._tuned_to:
            self._tuned_to = (recognizers, tuning)
            for recognizer in recognizers:
                self._attempt(partial(tuning.apply, recognizer))

    def _publish(self) -> None:
        engine, delivery = self._loader.engine, self._delivery
        if self._listening:
            phase = self._listening.phase
        elif self._loader.progress:
            phase = Phase.LOADING
        else:
            phase = Phase.READY if engine else Phase.NO_MODEL
        state = State(
            phase=phase,
            settings=self._settings,
            model=self._loader.model,
            wants_to_listen=self._wants_to_listen,
            destination=self._destination,
            progress=self._loader.progress,
            languages=engine.capabilities.languages if engine else (),
            microphones=self._input.microphones,
            installed=self._loader.installed,
            accelerator=engine.accelerator if engine else "",
            hotkey=self._bindings.trigger if self._bindings else "",
            captioning=self._captioning is not None,
            asleep=bool(delivery and delivery.asleep),
            held=delivery.held if delivery else "",
            delivering=bool(delivery and delivery.busy),
            last_app=self._last_app,
        )
        if state != self.state:
            self.state = state
            self._report(state)

    def _end_session(self) -> None:
        if (listening := self._listening) and listening.phase is not Phase.FINISHING:
            listening.phase = Phase.FINISHING
            listening.session.stop()
            self._aim(listening)

    def _aim(self, listening: _Listening) -> None:
        if (
            self._delivery
            and listening.destination is Destination.FOCUSED_APP
            and not listening.is_aimed
        ):
            listening.aim, listening.is_aimed = take_aim(self._delivery, self._settings), True

    @_queued
    def _on_event(self, event: Event) -> None:
        if (listening := self._listening) is None or listening.cancelled:
            return
        if event.type == "listening":
            if listening.phase is Phase.OPENING:
                listening.phase = Phase.LISTENING
                if self._settings.sound:
                    play_chime()
        elif event.type == "warning":
            self._report(event)
        elif listening.destination is not Destination.COMPARISON:
            self._aim(listening)
            self._write(event, listening.aim)
            if (event.type == "final" or not event.text) and listening.phase is not Phase.FINISHING:
                listening.is_aimed = False

    def _write(self, event: Event, aim: Aim | None) -> None:
        if not (aim and self._delivery and self._recognizer):
            if event.type == "final":
                self._keep(event.text, "")
            self._report(event)
            return
        was_asleep = self._delivery.asleep
        if event.type == "final":
            language = "en" if self._settings.translate else event.language
            commands = self._spoken.get(language) if self._settings.commands else None
            tokens = self._recognizer.engine.tokens
            self._delivery.deliver(parcel_of(event, aim, commands or Commands(), tokens))
            self._last_app = aim.focus.app if aim.focus else ""
        if not was_asleep:
            self._report(Aside(event))

    def _keep(self, text: str, app: str) -> None:
        if not self._settings.private:
            self._attempt(partial(self.history.add, text, app))

    @_queued
    def _on_session_end(self, error: Exception | None) -> None:
        self._listening = None
        if error:
            self._wants_to_listen = False
            raise error
        self.history.expire(self._settings.history_days)

    def _on_loaded(self, error: Exception | None) -> None:
        if error:
            self._wants_to_listen &= self._loader.engine is not None
            raise error
        self._end_session()
        if self._listening is None:
            self._recognizer = self._tuned_to = None  # lets go of the old model
        if self._loader.model != (self._settings.model or DEFAULT_MODEL):
            self.change_settings(model=self._loader.model)

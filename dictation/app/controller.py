"""The application's state machine. Its methods return at once, and may be called from anywhere.

A command only notes what is wanted. After each, `_reconcile` brings the parts in line with that
and with the settings, and the state is published. Whatever waits is done on other threads.
"""

import time
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from dictation.app.captions.captioning import Captioning
from dictation.app.captions.record import CaptionRecord
from dictation.app.dictating.bindings import Bindings
from dictation.app.dictating.consent import Consent
from dictation.app.dictating.dictating import Dictating
from dictation.app.dictating.presses import Presses
from dictation.app.loader import Loader
from dictation.app.media.media import Media
from dictation.app.model_choice import choose_model, model_for
from dictation.app.outputs.app_output import AppOutput
from dictation.app.outputs.road import Road
from dictation.app.outputs.target import Target
from dictation.app.outputs.transcript_output import TranscriptOutput
from dictation.app.preferences import Preferences
from dictation.app.recognition import Choices
from dictation.app.recordings import Recordings
from dictation.app.recovery import Recovery
from dictation.app.redoing import Redoing
from dictation.app.services import Services
from dictation.app.state import Destination, Outbox, Phase, State
from dictation.app.stores import expire, stores_of
from dictation.app.work_thread import WorkThread
from dictation.desktop.probe import open_desktop
from dictation.desktop.protocols import AskingKeyboard
from dictation.desktop.sleep import SleepWatch
from dictation.errors import DictationError
from dictation.models.catalogue import ALL_LANGUAGES, DEFAULT_MODEL
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.fallback import Fallback
from dictation.pipeline.language import AUTO, language_code, system_language
from dictation.pipeline.options import Options
from dictation.pipeline.scheduler import Scheduler
from dictation.storage.files import remove_leftovers
from dictation.storage.history import History
from dictation.storage.pending import PendingSpeech
from dictation.storage.settings import ALWAYS, Settings
from dictation.text.everyday import is_everyday

P = ParamSpec("P")

_CLOSING_S = 5.0
_EXPIRING_EVERY_S = 600.0


def _queued(
    method: Callable[Concatenate["Controller", P], None],
) -> Callable[Concatenate["Controller", P], None]:
    """Run the method on the controller's thread, which is the only one to change its state."""

    @wraps(method)
    def enqueue(self: "Controller", /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._control.post(partial(method, self, *args, **kwargs))

    return enqueue


class Controller:
    def __init__(self, folder: Path, library: Library, sound_folder: Path | None = None) -> None:
        """Speech is kept in `sound_folder`, or else with the rest."""
        self.folder = folder
        self.library = library
        self.reports = Outbox()
        report = self.reports.put
        self._control = WorkThread("controller", report, self._reconcile, self._publish)
        self._disk = WorkThread("disk", report)
        self.preferences = Preferences(folder, self._disk, report, self._republish)
        self.hotwords = self.preferences.hotwords
        self.history = History(folder, sound_folder)
        self.recordings = Recordings(folder, self._disk, lambda: self._settings.private)
        self.transcript = TranscriptOutput(report)
        self._wanted_model = model = model_for(self._settings, library.installed())
        self._picked_model = ""
        """It is stored in the settings once it has loaded."""
        self._loader = Loader(library, model, self._control.post, self._on_loaded, report)
        self.road = Road(self.preferences, self.history, report, self._republish)
        self.pending = PendingSpeech(
            sound_folder or folder,
            may_write=lambda: not self._settings.private,
            on_problem=report,
            on_change=self._republish,
        )
        self._sleeps = SleepWatch()
        self._services = Services(
            preferences=self.preferences,
            loader=self._loader,
            road=self.road,
            transcript=self.transcript,
            pending=self.pending,
            sleeps=self._sleeps,
            report=report,
            control=self._control,
        )
        self._dictating = Dictating(self._services, self.transcript)
        self.targets = self._dictating.targets
        self._recovery = Recovery(self._services)
        self.redoing = Redoing(self._services, library)
        self._media = Media(sound_folder or folder, report)
        self._captioning: Captioning | None = None
        self._bindings: Bindings | None = None
        self._consent: Consent | None = None
        self._hotkeys_paused = False
        self._applied = self._settings
        self._idle_since: float | None = None
        self.caption_record: CaptionRecord | None = None
        self.is_closed = False
        self.state = State(Phase.LOADING, self._settings, model)

    @property
    def model(self) -> Scheduler | None:
        return self._loader.model

    @property
    def _settings(self) -> Settings:
        return self.preferences.settings

    def launch(self) -> None:
        self.choose_model(self._loader.name)
        self.refresh_microphones()
        self._disk.post(partial(remove_leftovers, self.folder))
        self._disk.post(self._expire)

    def join_desktop(self, parent_window: Callable[[], str] = str) -> None:
        """Take the hotkeys, and get ready to type into other apps. This waits for the desktop."""
        desktop = open_desktop(self.folder, lambda: self._settings.paste_key, parent_window)
        self.targets.apps = apps = AppOutput(desktop, self._sleeps, self.reports.put)
        if isinstance(desktop.keyboard, AskingKeyboard):
            has_one = apps.input_method is not None and apps.input_method.is_running()
            self._consent = Consent(
                desktop.keyboard, self._republish, self.reports.put, has_input_method=has_one
            )
        if not isinstance(desktop.hotkeys, DictationError):
            on_key = Presses(self._services, self._dictating, self._start).on_key
            self._bindings = Bindings(
                desktop.hotkeys, self._sleeps, on_key, self._republish, self.reports.put
            )
        self._republish()
        if self._settings.mode == ALWAYS:
            self.start(Destination.FOCUSED_APP)

    def close(self) -> None:
        """Wait for what is being typed or saved. Speech that is not yet text stays pending."""
        if self.is_closed:
            return
        self.is_closed = True
        self.cancel_loading()
        self._control.close(_CLOSING_S)
        sessions = [take.session for take in self._dictating.takes]
        sessions += self._captioning.sessions if self._captioning else []
        self._recovery.cancel()
        for session in sessions:
            session.abandon()
        for session in sessions:
            session.wait(_CLOSING_S)
        if self._captioning:
            self._captioning.close(_CLOSING_S)
        self._dictating.input.close()
        self._media.close(_CLOSING_S)
        self.road.close(_CLOSING_S)
        self._sleeps.close()
        if self._bindings:
            self._bindings.close()
        if self._consent:
            self._consent.close()
        if apps := self.targets.apps:
            apps.close()
        self.preferences.save()
        self._disk.close(_CLOSING_S)
        self._recovery.wait(_CLOSING_S)
        self._loader.wait(_CLOSING_S)

    def settled_state(self) -> State:
        """The state once the commands given so far have been taken. This waits."""
        self._control.catch_up(_CLOSING_S)
        return self.state

    def knows_word(self, word: str) -> bool:
        """Whether it is too common to need a hotword."""
        return is_everyday(word, language_code(self._settings.language) or system_language())

    def file_options(self) -> Options:
        """With the present model and choices. This waits."""
        target = Target(output=self.transcript, settings=self._settings)
        choices = Choices.of(self._loader.model_in_use(), target, self.hotwords.lists)
        self._restart_idle_time()
        return choices.options(self.reports.put)

    def file_fallback(self) -> Fallback | None:
        """For a recording in a language that a model of our own choosing does not know."""
        settings, model = self._settings, self._loader.model_in_use()
        if settings.model or settings.language or settings.shortlist:
            return None
        choice = choose_model(self._loader.installed, AUTO, translate=False, is_live=False)

        def load(name: str) -> Options:
            engine = self.library.load(name, Watcher(), accelerator=settings.accelerator)
            target = Target(output=self.transcript, settings=settings)
            choices = Choices.of(Scheduler(engine, name), target, self.hotwords.lists)
            return choices.options(self.reports.put).with_language(AUTO)

        return choice.fallback_by(load, self.reports.put) if choice.model == model.name else None

    @_queued
    def caption(self, on: bool) -> None:
        """While captions are on, nothing is dictated."""
        if self._captioning:
            self._captioning.stopping = not on
        elif on:
            self._dictating.wanted = False
            self._captioning = Captioning(self._services)
            self.caption_record = self._captioning.record

    @_queued
    def start(self, destination: Destination = Destination.TRANSCRIPT) -> None:
        self._start(destination)

    @_queued
    def stop(self) -> None:
        self._dictating.wanted = False

    @_queued
    def toggle(self) -> None:
        if self._dictating.wanted:
            self._dictating.wanted = False
        else:
            self._start(Destination.FOCUSED_APP)

    @_queued
    def cancel(self) -> None:
        """Stop, and drop what has not been written yet."""
        self._dictating.cancel()

    @_queued
    def insert(self, text: str | None = None) -> None:
        """Type `text`, or what is held, into the next app to have the focus."""
        if not self._captioning:
            self._dictating.insert(text)

    def discard_held(self) -> None:
        self.road.discard_held()

    @_queued
    def retry_pending(self) -> None:
        self._recovery.retry(self.file_options)

    @_queued
    def discard_pending(self) -> None:
        self._recovery.cancel()
        self._disk.post(self.pending.delete_waiting)

    @_queued
    def pause_hotkeys(self, paused: bool) -> None:
        """So that the present keys can be pressed in the settings, too."""
        self._hotkeys_paused = paused

    @_queued
    def ask_consent(self) -> None:
        if self._consent:
            self._consent.ask()

    def set_own_window_active(self, active: bool) -> None:
        self.targets.own_window_is_active = active

    @_queued
    def choose_model(self, model: str) -> None:
        """An empty name stands for the most accurate installed model that can do the job."""
        # To load again one that failed is no choice.
        is_retry = self._loader.model is None and model == self._wanted_model
        self._picked_model = "" if is_retry else model
        if not model:
            self.preferences.change_settings(model="")
            self._wanted_model = model = model_for(self._settings, self._loader.installed)
        self._loader.load(model, self._settings.accelerator)

    @_queued
    def cancel_loading(self) -> None:
        self._loader.cancel()
        self._dictating.wanted &= self._loader.model is not None

    @_queued
    def refresh_models(self) -> None:
        self._loader.refresh()

    @_queued
    def change_settings(self, /, **changes: Any) -> None:
        self.preferences.change_settings(**changes)

    @_queued
    def refresh_microphones(self) -> None:
        self._dictating.input.refresh(is_in_use=bool(self._dictating.takes))

    @_queued
    def _republish(self) -> None:
        """Like every command, this has the state published afterwards."""

    @_queued
    def _restart_idle_time(self) -> None:
        self._idle_since = None

    def _on_loaded(self, error: Exception | None) -> None:
        picked, self._picked_model = self._picked_model, ""
        if error:
            is_automatic = not (picked or self._settings.model or self._loader.model)
            if is_automatic and DEFAULT_MODEL in self._loader.installed - {self._loader.name}:
                self._loader.load(DEFAULT_MODEL, self._settings.accelerator)  # it needs less memory
            self._dictating.wanted &= self._loader.model is not None
            raise error
        self._dictating.release_model()
        if picked == self._loader.name != self._settings.model:
            self.preferences.change_settings(model=picked)

    def _start(self, destination: Destination, *, is_key_held: bool = False) -> None:
        if self._captioning:
            raise DictationError(
                "Nothing is dictated while captions are on.", "Turn them off first."
            )
        self._dictating.want(destination, is_key_held=is_key_held)
        if self._loader.model is None and self._loader.progress is None:
            self._loader.load(self._loader.name, self._settings.accelerator)

    def _reconcile(self) -> None:
        self._apply_settings()
        if self._captioning and not self._dictating.takes:
            self._dictating.input.close()
            self._captioning.reconcile()
            if self._captioning.stopping and not self._captioning.sessions:
                self._captioning.close()
                self._captioning = None
        if self._dictating.takes or not self._captioning:
            self._dictating.reconcile()
        self._media.reconcile(self._settings, is_listening=self._dictating.needs_quiet)
        self._unload_when_idle()

    def _languages_on_offer(self) -> tuple[str, ...]:
        """If no model is chosen, the model follows the language."""
        known = self._loader.model.capabilities.languages if self._loader.model else ()
        return ALL_LANGUAGES if known and not self._settings.model else known

    def _apply_settings(self) -> None:
        """Those that a session or an utterance does not read for itself as it begins."""
        before, settings, self._applied = self._applied, self._settings, self._settings
        if self._bindings:
            self._bindings.reconcile(settings, paused=self._hotkeys_paused)
        if apps := self.targets.apps:
            apps.reconcile(settings)
        model = self._loader.name
        wanted = model_for(settings, self._loader.installed)
        is_picking = self._picked_model and self._loader.progress and settings.model == before.model
        if wanted != self._wanted_model and not is_picking:
            self._wanted_model = model = wanted
        if (model, settings.accelerator) != (self._loader.name, before.accelerator):
            self._loader.load(model, settings.accelerator)
        if settings.expiry_days != before.expiry_days:
            self._disk.post(self._expire)
        if settings.history_sound_bytes < before.history_sound_bytes:
            self._disk.post(partial(self.history.trim_sound, settings.history_sound_bytes))
        if settings.mode != before.mode and settings.mode == ALWAYS:
            self._start(Destination.FOCUSED_APP)
        elif settings.mode != before.mode:
            self._dictating.wanted &= self._dictating.destination is not Destination.FOCUSED_APP

    def _unload_when_idle(self) -> None:
        is_busy = self._dictating.takes or self._captioning or self._recovery.is_running
        model, limit_s = self._loader.model, 60 * self._settings.unload_minutes
        if is_busy or self._loader.progress or not (model and model.is_loaded and limit_s):
            self._idle_since = None
            return
        self._idle_since = max(self._idle_since or time.monotonic(), model.last_used_at)
        if (left_s := self._idle_since + limit_s - time.monotonic()) > 0:
            self._control.post_later(left_s, self._republish)
        else:
            self._dictating.release_model()
            model.unload()

    def _publish(self) -> None:
        loader, model, dictating = self._loader, self._loader.model, self._dictating
        take = dictating.shown_take
        if take:
            phase = take.phase
        elif loader.progress:
            phase = Phase.LOADING
        else:
            phase = Phase.READY if model else Phase.NO_MODEL
        state = State(
            phase=phase,
            settings=self._settings,
            model=loader.name,
            model_in_use=model.name if model else "",
            wants_to_listen=dictating.is_surely_wanted,
            destination=dictating.destination,
            progress=loader.progress,
            languages=self._languages_on_offer(),
            microphones=dictating.input.microphones,
            installed=loader.installed,
            imported=loader.imported,
            accelerator=model.accelerator if model else "",
            hotkey=self._bindings.trigger if self._bindings else "",
            needs_consent=bool(self._consent and self._consent.is_needed(self._settings)),
            trouble=take.trouble if take else None,
            pending_s=self.pending.waiting_s,
            recovering=self._recovery.is_running,
            captioning=self._captioning is not None,
            asleep=dictating.asleep.is_set(),
            held=self.road.held,
            held_is_recorded=self.road.held_is_recorded,
            inserting=dictating.insertions > 0,
            last_app=dictating.targets.last_app,
        )
        if state != self.state:
            self.state = state
            self.reports.put(state)

    def _expire(self) -> None:
        """On the disk's thread."""
        self._disk.post_later(_EXPIRING_EVERY_S, self._expire)
        expire(stores_of(self), self._settings.expiry_days)

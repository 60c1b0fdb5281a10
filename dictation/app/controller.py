"""The application's state machine. Its methods return at once, and may be called from anywhere.

A command only notes what is wanted. After each, `_reconcile` brings the parts in line with that
and with the settings, and the state is published. Whatever waits is done on other threads.
"""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from dictation.app.captions.captioning import Captioning
from dictation.app.captions.record import CaptionRecord
from dictation.app.dictating.bindings import Bindings
from dictation.app.dictating.consent import Consent
from dictation.app.dictating.dictating import Dictating
from dictation.app.dictating.wanted import Wanted
from dictation.app.loader import Loader
from dictation.app.media.media import Media
from dictation.app.meetings import Meetings
from dictation.app.model_choice import choose_model
from dictation.app.outputs.app_output import AppOutput
from dictation.app.outputs.outputs import Outputs
from dictation.app.outputs.target import Target
from dictation.app.preferences import Preferences
from dictation.app.recognition import options_for
from dictation.app.recordings import Recordings
from dictation.app.recovery import Recovery
from dictation.app.redoing import Redoing
from dictation.app.services import Services
from dictation.app.serving import Serving
from dictation.app.state import Destination, Outbox, Phase, State
from dictation.app.stores import expire, stores_of
from dictation.app.voices import Voices
from dictation.app.work_thread import WorkThread
from dictation.desktop.probe import open_desktop
from dictation.desktop.protocols import AskingKeyboard
from dictation.desktop.sleep import SleepWatch
from dictation.errors import DictationError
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
from dictation.web.networks import Network, check_not_private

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
        self.voices = Voices(sound_folder or folder, report)
        self._loader = Loader(library, self.preferences, self._control, self._on_loaded, report)
        self._sleeps = SleepWatch()
        self.outputs = Outputs(
            self.preferences,
            self._loader,
            self.history,
            self._sleeps,
            report,
            self._republish,
            self.stop,
        )
        self.pending = PendingSpeech(
            sound_folder or folder,
            may_write=lambda: not self._settings.private,
            on_problem=report,
            on_change=self._republish,
        )
        self._services = Services(
            preferences=self.preferences,
            loader=self._loader,
            outputs=self.outputs,
            pending=self.pending,
            voices=self.voices,
            sleeps=self._sleeps,
            report=report,
            control=self._control,
        )
        self._dictating = Dictating(self._services, self._get_ready_to_dictate)
        self._recovery = Recovery(self._services)
        self.meetings = Meetings(
            self._services, sound_folder or folder, self.recordings, self.file_options
        )
        self.redoing = Redoing(self._services, library)
        self._serving = Serving(self._services, folder, self.file_fallback)
        self._media = Media(sound_folder or folder, report)
        self._captioning: Captioning | None = None
        self._bindings: Bindings | None = None
        self._consent: Consent | None = None
        self._hotkeys_paused = self._is_offering = False
        self._applied = self._settings
        self.caption_record: CaptionRecord | None = None
        self.is_closed = False
        self.state = State(Phase.LOADING, self._settings, self._loader.name)

    @property
    def model(self) -> Scheduler | None:
        return self._loader.model

    @property
    def accept_key(self) -> str:
        """Empty where it cannot be had."""
        return self._bindings.accept_key(self._settings) if self._bindings else ""

    @property
    def _settings(self) -> Settings:
        return self.preferences.settings

    def launch(self) -> None:
        self.choose_model(self._loader.name)
        self.refresh_microphones()
        self._control.post(self.meetings.find_unfinished)
        self._disk.post(partial(remove_leftovers, self.folder))
        self._disk.post(self._expire)

    def join_desktop(self, parent_window: Callable[[], str] = str) -> None:
        """Take the hotkeys, and get ready to type into other apps. This waits for the desktop."""
        desktop = open_desktop(self.folder, lambda: self._settings.paste_key, parent_window)
        self.outputs.apps = apps = AppOutput(desktop, self._sleeps, self.reports.put)
        if isinstance(desktop.keyboard, AskingKeyboard):
            has_one = apps.input_method is not None and apps.input_method.is_running()
            self._consent = Consent(
                desktop.keyboard, self._republish, self.reports.put, has_input_method=has_one
            )
        if not isinstance(desktop.hotkeys, DictationError):
            self._bindings = Bindings(
                desktop.hotkeys,
                self._sleeps,
                self._dictating.on_key,
                self._republish,
                self.reports.put,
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
        sessions = [each.live for each in self._dictating.sessions]
        sessions += self._captioning.sessions if self._captioning else []
        self._serving.close(_CLOSING_S)
        self._recovery.cancel()
        self.meetings.stop()
        for session in sessions:
            session.abandon()
        for session in sessions:
            session.wait(_CLOSING_S)
        if self._captioning:
            self._captioning.close(_CLOSING_S)
        self._dictating.input.close()
        self._media.close(_CLOSING_S)
        self.outputs.close(_CLOSING_S)
        self._sleeps.close()
        if self._bindings:
            self._bindings.close()
        if self._consent:
            self._consent.close()
        if apps := self.outputs.apps:
            apps.close()
        self.preferences.save()
        self._disk.close(_CLOSING_S)
        self._recovery.wait(_CLOSING_S)
        self._loader.close(_CLOSING_S)

    def settled_state(self) -> State:
        """The state once the commands given so far have been taken. This waits."""
        self._control.catch_up(_CLOSING_S)
        return self.state

    def knows_word(self, word: str) -> bool:
        """Whether it is too common to need a hotword."""
        return is_everyday(word, language_code(self._settings.language) or system_language())

    def file_options(self) -> Options:
        """With the present model and choices. This waits."""
        target = Target(output=self.outputs.transcript, settings=self._settings)
        return options_for(self._loader.model_in_use(), target, self._services)

    def file_fallback(self) -> Fallback | None:
        """For a recording in a language that a model of our own choosing does not know."""
        settings, model = self._settings, self._loader.model_in_use()
        if settings.model or settings.language or settings.shortlist:
            return None
        choice = choose_model(self._loader.installed, AUTO, translate=False, is_live=False)

        def load(name: str) -> Options:
            engine = self.library.load(name, Watcher(), accelerator=settings.accelerator)
            target = Target(output=self.outputs.transcript, settings=settings)
            return options_for(Scheduler(engine, name), target, self._services).with_language(AUTO)

        return choice.fallback_by(load, self.reports.put) if choice.model == model.name else None

    @_queued
    def caption(self, on: bool, *, meeting: bool = False) -> None:
        """Dictation stops, but can be started again. A `meeting` keeps its sound."""
        if self._captioning:
            self._captioning.stopping = not on
        elif on:
            self._begin_captions(meeting=meeting)

    @_queued
    def share(self, network: Network | None, *, may_save: bool = False) -> None:
        """Turn captions on, and share them until they end. None stops the sharing alone."""
        if network:
            check_not_private(is_private=self._settings.private)
            (self._captioning or self._begin_captions()).share(network, may_save=may_save)
        elif self._captioning:
            self._captioning.stop_sharing()

    @_queued
    def start(self, destination: Destination = Destination.TRANSCRIPT) -> None:
        self._dictating.start(destination)

    @_queued
    def stop(self) -> None:
        self._dictating.stop()

    @_queued
    def toggle(self) -> None:
        if self._dictating.wanted is not Wanted.NOTHING:
            self._dictating.stop()
        else:
            self._dictating.start(Destination.FOCUSED_APP)

    @_queued
    def cancel(self) -> None:
        """Stop, and drop what has not been written yet."""
        self._dictating.cancel()

    @_queued
    def insert(self, text: str | None = None) -> None:
        """Type `text`, or what is held, into the next app to have the focus."""
        self.outputs.insert(text)

    def discard_held(self) -> None:
        self.outputs.held.remove()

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
    def bind_accept_key(self, is_wanted: bool) -> None:
        self._is_offering = is_wanted

    @_queued
    def ask_consent(self) -> None:
        if self._consent:
            self._consent.ask()

    @_queued
    def choose_model(self, model: str) -> None:
        """An empty name stands for the most accurate installed model that can do the job."""
        self._loader.pick(model)

    @_queued
    def cancel_loading(self) -> None:
        self._loader.cancel()
        self._stop_if_no_model()

    @_queued
    def refresh_models(self) -> None:
        self._loader.refresh()

    @_queued
    def change_settings(self, /, **changes: Any) -> None:
        self.preferences.change_settings(**changes)

    @_queued
    def refresh_microphones(self) -> None:
        self._dictating.input.refresh(is_in_use=bool(self._dictating.sessions))

    @_queued
    def _republish(self) -> None:
        """Like every command, this has the state published afterwards."""

    def _begin_captions(self, *, meeting: bool = False) -> Captioning:
        self._dictating.stop()
        self._captioning = Captioning(self._services, self.meetings.begin() if meeting else None)
        self.caption_record = self._captioning.record
        return self._captioning

    def _on_loaded(self, error: Exception | None) -> None:
        if error:
            self._stop_if_no_model()
            raise error
        self._dictating.options.clear()
        self._serving.options.clear()

    def _stop_if_no_model(self) -> None:
        if self._loader.model is None:
            self._dictating.stop()

    def _get_ready_to_dictate(self) -> None:
        if self._loader.model is None and self._loader.progress is None:
            self._loader.load(self._loader.name)

    def _reconcile(self) -> None:
        self._apply_settings()
        dictating, is_listening = self._dictating, self._services.dictating
        is_dictating = bool(dictating.sessions) or dictating.wanted is not Wanted.NOTHING
        is_awake = dictating.is_confirmed and not dictating.request.asleep.is_set()
        (is_listening.set if is_awake else is_listening.clear)()
        if self._captioning:
            if not is_dictating:
                dictating.input.close()
            self._captioning.reconcile()
            if self._captioning.stopping and not self._captioning.sessions:
                self._captioning.close()
                if meeting := self._captioning.meeting:
                    self.meetings.finish(meeting)
                self._captioning = None
        if is_dictating or not self._captioning:
            self._dictating.reconcile()
        self._media.reconcile(self._settings, is_listening=self._dictating.needs_quiet)
        is_busy = self._dictating.sessions or self._captioning or self._recovery.is_running
        self.meetings.reconcile()
        self._loader.unload_when_idle(is_busy=bool(is_busy) or self.meetings.percent is not None)

    def _apply_settings(self) -> None:
        """Those that a session or an utterance does not read for itself as it begins."""
        before, settings, self._applied = self._applied, self._settings, self._settings
        if self._bindings:
            self._bindings.reconcile(
                settings, paused=self._hotkeys_paused, offering=self._is_offering
            )
        if apps := self.outputs.apps:
            apps.reconcile(settings)
        self._serving.reconcile()
        self._loader.follow(before, settings)
        if settings.expiry_days != before.expiry_days:
            self._disk.post(self._expire)
        if settings.history_sound_bytes < before.history_sound_bytes:
            self._disk.post(partial(self.history.trim_sound, settings.history_sound_bytes))
        focused_app = Destination.FOCUSED_APP
        if settings.mode != before.mode and settings.mode == ALWAYS:
            self._dictating.start(focused_app)
        elif settings.mode != before.mode and self._dictating.request.destination is focused_app:
            self._dictating.stop()

    def _publish(self) -> None:
        loader, model, dictating = self._loader, self._loader.model, self._dictating
        session = dictating.shown
        if session:
            phase = session.phase
        elif loader.progress:
            phase = Phase.LOADING
        else:
            phase = Phase.READY if model else Phase.NO_MODEL
        state = State(
            phase=phase,
            settings=self._settings,
            model=loader.name,
            model_in_use=model.name if model else "",
            wants_to_listen=dictating.is_confirmed,
            destination=dictating.request.destination,
            progress=loader.progress,
            languages=loader.languages,
            microphones=dictating.input.microphones,
            installed=loader.installed,
            imported=loader.imported,
            accelerator=model.accelerator if model else "",
            hotkey=self._bindings.trigger if self._bindings else "",
            needs_consent=bool(self._consent and self._consent.is_needed(self._settings)),
            trouble=session.trouble if session else None,
            pending_s=self.pending.waiting_s,
            recovering=self._recovery.is_running,
            captioning=self._captioning is not None,
            shared=self._captioning.sharing.shared if self._captioning else None,
            in_meeting=bool(self._captioning and self._captioning.meeting),
            meeting_percent=self.meetings.percent,
            asleep=dictating.request.asleep.is_set(),
            held=self.outputs.held.text,
            held_is_recorded=self.outputs.held.is_recorded,
            inserting=bool(self.outputs.insertions),
            last_app=self.outputs.last_app,
        )
        if state != self.state:
            self.state = state
            self.reports.put(state)

    def _expire(self) -> None:
        """On the disk's thread."""
        self._disk.post_later(_EXPIRING_EVERY_S, self._expire)
        expire(stores_of(self), self._settings.expiry_days)

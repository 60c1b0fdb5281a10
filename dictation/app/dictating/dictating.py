"""Begins and ends the sessions of dictation, as the user's commands and keys require."""

from collections.abc import Callable
from functools import partial

from dictation.app import state
from dictation.app.dictating.bindings import ACCEPT, DICTATE
from dictation.app.dictating.input import Input
from dictation.app.dictating.session import DictationSession, Request
from dictation.app.dictating.wanted import TRANSITIONS, Signal, Wanted, signal_of
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.state import Destination, Phase
from dictation.desktop.protocols import KeyAction, KeyEvent
from dictation.errors import DictationError
from dictation.pipeline.scheduler import Priority
from dictation.storage.settings import HOLD, HOLD_OR_TAP

_MOST_SESSIONS = 16
# The second key of most shortcuts has come by then.
_SHORTCUT_S = 0.3


class Dictating:
    """It belongs to the controller's thread."""

    def __init__(self, services: Services, get_ready: Callable[[], None]) -> None:
        """`get_ready` is called before listening begins. It raises if that is not possible."""
        self.wanted = Wanted.NOTHING
        self.request = Request(Destination.TRANSCRIPT)
        """The latest."""
        self.sessions: list[DictationSession] = []
        """The last may be listening, while those before it finish."""
        self.input = Input(services.sleeps)
        self.options = OptionsCache(services, Priority.DICTATION)
        self._services = services
        self._get_ready = get_ready

    @property
    def shown(self) -> DictationSession | None:
        """The latest session that the user should know of."""
        return next((each for each in reversed(self.sessions) if each.request.is_confirmed), None)

    @property
    def is_confirmed(self) -> bool:
        """Whether the user surely wants to dictate."""
        return self.wanted not in (Wanted.NOTHING, Wanted.UNCONFIRMED)

    @property
    def needs_quiet(self) -> bool:
        return bool(self._listening) and self.is_confirmed and not self.request.asleep.is_set()

    def on_key(self, event: KeyEvent) -> None:
        """Any thread may call this."""
        self._services.control.post(partial(self._handle_key, event))

    def start(self, destination: Destination) -> None:
        self._signal(Signal.START, destination)

    def stop(self) -> None:
        self._signal(Signal.STOP)

    def cancel(self) -> None:
        """Stop, and drop what has not been written yet."""
        self.stop()
        for session in self.sessions:
            session.cancel()
        self._services.outputs.cancel_insertions()

    def reconcile(self) -> None:
        """End or begin a session, as the user, the settings and the model require."""
        settings, is_wanted = self._services.preferences.settings, self.wanted is not Wanted.NOTHING
        is_key_held = self.wanted in (Wanted.UNCONFIRMED, Wanted.WHILE_HELD)
        is_key_held &= settings.mode in (HOLD, HOLD_OR_TAP)
        if session := self._listening:
            if is_wanted and session.request is self.request and session.suits(settings):
                session.follow(settings, is_key_held=is_key_held)
            else:
                session.stop()
        is_due = is_wanted and not self._listening and len(self.sessions) < _MOST_SESSIONS
        is_due &= not self.request.error
        if is_due or not self.sessions:
            self.input.choose(settings.microphone, settings.microphone_ready)
        loader = self._services.loader
        # Speech is gathered while the model loads, unless its language depends on the model.
        if is_due and (loader.model or (loader.is_reading_from_disk and not settings.translate)):
            session = DictationSession(
                self._services,
                self.input.source(),
                self.options,
                self.request,
                is_key_held=is_key_held,
                after=self.sessions[-1] if self.sessions else None,
                on_end=self._on_end,
            )
            self.sessions.append(session)
            session.live.start()
            session.follow(settings, is_key_held=is_key_held)

    @property
    def _listening(self) -> DictationSession | None:
        is_open = self.sessions and self.sessions[-1].phase is not Phase.FINISHING
        return self.sessions[-1] if is_open else None

    def _handle_key(self, event: KeyEvent) -> None:
        if event.name == DICTATE:
            self._signal(signal_of(event, self._services.preferences.settings))
        elif event.action is KeyAction.DOWN and event.name == ACCEPT:
            self._services.report(state.Request.ACCEPT)
        elif event.action is KeyAction.DOWN:
            self.cancel()

    def _signal(self, signal: Signal, destination: Destination = Destination.FOCUSED_APP) -> None:
        before, after = self.wanted, TRANSITIONS[self.wanted].get(signal, self.wanted)
        is_new = before is Wanted.NOTHING and after is not Wanted.NOTHING
        is_redirected = destination is not self.request.destination
        if is_new or (is_redirected and signal in (Signal.START, Signal.HOLD_DOWN)):
            self.request = Request(destination)
            try:
                self._get_ready()
            except DictationError as error:
                self.request.error = error
        request, self.wanted = self.request, after
        if after is Wanted.UNCONFIRMED:
            self._services.control.post_later(_SHORTCUT_S, self._confirm)
        elif signal is Signal.SHORTCUT and before is not after is Wanted.NOTHING:
            # Unlike cancelling, this lets earlier speech be written.
            for session in self.sessions:
                if session.request is request:
                    session.cancel()
        elif before is not Wanted.NOTHING or is_new:
            request.is_confirmed = True
            self._raise_if_failed(request)

    def _confirm(self) -> None:
        self._signal(Signal.NO_SHORTCUT)

    def _raise_if_failed(self, request: Request) -> None:
        """A press that was only the start of a shortcut is told nothing."""
        if request.error and request.is_confirmed:
            error, request.error = request.error, None
            if request is self.request:
                self.stop()
            raise error

    def _on_end(self, session: DictationSession, error: Exception | None) -> None:
        self.sessions.remove(session)
        self._services.preferences.save()  # the counts of hits
        if error and session.phase is Phase.FINISHING and session.request.is_confirmed:
            raise error
        session.request.error = session.request.error or error
        self._raise_if_failed(session.request)

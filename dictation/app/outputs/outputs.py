"""The places where dictation can go, and which of them it goes to at this moment."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from dictation.app.loader import Loader
from dictation.app.outputs.app_output import AppOutput
from dictation.app.outputs.held import HeldText
from dictation.app.outputs.target import Target
from dictation.app.outputs.transcript_output import TranscriptOutput
from dictation.app.outputs.writer import NOT_SPOKEN, Writer
from dictation.app.preferences import Preferences
from dictation.app.state import Destination, Report
from dictation.app.work_thread import Work
from dictation.chord import Chord
from dictation.desktop.sleep import SleepWatch
from dictation.errors import CancelledError, DictationError
from dictation.storage.history import History
from dictation.text.edit import Edit

_LEAVING_S = 10.0
_POLL_S = 0.1


class Outputs:
    """The window's transcript and the app with the focus. Each has a writer of its own."""

    def __init__(
        self,
        preferences: Preferences,
        loader: Loader,
        history: History,
        sleeps: SleepWatch,
        report: Callable[[Report], None],
        on_change: Work,
        stop_listening: Work,
    ) -> None:
        self.transcript = TranscriptOutput(report, self._press_in_own_window)
        self.apps: AppOutput | None = None
        """None until the desktop has been joined."""
        self.judge = loader.judge
        self.held = HeldText(on_change)
        self.insertions: set[threading.Event] = set()
        """For each insertion that is under way, the event that cancels it."""
        self.is_trying_typing = False
        """Whether the guide's test box has the focus. It is typed into like another app."""
        self.last_app = ""
        """The name by which a profile would know the app last dictated into."""
        self._own_window_is_active = False
        self._preferences = preferences
        self._loader = loader
        self._sleeps = sleeps
        self._on_change = on_change
        self._transcript_writer, self._app_writer = (
            Writer(preferences, history, self.held, report, on_change, stop_listening)
            for _ in range(2)
        )

    @property
    def own_window_is_active(self) -> bool:
        return self._own_window_is_active

    @own_window_is_active.setter
    def own_window_is_active(self, is_active: bool) -> None:
        if is_active and self.apps and not self._own_window_is_active:
            self._app_writer.thread.post(self.apps.leave_for_own_window)
        self._own_window_is_active = is_active

    def target(self, destination: Destination, *, reads_caret: bool = True) -> Target:
        """The target for speech that begins now. For another app, this waits for the desktop."""
        settings, model = self._preferences.settings, self._loader.model
        is_comparing = destination is Destination.COMPARISON
        target = Target(
            output=self.transcript,
            settings=settings,
            commands={} if is_comparing else self._preferences.commands_in_use,
            judge=self.judge,
            machine_sleeps=self._sleeps.count,
            is_translated=bool(settings.translate and model and model.capabilities.translates),
        )
        if destination is Destination.FOCUSED_APP and self.apps and not self.own_window_is_active:
            aimed = self.apps.aim(target, reads_caret=reads_caret)
            # On X11 Qt is told that its window has lost the focus while the hotkey is down.
            process_id = aimed.window.process_id if aimed.window and self.apps.knows_focus else 0
            if self.is_trying_typing or process_id != os.getpid():
                self.last_app = aimed.app or self.last_app
                return aimed
        return target

    def writer(self, target: Target) -> Writer:
        return self._transcript_writer if target.output.is_ours else self._app_writer

    def then(self, work: Work) -> None:
        """Do `work` once all that was sent to either writer has been dealt with."""
        self._transcript_writer.thread.post(partial(self._app_writer.thread.post, work))

    def prepare(self, destination: Destination) -> None:
        if destination is Destination.FOCUSED_APP and self.apps:
            self._app_writer.thread.post(self.apps.prepare)

    def reserve_input_method(self, destination: Destination) -> Callable[[], None]:
        """Keep our input method active. The returned call releases it, once pending text is in."""
        is_wanted = self._preferences.settings.input_method
        method = self.apps.input_method if self.apps and is_wanted else None
        if method is None or destination is not Destination.FOCUSED_APP:
            return lambda: None
        method.reserve(user := object())
        return partial(self._app_writer.thread.post, partial(method.release, user))

    def insert(self, text: str | None) -> None:
        """Type `text`, or else what is held, into the next other app to have the focus."""
        self.insertions.add(cancelled := threading.Event())

        def type_it() -> None:
            try:
                self._app_writer.insert(text, partial(self._next_other_app, cancelled))
            finally:
                self.insertions.discard(cancelled)
                self._on_change()

        self._app_writer.thread.post(type_it)

    def correct(self, old: str, new: str) -> None:
        """Replace `old` with `new` in what was last dictated into the focused app."""
        find_target = partial(self._next_other_app, threading.Event())
        self._app_writer.thread.post(partial(self._app_writer.correct, old, new, find_target))

    def cancel_insertions(self) -> None:
        for cancelled in self.insertions.copy():
            cancelled.set()

    def close(self, timeout_s: float) -> None:
        """What has been sent is still written."""
        for writer in (self._transcript_writer, self._app_writer):
            writer.thread.close(timeout_s)

    def _press_in_own_window(self, keys: Sequence[Chord]) -> None:
        """Keys that mean nothing to the transcript are for our menus and dialogs."""

        def press(apps: AppOutput) -> None:
            target = Target(
                output=apps, settings=self._preferences.settings, machine_sleeps=self._sleeps.count
            )
            apps.reach(apps.aim(target, reads_caret=False))
            if self.own_window_is_active:
                apps.apply(Edit(keys=tuple(keys)), NOT_SPOKEN)

        if self.apps and self.own_window_is_active:
            self._app_writer.thread.post(partial(press, self.apps))

    def _next_other_app(self, cancelled: threading.Event) -> Target:
        """Wait until our own windows are out of the way."""
        gives_up_at = time.monotonic() + _LEAVING_S
        while self.apps and time.monotonic() < gives_up_at:
            target = self.target(Destination.FOCUSED_APP)
            # Between two windows, there is a moment in which none has the focus.
            if target.output is self.apps and (target.window or not self.apps.knows_focus):
                return replace(target, cancelled=cancelled)
            if cancelled.wait(_POLL_S):
                raise CancelledError
        raise DictationError("No other window took the focus.", "Click in a text field.")

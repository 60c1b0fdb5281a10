"""Finds where dictation goes at this moment: to the app with the focus, or to the transcript."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dictation.app.outputs.app_output import AppOutput
from dictation.app.outputs.target import Output, Target
from dictation.app.services import Services
from dictation.app.state import Destination
from dictation.errors import CancelledError, DictationError

_LEAVING_S = 10.0
_POLL_S = 0.1


class Targets:
    """It waits for the desktop, so it is never asked on the controller's thread."""

    def __init__(self, services: Services, transcript: Output) -> None:
        self.apps: AppOutput | None = None
        """None until the desktop has been joined."""
        self._own_window_is_active = False
        self.is_trying_typing = False
        """Whether our field with the focus is one that is typed into like another app's."""
        self.last_app = ""
        """The name by which a profile would know the app last dictated into."""
        self._services = services
        self._transcript = transcript

    @property
    def own_window_is_active(self) -> bool:
        return self._own_window_is_active

    @own_window_is_active.setter
    def own_window_is_active(self, is_active: bool) -> None:
        if is_active and self.apps and not self._own_window_is_active:
            self._services.road.then(self.apps.leave_for_own_window)
        self._own_window_is_active = is_active

    def now(self, destination: Destination, *, reads_caret: bool = True) -> Target:
        target = self._services.target(self._transcript)
        if destination is Destination.COMPARISON:
            return replace(target, commands={})
        if destination is Destination.FOCUSED_APP and self.apps and not self.own_window_is_active:
            aimed = self.apps.aim(target, reads_caret=reads_caret)
            # On X11 Qt is told that its window has lost the focus while the hotkey is down.
            process_id = aimed.window.process_id if aimed.window and self.apps.knows_focus else 0
            if self.is_trying_typing or process_id != os.getpid():
                self.last_app = aimed.app or self.last_app
                return aimed
        return target

    def hold_input_method(self, destination: Destination) -> Callable[[], None]:
        """Keep it until the call that is returned, and until what was said by then is written.

        Neither of the two waits, and the second may be repeated.
        """
        is_wanted = self._services.preferences.settings.input_method
        method = self.apps.input_method if self.apps and is_wanted else None
        if method is None or destination is not Destination.FOCUSED_APP:
            return lambda: None
        method.reserve(user := object())
        return partial(self._services.road.then, partial(method.release, user))

    def next_other_app(self, cancelled: threading.Event) -> Target:
        """Wait until our own windows are out of the way."""
        gives_up_at = time.monotonic() + _LEAVING_S
        while self.apps and time.monotonic() < gives_up_at:
            target = self.now(Destination.FOCUSED_APP)
            # Between two windows, there is a moment in which none has the focus.
            if target.output is self.apps and (target.window or not self.apps.knows_focus):
                return replace(target, cancelled=cancelled)
            if cancelled.wait(_POLL_S):
                raise CancelledError
        raise DictationError("No other window took the focus.", "Click in a text field.")

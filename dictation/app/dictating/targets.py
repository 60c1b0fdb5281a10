"""Finds where dictation goes at this moment: to the app with the focus, or to the transcript."""

import threading
import time
from dataclasses import replace

from dictation.app.road.app_output import AppOutput
from dictation.app.road.target import Output, Target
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
        self.own_window_is_active = False
        self.last_app = ""
        """The name by which a profile would know the app last dictated into."""
        self._services = services
        self._transcript = transcript

    def now(self, destination: Destination, *, reads_caret: bool = True) -> Target:
        target = self._services.target(self._transcript)
        if destination is Destination.COMPARISON:
            return replace(target, commands={})
        if destination is Destination.FOCUSED_APP and self.apps and not self.own_window_is_active:
            window, caret = self.apps.focus(), self.apps.caret() if reads_caret else None
            target = replace(target, output=self.apps, window=window, caret=caret)
            self.last_app = target.app or self.last_app
        return target

    def next_other_app(self, cancelled: threading.Event) -> Target:
        """Wait until our own windows are out of the way."""
        gives_up_at = time.monotonic() + _LEAVING_S
        while self.apps and time.monotonic() < gives_up_at:
            target = self.now(Destination.FOCUSED_APP)
            # Between two windows, there is a moment in which none has the focus.
            if target.output is self.apps and (target.window or not self.apps.keyboard.knows_focus):
                return replace(target, cancelled=cancelled)
            if cancelled.wait(_POLL_S):
                raise CancelledError
        raise DictationError("No other window took the focus.", "Click in a text field.")

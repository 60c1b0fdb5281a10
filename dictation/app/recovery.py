"""Another try at speech that a crash, a failing model or overload left unrecognised."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dictation.app.outputs.target import Target
from dictation.app.services import Services
from dictation.app.state import Destination
from dictation.errors import explained
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import finals_of


class Recovery:
    """Call it on the controller's thread. The text goes to the window, never to another app."""

    def __init__(self, services: Services) -> None:
        self.is_running = False
        self._services = services
        self._cancelled = threading.Event()
        self._thread: threading.Thread | None = None

    def retry(self, make_options: Callable[[], Options]) -> None:
        if self.is_running:
            return
        self.is_running, self._cancelled = True, threading.Event()
        target = self._services.outputs.target(Destination.TRANSCRIPT)
        target = replace(target, cancelled=self._cancelled)
        self._thread = threading.Thread(
            target=self._run, args=(make_options, target), name="recovery", daemon=True
        )
        self._thread.start()

    def cancel(self) -> None:
        """Stop, and drop even the utterance that is being recognised."""
        self._cancelled.set()

    def wait(self, timeout_s: float) -> None:
        if self._thread:
            self._thread.join(timeout_s)

    def _run(self, make_options: Callable[[], Options], target: Target) -> None:
        services, failure = self._services, None
        try:
            options = make_options()
            for name in services.pending.waiting():
                if target.cancelled.is_set():
                    break
                try:
                    self._recognise(name, options, target)
                except Exception as error:  # one that fails again must not block the rest
                    failure = error
        except Exception as error:
            failure = error
        if failure and not target.cancelled.is_set():
            services.report(explained(failure))
        services.outputs.then(partial(services.control.post, self._finish))

    def _recognise(self, name: str, options: Options, target: Target) -> None:
        pending, outputs = self._services.pending, self._services.outputs
        # All or nothing, or another try would write some of it twice.
        finals = list(finals_of([pending.read(name)], options, target.settings.vad, Recognizer()))
        for final in finals:
            outputs.writer(target).send(target, final)
        outputs.then(lambda: None if target.cancelled.is_set() else pending.delete(name))

    def _finish(self) -> None:
        self.is_running = False

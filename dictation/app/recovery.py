"""Another try at speech that a crash, a failing model or overload left unrecognised."""

import threading
from collections.abc import Callable
from functools import partial

from dictation.app.context import Context
from dictation.errors import explained
from dictation.pipeline.events import Event
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import Transcript


class Recovery:
    """It belongs to the controller's thread. The text goes to the window, never to another app."""

    def __init__(self, context: Context) -> None:
        self.waiting_s = 0.0
        self.is_running = False
        self._context = context
        self._cancel = threading.Event()
        self._thread: threading.Thread | None = None

    def refresh(self) -> None:
        self.waiting_s = sum(self._context.pending.waiting().values())

    def retry(self, make_recognizer: Callable[[], Recognizer]) -> None:
        if not self.is_running:
            self.is_running, self._cancel = True, threading.Event()
            self._thread = threading.Thread(
                target=self._run, args=(make_recognizer, self._cancel), name="recovery", daemon=True
            )
            self._thread.start()

    def discard(self) -> None:
        self._cancel.set()
        for name in self._context.pending.waiting():
            self._context.pending.delete(name)
        self.refresh()

    def close(self, timeout_s: float) -> None:
        self._cancel.set()
        if self._thread:
            self._thread.join(timeout_s)

    def _run(self, make_recognizer: Callable[[], Recognizer], cancel: threading.Event) -> None:
        context, failure = self._context, None
        try:
            recognizer = make_recognizer()
            for name in context.pending.waiting():
                if cancel.is_set():
                    break
                try:
                    audio = context.pending.read(name)
                    transcript = transcribe_blocks([audio], recognizer, context.settings().vad)
                except Exception as error:  # one that fails again must not block the rest
                    failure = error
                else:
                    context.post(partial(self._take, name, transcript))
        except Exception as error:
            failure = error
        context.post(partial(self._finish, None if cancel.is_set() else failure))

    def _take(self, name: str, transcript: Transcript) -> None:
        for segment in transcript.segments:
            self._context.keep(segment.text, "")
            self._context.report(Event(type="final", text=segment.text, words=segment.words))
        self._context.pending.delete(name)
        self.refresh()

    def _finish(self, failure: Exception | None) -> None:
        self.is_running = False
        if failure:
            raise explained(failure)

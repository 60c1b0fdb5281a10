"""Asks the focused app for its caret on a thread of its own, so that a slow app delays nothing."""

import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future

from dictation.caret import Caret
from dictation.desktop.caret.source import CaretSource
from dictation.errors import DictationError, explained

PATIENCE_S = 0.05


def open_source() -> CaretSource:
    if sys.platform == "win32":
        from dictation.desktop.caret.windows import open_automation

        return open_automation()
    if sys.platform == "darwin":
        import ApplicationServices

        from dictation.desktop.caret.macos import MacCaret

        return MacCaret(ApplicationServices)
    from dictation.desktop.caret.atspi import AtSpiCaret

    return AtSpiCaret()


class CaretReader:
    """Any thread may call it. It never raises."""

    def __init__(self, open_source: Callable[[], CaretSource] = open_source) -> None:
        self.problem: DictationError | None = None
        """Why nothing can be read, if the last attempt to connect or read failed."""
        self._open_source = open_source
        self._source: CaretSource | None = None
        self._requests: queue.SimpleQueue[Future[Caret | None] | None] = queue.SimpleQueue()
        self._requests.put(Future())  # connects, so that the first real one need not
        threading.Thread(target=self._run, name="caret", daemon=True).start()

    def read(self, patience_s: float = PATIENCE_S) -> Caret | None:
        """None if the app has not told in time, or has no text field in focus."""
        answer: Future[Caret | None] = Future()
        self._requests.put(answer)
        try:
            return answer.result(patience_s)
        except TimeoutError:
            answer.cancel()
            return self._without_an_answer()

    def close(self) -> None:
        self._requests.put(None)

    def _without_an_answer(self) -> Caret | None:
        """A slow app must not be the reason that a password is stored."""
        source = self._source
        return Caret(is_password=True) if source and source.password_had_focus else None

    def _run(self) -> None:
        while answer := self._requests.get():
            if answer.set_running_or_notify_cancel():
                answer.set_result(self._attempt())
        self._disconnect()

    def _attempt(self) -> Caret | None:
        """After a failure, the next attempt connects again."""
        try:
            self._source = self._source or self._open_source()
            caret, self.problem = self._source.read(), None
        except TimeoutError:
            caret = self._without_an_answer()
        except Exception as error:
            caret, self.problem = None, explained(error)
            self._disconnect()
        return caret

    def _disconnect(self) -> None:
        if self._source:
            self._source.close()
            self._source = None

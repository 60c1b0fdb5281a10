"""Asks the focused app about its text on a thread of its own, so that a slow app delays nothing."""

import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from dictation.caret import Caret
from dictation.desktop.caret.source import CaretSource
from dictation.desktop.protocols import Focus, Hotkeys
from dictation.errors import DictationError, explained
from dictation.text.edit import Span

T = TypeVar("T")

PATIENCE_S = 0.05
LONG_PATIENCE_S = 3.0
"""For when an edit depends on the answer."""


def open_source(hotkeys: Hotkeys | None = None) -> CaretSource:
    if sys.platform == "win32":
        from dictation.desktop.caret.windows import open_automation

        return open_automation()
    if sys.platform == "darwin":
        from dictation.desktop.caret.macos import open_accessibility

        return open_accessibility()
    from dictation.desktop.caret.atspi import AtSpiCaret

    return AtSpiCaret(hotkeys)


class CaretReader:
    """Any thread may call it. It never raises."""

    def __init__(self, open_source: Callable[[], CaretSource] = open_source) -> None:
        self.problem: DictationError | None = None
        """Why nothing can be read, if the last attempt to connect or read failed."""
        self._open_source = open_source
        self._source: CaretSource | None = None
        self._questions: queue.SimpleQueue[tuple[Callable[[CaretSource], Any], Future[Any]] | None]
        self._questions = queue.SimpleQueue()
        self._questions.put((lambda source: source.read(), Future()))  # to connect ahead of need
        threading.Thread(target=self._run, name="caret", daemon=True).start()

    @property
    def active_window(self) -> Focus | None:
        """On Linux, if its app shows itself to accessibility. This does not wait."""
        return source.active_window if (source := self._source) else None

    def read(self, patience_s: float = PATIENCE_S) -> Caret | None:
        """None if the app has not told in time, or has no text field in focus."""
        return self._read(patience_s, whole=False)

    def read_field(self) -> Caret | None:
        """Like `read`, but of all paragraphs, and up to `MOST_IN_A_FIELD`. It can take a second."""
        return self._read(LONG_PATIENCE_S, whole=True)

    def select(self, span: Span) -> None:
        """An app may ignore this, so read the field afterwards."""
        with suppress(TimeoutError):
            self._ask(lambda source: source.select(span), LONG_PATIENCE_S)

    def in_terminal(self) -> bool:
        """Whether the widget with the focus says that it is one."""
        with suppress(TimeoutError):
            return bool(self._ask(lambda source: source.in_terminal(), LONG_PATIENCE_S))
        return False

    def ask_apps_to_tell(self, on: bool) -> None:
        """On Linux, browsers and Qt apps show their text only then. This does not wait."""
        from dictation.desktop.caret.atspi_bus import ask_apps_to_tell

        self._questions.put((lambda _source: ask_apps_to_tell(on), Future()))

    def close(self) -> None:
        self._questions.put(None)

    def _read(self, patience_s: float, *, whole: bool) -> Caret | None:
        try:
            return self._ask(lambda source: source.read(whole), patience_s)
        except TimeoutError:  # a slow app must not be the reason that a password is stored
            source = self._source
            return Caret(is_password=True) if source and source.password_had_focus else None

    def _ask(self, question: Callable[[CaretSource], T], patience_s: float) -> T | None:
        answer: Future[T | None] = Future()
        self._questions.put((question, answer))
        try:
            return answer.result(patience_s)
        finally:
            answer.cancel()  # so that a stalled app builds up no backlog

    def _run(self) -> None:
        while asked := self._questions.get():
            if asked[1].set_running_or_notify_cancel():
                self._answer(*asked)
        self._disconnect()

    def _answer(self, question: Callable[[CaretSource], T], answer: Future[T | None]) -> None:
        """After a failure, the next question connects again."""
        try:
            self._source = self._source or self._open_source()
            result, self.problem = question(self._source), None
        except TimeoutError as error:
            answer.set_exception(error)
            return
        except Exception as error:
            result, self.problem = None, explained(error)
            self._disconnect()
        answer.set_result(result)

    def _disconnect(self) -> None:
        if self._source:
            self._source.close()
            self._source = None

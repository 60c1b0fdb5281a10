"""Obeys and types finals, in order, on a thread of its own. What cannot be typed is held."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from dictation.app.dictating.typist import Typist
from dictation.app.state import HeldError, NewHotword, Report
from dictation.desktop.protocols import Focus
from dictation.errors import CancelledError, DictationError, explained
from dictation.text.commands import Action, Commands
from dictation.text.composing import Composer, Ending, interpret
from dictation.text.interpreting import Verbatim
from dictation.text.spacing import join

_MOST_HOTWORD_WORDS = 4
_LEAVING_S = 10.0
_POLL_S = 0.1
_AS_IT_IS = Composer(commands=Commands(), is_common=lambda _: False)


@dataclass(frozen=True)
class Parcel:
    text: str
    composer: Composer
    focus: Focus | None
    """The window that had it when the speech began."""
    is_stale: Callable[[], bool] = lambda: False
    """Whether the machine has slept since. What then has the focus may be the lock screen."""


class Delivery:
    """`on_change` says that `held`, `asleep` or `busy` may differ. `keep` writes the history."""

    def __init__(
        self,
        typist: Typist,
        *,
        keep: Callable[[str, str], None],
        report: Callable[[Report], None],
        on_change: Callable[[], None],
    ) -> None:
        self.typist = typist
        self.held = ""
        self.asleep = False
        self.own_window_is_active = False
        self._keep = keep
        self._report = report
        self._on_change = on_change
        self._last = ""
        self._cancel = threading.Event()
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._thread = threading.Thread(target=self._run, name="delivery", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._jobs.unfinished_tasks)

    def prepare(self) -> None:
        self._jobs.put(self._prepare)

    def deliver(self, parcel: Parcel) -> None:
        """Text reaches the history here, since it may have to wait long for its turn."""
        meaning = interpret(parcel.text, parcel.composer.commands)
        if meaning in (Action.SLEEP, Action.WAKE):
            # To someone who is awake, "Wake up!" is a sentence.
            if meaning is Action.SLEEP or self.asleep:
                self.asleep = meaning is Action.SLEEP
                return
            meaning = None
        if self.asleep:
            return
        if isinstance(meaning, Action):
            self._jobs.put(partial(self._obey, meaning, parcel, self._cancel))
            return
        said = meaning or parcel.text
        alone = parcel.composer.compose(said, Ending(), may_erase=False).write
        if alone.strip():
            self._keep(alone, parcel.focus.app if parcel.focus else "")
        self._jobs.put(partial(self._write, said, alone, parcel, self._cancel))

    def insert(self, text: str | None = None) -> None:
        """Type `text`, or what is held, once our own windows are out of the way."""
        self._jobs.put(partial(self._insert, text, self._cancel))

    def discard_held(self) -> None:
        self._jobs.put(partial(setattr, self, "held", ""))

    def cancel(self) -> None:
        """Drop what is waiting to be typed."""
        self._cancel.set()
        self._cancel = threading.Event()

    def close(self, timeout_s: float) -> None:
        self._jobs.put(None)
        self._thread.join(timeout_s)
        self.cancel()

    def _run(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except CancelledError:
                pass
            except Exception as error:
                self._report(explained(error))
            self._jobs.task_done()
            self._on_change()

    def _prepare(self) -> None:
        with suppress(DictationError):  # it is reported if it still fails when there is text
            self.typist.keyboard.prepare()

    def _write(
        self, said: str | Verbatim, alone: str, parcel: Parcel, cancel: threading.Event
    ) -> None:
        self._last = alone
        try:
            self._await_turn(parcel, cancel)
            self.typist.write(said, parcel.composer, parcel.focus, cancel)
        except CancelledError:
            raise
        except Exception as error:
            self.held = join([self.held, alone])
            failure = explained(error)
            raise HeldError(f"Your text is held. {failure.cause}", failure.remedy) from error

    def _await_turn(self, parcel: Parcel, cancel: threading.Event) -> None:
        self.typist.wait_for_keys(cancel)
        if parcel.is_stale():
            raise DictationError(
                "The computer slept meanwhile.", "Click where it belongs, and say “insert that”."
            )

    def _obey(self, action: Action, parcel: Parcel, cancel: threading.Event) -> None:
        self._await_turn(parcel, cancel)
        if action is Action.SCRATCH:
            self.typist.scratch(parcel.focus, cancel)
        elif action is Action.ENTER:
            self.typist.press_enter(parcel.focus, cancel)
        elif action is Action.INSERT:
            self._insert(None, cancel)
        elif action is Action.REMEMBER:
            term = self._last.strip(" \n.,;:!?")
            if not 0 < len(term.split()) <= _MOST_HOTWORD_WORDS:
                raise DictationError(
                    f"A hotword from dictation has 1 to {_MOST_HOTWORD_WORDS} words.",
                    "Say or spell it by itself first.",
                )
            self._report(NewHotword(term))

    def _insert(self, text: str | None, cancel: threading.Event) -> None:
        if not (text or self.held):
            raise DictationError("No text is held.", "Earlier text is in the history.")
        gives_up_at = time.monotonic() + _LEAVING_S
        # Between two windows, there is a moment in which none has the focus.
        while self.own_window_is_active or (
            self.typist.keyboard.knows_focus and not self.typist.focus()
        ):
            if cancel.wait(_POLL_S):
                raise CancelledError
            if time.monotonic() > gives_up_at:
                raise DictationError("No other window took the focus.", "Click in a text field.")
        self.typist.write(Verbatim(text or self.held), _AS_IT_IS, self.typist.focus(), cancel)
        if not text:
            self.held = ""

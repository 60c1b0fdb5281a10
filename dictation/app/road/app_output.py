"""The app with the focus as an output: whether it may be typed into here and now, and typing."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from dictation.app.road.target import Position, Target
from dictation.app.state import OverlayWords, Report
from dictation.caret import Caret
from dictation.desktop.caret import CaretReader
from dictation.desktop.probe import Desktop
from dictation.desktop.protocols import Focus, Key, Keyboard
from dictation.desktop.sleep import SleepWatch
from dictation.errors import CancelledError, DictationError
from dictation.pipeline.events import Event
from dictation.text.edit import Edit
from dictation.transcript import Segment

_POLL_S = 0.005
_MODIFIERS_S = 30.0
# Not every desktop shows us the user's own keys, so what we typed is trusted only for a while.
_TRUSTED_S = 120.0
# Straight after our keys, an app may still tell the text from before them.
_SETTLING_S = 0.15
_INSERT_IT = "Click where it belongs, and say “insert that”."


class AppOutput:
    is_ours = False

    def __init__(
        self, desktop: Desktop, sleeps: SleepWatch, report: Callable[[Report], None]
    ) -> None:
        self._desktop = desktop
        self._hotkeys = None if isinstance(desktop.hotkeys, DictationError) else desktop.hotkeys
        self._carets = CaretReader()
        self._sleeps = sleeps
        self._report = report
        self._typed_at = time.monotonic()
        self._has_selection = False
        self._last_answer: tuple[Caret, float, int] | None = None
        """A caret, with the time of our last typing and the count of the user's inputs by then."""

    @property
    def keyboard(self) -> Keyboard:
        if isinstance(keyboard := self._desktop.keyboard, DictationError):
            raise DictationError(keyboard.cause, keyboard.remedy)
        return keyboard

    @property
    def _user_inputs(self) -> int:
        return self._hotkeys.other_inputs if self._hotkeys else 0

    def focus(self) -> Focus | None:
        """Any thread may ask this."""
        try:
            return self.keyboard.focus()
        except DictationError:
            return None

    def caret(self) -> Caret | None:
        """Any thread may ask this. It waits for at most 50 ms."""
        so_far = (self._typed_at, self._user_inputs)
        if caret := self._carets.read():
            self._last_answer = (caret, *so_far)
        return caret

    def prepare(self) -> None:
        with suppress(DictationError):  # it is reported if it still fails when there is text
            self.keyboard.prepare()

    def close(self) -> None:
        self._carets.close()
        self._desktop.close()

    def show(self, partial: Event) -> None:
        self._report(OverlayWords(partial.text))

    def reach(self, target: Target) -> Position:
        self.keyboard.prepare()
        self._wait_for_keys(target.cancelled)
        if target.caret:
            time.sleep(max(0, self._typed_at + _SETTLING_S - time.monotonic()))
        caret = self.caret()  # again, since earlier speech may have been typed meanwhile
        self._check_same_field(target, caret)
        is_checked = caret is not None and target.reads_caret
        # A busy app misses a question now and then, but its earlier answer may still hold.
        if not caret and self._last_answer == (target.caret, self._typed_at, self._user_inputs):
            caret = target.caret
        self._has_selection = bool(caret and caret.selected)
        is_forgotten = self._is_long_ago() and not self.keyboard.knows_focus
        is_new = is_forgotten or (self._has_selection and not target.reads_caret)
        return Position(
            identity=object() if is_new else (target.window, self._user_inputs),
            caret=caret if target.reads_caret else None,
            why_not_erase=None if is_checked else self._doubt(),
        )

    def apply(self, edit: Edit, segment: Segment) -> None:
        # To paste we take the X11 selection, and GTK then drops its highlight but keeps the text.
        if backspaces := 1 if self._has_selection and edit.write else len(edit.erase):
            self.keyboard.press(Key.BACKSPACE, backspaces)
        if edit.write:
            self.keyboard.write(edit.write)
        if edit.press:
            self.keyboard.press(Key[edit.press.name], 1)
        self._typed_at = time.monotonic()

    def _check_same_field(self, target: Target, caret: Caret | None) -> None:
        if self._sleeps.count != target.machine_sleeps:
            raise DictationError("The computer slept meanwhile.", _INSERT_IT)
        if self.keyboard.knows_focus and target.window is None:
            raise DictationError("No window had the focus.", "Click in a text field.")
        is_other_kind = caret and target.caret and caret.is_password != target.is_password
        if self.keyboard.focus() != target.window or is_other_kind:
            remedy = "Click in the field, and speak again." if target.is_password else _INSERT_IT
            raise DictationError("The focus moved while you spoke.", remedy)

    def _is_long_ago(self) -> bool:
        return time.monotonic() - self._typed_at > _TRUSTED_S

    def _doubt(self) -> DictationError | None:
        """Why what we typed cannot be taken to be there still."""
        if not self.keyboard.knows_focus:
            cause = "This desktop does not tell which window has the focus, so nothing is erased."
        elif self._is_long_ago():
            cause = "That was typed too long ago to be erased safely."
        else:
            return None
        return DictationError(cause, "Use the app's own undo.")

    def _wait_for_keys(self, cancelled: threading.Event) -> None:
        """With a modifier down, text would become shortcuts."""
        since = time.monotonic()
        while not cancelled.is_set():
            if self._hotkeys and self._hotkeys.held:
                since = time.monotonic()
            elif not self.keyboard.modifiers_held():
                return
            elif time.monotonic() - since > _MODIFIERS_S:
                raise DictationError("A modifier key is still down.", "Press and release it.")
            cancelled.wait(_POLL_S)
        raise CancelledError

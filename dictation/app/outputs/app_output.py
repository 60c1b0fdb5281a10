"""The app with the focus as an output: whether it may be typed into here and now, and typing.

Text goes through the input method if a field is connected to it, and else through the keyboard.
"""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

from dictation.app.outputs.committing import commit
from dictation.app.outputs.target import Position, Target
from dictation.app.state import OverlayWords, Report
from dictation.caret import Caret
from dictation.chord import BACKSPACE
from dictation.desktop.caret import CaretReader
from dictation.desktop.input_method import Field, open_input_method
from dictation.desktop.probe import Desktop
from dictation.desktop.protocols import Focus, Keyboard
from dictation.desktop.sleep import SleepWatch
from dictation.errors import CancelledError, DictationError
from dictation.pipeline.events import Event
from dictation.storage.settings import Settings
from dictation.text.edit import Edit
from dictation.text.spacing import gap
from dictation.transcript import Segment

_POLL_S = 0.005
_MODIFIERS_S = 30.0
# Not every desktop shows us the user's own keys, so what we typed is trusted only for a while.
_TRUSTED_S = 120.0
# Straight after our keys or live words, an app may still tell the text from before.
_SETTLING_S = 0.15
_INSERT_IT = "Click where it belongs, and say “insert that”."
# Where the desktop does not name the app, profiles go by the kind of field.
_TERMINAL, _TEXT_FIELD = Focus(0, "terminal"), Focus(0, "text field")


class AppOutput:
    is_ours = False

    def __init__(
        self, desktop: Desktop, sleeps: SleepWatch, report: Callable[[Report], None]
    ) -> None:
        self._desktop = desktop
        self._hotkeys = None if isinstance(desktop.hotkeys, DictationError) else desktop.hotkeys
        self._keyboard = None if isinstance(desktop.keyboard, DictationError) else desktop.keyboard
        self.input_method = open_input_method(self._hotkeys)
        self._carets = CaretReader()
        self._sleeps = sleeps
        self._report = report
        self._typed_at = time.monotonic()
        self._typed_into: object = None
        self._fresh_starts = 0
        self._has_selection = False
        self._last_answer: tuple[Caret, float, object] | None = None
        """A caret, with the time of our last typing and the counts of the user's inputs by then."""
        self._spoken_to: Target | None = None
        self._reached: tuple[Target, Field] | None = None
        """None if the next edit is for the keyboard."""

    @property
    def keyboard(self) -> Keyboard:
        if isinstance(keyboard := self._desktop.keyboard, DictationError):
            raise DictationError(keyboard.cause, keyboard.remedy)
        return keyboard

    @property
    def knows_focus(self) -> bool:
        """Whether the desktop tells which window has it."""
        return self._keyboard is not None and self._keyboard.knows_focus

    def aim(self, target: Target, *, reads_caret: bool) -> Target:
        """`target`, for what has the focus now. Any thread may ask this."""
        field = self._field(target.settings) if reads_caret else None
        target = replace(target, output=self, text_field=field)
        with suppress(DictationError):
            target = replace(target, window=self._window(field))
        return replace(target, caret=self.caret(field)) if reads_caret else target

    def caret(self, field: Field | None = None) -> Caret | None:
        """Any thread may ask this. It waits for at most 50 ms."""
        so_far, told = (self._typed_at, self._user_inputs), field.caret if field else None
        # Accessibility knows more: the selection, and the lines before this one.
        if caret := told if told and told.is_password else self._carets.read() or told:
            self._last_answer = (caret, *so_far)
        return caret

    def show_words_in(self, target: Target) -> None:
        self._spoken_to = target

    def prepare(self) -> None:
        if self.input_method:
            self.input_method.prepare()
            # A portal's keyboard lights the sign for screen sharing, so it waits to be needed.
            if not self.knows_focus and self.input_method.is_running():
                return
        with suppress(DictationError):  # it is reported if it still fails when there is text
            self.keyboard.prepare()

    def close(self) -> None:
        if self.input_method:
            self.input_method.close()
        self._carets.close()
        self._desktop.close()

    def show(self, partial: Event) -> None:
        self._report(OverlayWords(partial.text))
        target = self._spoken_to
        if not (self.input_method and target and target.text_field):
            return
        caret = target.caret or Caret()
        # In a browser they would delete the selection, even if nothing is then written.
        if target.settings.words_at_caret and not caret.selected:
            words = gap(caret.before, partial.text) + partial.text
            self.input_method.show(words, target.text_field)

    def reach(self, target: Target) -> Position:
        # An input method's text is no shortcut, so it need not wait for the keys.
        if self.knows_focus or not self._field(target.settings):
            self.keyboard.prepare()
            self._wait_for_keys(target.cancelled)
        field, caret = self._look_again(target)
        self._check_same_field(target, field, caret)
        self._reached = (target, field) if field else None
        is_checked = caret is not None and target.reads_caret
        # A busy app misses a question now and then, but its earlier answer may still hold.
        if not caret and self._last_answer == (target.caret, self._typed_at, self._user_inputs):
            caret, is_checked = target.caret, field is not None and target.reads_caret
        self._has_selection = bool(caret and caret.selected)
        has_moved = self._is_long_ago() or self._typed_into != self._place_in(field)
        is_forgotten = has_moved and not (self.knows_focus or is_checked)
        self._fresh_starts += is_forgotten or (self._has_selection and not target.reads_caret)
        return Position(
            identity=(target.window, self._user_inputs[0], self._fresh_starts),
            caret=caret if target.reads_caret else None,
            why_not_erase=None if is_checked else self._doubt(field),
        )

    def apply(self, edit: Edit, segment: Segment) -> None:
        # Only pasted text is sure to arrive after a keyboard's own backspaces.
        is_for_keyboard = self.knows_focus and edit.erase and edit.write
        if self._reached and self.input_method and not is_for_keyboard:
            target, field = self._reached
            if edit.erase or edit.keys:
                self._wait_for_keys(target.cancelled)
            keyboard = self._keyboard if self.knows_focus else None
            commit(edit, self.input_method, field, self._carets, keyboard)
        else:
            self._type(edit)
        self._typed_at = time.monotonic()
        self._typed_into = self._place_in(self._reached[1] if self._reached else None)

    def _type(self, edit: Edit) -> None:
        # To paste we take the X11 selection, and GTK then drops its highlight but keeps the text.
        if backspaces := 1 if self._has_selection and edit.write else len(edit.erase):
            self.keyboard.press(BACKSPACE, backspaces)
        if edit.write:
            self.keyboard.write(edit.write)
        for key in edit.keys:
            self.keyboard.press(key)

    @property
    def _user_inputs(self) -> tuple[int, int]:
        """The keys and clicks that the hotkeys have seen, and those that the input method has."""
        return (
            (self._hotkeys and self._hotkeys.other_inputs) or 0,
            self.input_method.user_inputs if self.input_method else 0,
        )

    def _place_in(self, field: Field | None) -> object:
        return field and (field.visit, self._user_inputs)

    def _field(self, settings: Settings) -> Field | None:
        return self.input_method.field() if self.input_method and settings.input_method else None

    def _window(self, field: Field | None) -> Focus | None:
        if self.knows_focus:
            return self.keyboard.focus()
        if field is None:
            return None
        return _TERMINAL if field.is_terminal else _TEXT_FIELD

    def _look_again(self, target: Target) -> tuple[Field | None, Caret | None]:
        """Earlier speech may have been typed since `target` was taken."""
        with self.input_method.without_live_words() if self.input_method else nullcontext():
            if target.caret:
                time.sleep(max(0, self._typed_at + _SETTLING_S - time.monotonic()))
            caret = self.caret(field := self._field(target.settings))
            if field and caret and caret != target.caret:  # a browser's text holds live words
                time.sleep(_SETTLING_S)
                caret = self.caret(field := self._field(target.settings))
        return field, caret

    def _check_same_field(self, target: Target, field: Field | None, caret: Caret | None) -> None:
        if self._sleeps.count != target.machine_sleeps:
            raise DictationError("The computer slept meanwhile.", _INSERT_IT)
        if self.knows_focus and target.window is None:
            raise DictationError("No window had the focus.", "Click in a text field.")
        is_other_kind = caret and target.caret and caret.is_password != target.is_password
        began_in = None if self.knows_focus else target.text_field
        is_other_field = field and began_in and field.visit != began_in.visit
        if self._window(field) != target.window or is_other_kind or is_other_field:
            remedy = "Click in the field, and speak again." if target.is_password else _INSERT_IT
            raise DictationError("The focus moved while you spoke.", remedy)

    def _is_long_ago(self) -> bool:
        return time.monotonic() - self._typed_at > _TRUSTED_S

    def _doubt(self, field: Field | None) -> DictationError | None:
        """Why what we typed cannot be taken to be there still."""
        if not (self.knows_focus or field):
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
            elif not self._modifiers_held():
                return
            elif time.monotonic() - since > _MODIFIERS_S:
                raise DictationError("A modifier key is still down.", "Press and release it.")
            cancelled.wait(_POLL_S)
        raise CancelledError

    def _modifiers_held(self) -> bool:
        """A keyboard that is not told the focus is not told the keys either, and can only guess."""
        seen = self.input_method.modifiers_held if self.input_method else None
        if seen is not None and not self.knows_focus:
            return seen
        return self._keyboard is not None and self._keyboard.modifiers_held()

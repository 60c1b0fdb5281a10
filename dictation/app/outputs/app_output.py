"""The app with the focus as an output: whether it may be typed into here and now, and typing.

Text goes through the input method if a field is connected to it, and else through the keyboard.
"""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from dictation.app.outputs.target import Position, Target
from dictation.app.state import OverlayWords, Report
from dictation.caret import Caret
from dictation.desktop import terminals
from dictation.desktop.caret.reader import LONG_PATIENCE_S, PATIENCE_S, CaretReader, open_source
from dictation.desktop.editing import Editing, caret_may_have_moved
from dictation.desktop.input_method import InputContext, open_input_method
from dictation.desktop.probe import Desktop
from dictation.desktop.protocols import (
    AskingKeyboard,
    FieldKind,
    Focus,
    Keyboard,
    PastingKeyboard,
    Typist,
)
from dictation.desktop.sleep import SleepWatch
from dictation.desktop.typed import Typed
from dictation.errors import CancelledError, DictationError
from dictation.pipeline.events import Event
from dictation.storage.settings import Settings
from dictation.text.edit import Edit
from dictation.text.spacing import gap
from dictation.transcript import Segment

_POLL_S = 0.005
_MODIFIERS_S = 30.0
# Straight after our keys or live words, an app may still tell the text from before.
_SETTLING_S = 0.15
# An app that is too busy to answer would not show our text any sooner.
_FITTING_S = 0.5
_EDITING_S = 5.0
_INSERT_IT = "Click where it belongs, and say “insert that”."
# Where the desktop does not name the app, profiles go by the kind of field.
_TERMINAL, _TEXT_FIELD = "terminal", "text field"


class _Reached(NamedTuple):
    target: Target
    context: InputContext | None
    caret: Caret | None


class AppOutput:
    is_ours = False

    def __init__(
        self, desktop: Desktop, sleeps: SleepWatch, report: Callable[[Report], None]
    ) -> None:
        self._desktop = desktop
        self._hotkeys = None if isinstance(desktop.hotkeys, DictationError) else desktop.hotkeys
        self._keyboard = None if isinstance(desktop.keyboard, DictationError) else desktop.keyboard
        self.input_method = open_input_method(self._hotkeys)
        self._carets = CaretReader(partial(open_source, self._hotkeys))
        self._sleeps = sleeps
        self._report = report
        self._settings: Settings | None = None
        self._typed = Typed(desktop.watch_inputs)
        self._typed_into: object = None
        self._fresh_starts = self._window_changes = 0
        self._last_answer: tuple[Caret, float, object] | None = None
        """A caret, with the time of our last typing and the counts of the user's inputs by then."""
        self._late_answer: tuple[Caret, float, object] | None = None
        """The same, from accessibility, since the last speech began."""
        self._spoken_to: Target | None = None
        self._reached: _Reached | None = None
        self._edits_until = 0.0
        """From `reach` until its edit is made, or for a while if none is."""

    @property
    def keyboard(self) -> Keyboard:
        if isinstance(keyboard := self._desktop.keyboard, DictationError):
            raise DictationError(keyboard.cause, keyboard.remedy)
        return keyboard

    @property
    def knows_focus(self) -> bool:
        """Whether the desktop tells which window has it."""
        return self._keyboard is not None and self._keyboard.knows_focus

    def reconcile(self, settings: Settings) -> None:
        """Call it at the start and after each change of the settings. It does not wait."""
        before, self._settings = self._settings, settings
        was_on = before is not None and before.accessibility
        if sys.platform == "linux" and settings.accessibility != was_on:
            self._carets.ask_apps_to_tell(settings.accessibility)

    def aim(self, target: Target, *, reads_caret: bool) -> Target:
        """`target`, for what has the focus now. Any thread may ask this."""
        context = self._context(target.settings) if reads_caret else None
        target = replace(target, output=self, text_field=context)
        with suppress(DictationError):
            target = replace(target, window=self._window(context))
        if reads_caret:
            target = replace(target, caret=self.caret(context))
            self._late_answer = None
            if target.caret is None or context:
                here = _Reached(target, context, target.caret)
                target = replace(target, is_terminal=cache(partial(self._is_terminal, here)))
                threading.Thread(target=self._ask_again, args=(target,), daemon=True).start()
        return target

    def caret(
        self, context: InputContext | None = None, patience_s: float = PATIENCE_S
    ) -> Caret | None:
        """Any thread may ask this."""
        so_far, told = (self._typed.at, self._user_inputs), context.caret if context else None
        # Accessibility knows more: the selection, and the lines before this one.
        if caret := told if told and told.is_password else self._carets.read(patience_s) or told:
            self._last_answer = (caret, *so_far)
        return caret

    def show_words_in(self, target: Target) -> None:
        self._spoken_to = target

    def prepare(self) -> None:
        if self.input_method:
            self.input_method.prepare()
            # A portal's keyboard lights the sign for screen sharing, so it waits to be needed.
            if not self._has_free_keyboard and self.input_method.is_running():
                return
        with suppress(DictationError):  # it is reported if it still fails when there is text
            self.keyboard.prepare()

    def leave_for_own_window(self) -> None:
        """The user may paste there. This waits."""
        if isinstance(self._keyboard, PastingKeyboard):
            self._keyboard.hand_over_clipboard()

    def close(self) -> None:
        if self.input_method:
            self.input_method.close()
        self._typed.close()
        self._carets.close()
        self._desktop.close()

    def show(self, partial: Event) -> None:
        self._report(OverlayWords(partial.text))
        target = self._spoken_to
        context = target.text_field if target and target.settings.words_at_caret else None
        if self.input_method and target and context:
            words = gap((target.caret or Caret()).before, partial.text) + partial.text
            self.input_method.show(words, context, lambda: self._may_show_words(context))

    def reach(self, target: Target) -> Position:
        # An input method's text is no shortcut, so it need not wait for the keys.
        if self._has_free_keyboard or not self._context(target.settings):
            self.keyboard.prepare()
            self._wait_for_keys(target.cancelled)
            if isinstance(self._keyboard, AskingKeyboard):
                self._keyboard.wait_for_modifiers(is_private=self._is_private(target))
        self._edits_until = time.monotonic() + _EDITING_S
        context, caret = self._look_again(target)
        self._check_same_field(target, context, caret)
        # A busy app misses a question now and then, but its earlier answer may still hold.
        if not caret and self._last_answer == (target.caret, self._typed.at, self._user_inputs):
            caret = target.caret
        if caret and caret.is_selection_cut:
            caret = self._carets.read_field() or caret
        reached = _Reached(target, context, caret)
        self._window_changes += self._is_other_window(reached)
        self._reached = reached
        has_moved = self._typed.is_long_ago or self._typed_into != self._place(reached)
        self._typed.is_at_caret &= not has_moved and self._would_see_a_move(context)
        if caret and target.reads_caret:
            is_shown = True
        else:
            is_shown = caret is not None and self._typed.is_shown_by(caret)
            self._fresh_starts += has_moved and not self.knows_focus
            # Whatever the settings, "scratch that" must bring back a selection that we replace.
            caret = replace(caret, before="", after="") if caret and caret.selected else None
        return Position(
            identity=(self._window_changes, self._user_inputs[0], self._fresh_starts),
            caret=caret,
            why_not_erase=None if is_shown or self._typed.is_at_caret else caret_may_have_moved(),
            is_terminal=partial(self._is_terminal, reached),
            read_field=self._carets.read_field,
        )

    def apply(self, edit: Edit, segment: Segment) -> None:
        assert self._reached
        target, context, caret = reached = self._reached
        if self.knows_focus and target.window is None and not edit.is_keys_only:
            raise DictationError("No window had the focus.", "Click in a text field.")
        if edit != Edit(write=edit.write):
            self._wait_for_keys(target.cancelled)
        told = context.caret if context else None
        is_known = told.before.endswith(edit.erase) if told else False
        has_selection = bool(caret and caret.selected)
        may_erase_unseen = (is_known or self._typed.may_erase(edit.erase)) and not has_selection
        was_at_caret, self._typed.is_at_caret = self._typed.is_at_caret, False  # in case it fails
        self._edits_until = time.monotonic() + _EDITING_S
        Editing(edit, self._typist(edit, reached), self._carets).apply(
            has_selection=has_selection, may_erase_unseen=may_erase_unseen
        )
        self._typed.is_at_caret = was_at_caret
        self._typed.note(edit, watches_inputs=self.knows_focus)
        self._typed_into, self._edits_until = self._place(reached), 0.0

    def _typist(self, edit: Edit, reached: _Reached) -> Typist:
        # Only pasted text is sure to arrive after a keyboard's own backspaces.
        is_for_keyboard = self._has_free_keyboard and edit.erase and edit.write
        if reached.context and self.input_method and not is_for_keyboard:
            return self.input_method.typist(reached.context, self._keyboard)
        if not isinstance(keyboard := self.keyboard, AskingKeyboard):
            return keyboard
        kind = FieldKind.TEXT if reached.caret else FieldKind.UNKNOWN
        kind = FieldKind.TERMINAL if self._carets.in_terminal() else kind
        return keyboard.typist(kind, edit.write, is_private=self._is_private(reached.target))

    def _is_private(self, target: Target) -> bool:
        return target.is_private or (self._settings is not None and self._settings.private)

    @property
    def _has_free_keyboard(self) -> bool:
        """One that needs no permission, and is told which keys are down."""
        return self._keyboard is not None and not isinstance(self._keyboard, AskingKeyboard)

    @property
    def _user_inputs(self) -> tuple[int | None, int]:
        """The keys and clicks that the hotkeys have seen, and those that the input method has."""
        return (
            self._hotkeys.other_inputs if self._hotkeys else None,
            self.input_method.user_inputs if self.input_method else 0,
        )

    def _place(self, reached: _Reached) -> object:
        visit = reached.context.visit if reached.context and not self.knows_focus else None
        inputs = self._user_inputs[0] if self._has_free_keyboard else self._user_inputs
        return self._window_changes, visit, inputs

    def _is_other_window(self, now: _Reached) -> bool:
        """Than at the last `reach`. Accessibility may name a window late, which is no change."""
        if (last := self._reached) is None:
            return True
        was_unnamed = not (self.knows_focus or (last.target.window and last.target.window.window))
        is_same_field = last.context and now.context and last.context.visit == now.context.visit
        return last.target.window != now.target.window and not (was_unnamed and is_same_field)

    def _context(self, settings: Settings) -> InputContext | None:
        return self.input_method.context() if self.input_method and settings.input_method else None

    def _window(self, context: InputContext | None) -> Focus | None:
        if self.knows_focus:
            return self.keyboard.focus()
        window = self._carets.active_window
        if context is None:
            return window
        return replace(
            window or Focus(0, ""), app=_TERMINAL if context.is_terminal else _TEXT_FIELD
        )

    def _may_show_words(self, context: InputContext) -> bool:
        """Not at a selection, which they would delete in a browser, where IBus is not told of it.

        Nor while earlier speech is being written, which may be about to read the field or select.
        """
        if time.monotonic() < self._edits_until:
            return False
        now = (self._typed.at, self._user_inputs)
        late = self._late_answer[0] if self._late_answer and self._late_answer[1:] == now else None
        if caret := self._carets.read() or late:
            return not caret.selected
        return context.is_terminal or context.caret == Caret()

    def _is_terminal(self, reached: _Reached) -> bool:
        if (reached.context and reached.context.is_terminal) or self._carets.in_terminal():
            return True
        window = reached.target.window
        return not reached.caret and window is not None and terminals.is_terminal(window)

    def _ask_again(self, target: Target) -> None:
        """An app may be busy, or need a moment to begin to show its text."""
        so_far = (self._typed.at, self._user_inputs)
        caret = self._carets.read(LONG_PATIENCE_S)
        if caret is None and target.window and terminals.asks_for_password(target.window):
            caret = Caret(is_password=True)
        elif caret is None:
            time.sleep(2 * _SETTLING_S)
            caret = self._carets.read(LONG_PATIENCE_S)
        self._late_answer = (caret, *so_far) if caret else None
        if caret and caret.is_password:
            target.is_late_password.set()
        target.is_terminal()  # so that the final need not wait for it

    def _look_again(self, target: Target) -> tuple[InputContext | None, Caret | None]:
        """Earlier speech may have been typed since `target` was taken."""
        with self.input_method.without_live_words() if self.input_method else nullcontext():
            if target.caret:
                time.sleep(max(0, self._typed.at + _SETTLING_S - time.monotonic()))
            caret = self.caret(context := self._context(target.settings), _FITTING_S)
            if context and caret and caret != target.caret:  # a browser's text has live words in it
                time.sleep(_SETTLING_S)
                caret = self.caret(context := self._context(target.settings), _FITTING_S)
        return context, caret

    def _check_same_field(
        self, target: Target, context: InputContext | None, caret: Caret | None
    ) -> None:
        if self._sleeps.count != target.machine_sleeps:
            raise DictationError("The computer slept meanwhile.", _INSERT_IT)
        is_other_kind = caret and target.caret and caret.is_password != target.is_password
        began_in = None if self.knows_focus else target.text_field
        is_other_field = context and began_in and context.visit != began_in.visit
        window, began_with = self._window(context), target.window or Focus(0, "")
        if not (self.knows_focus or began_with.window):  # accessibility may have told of it late
            window = Focus(0, window.app) if window and window.app else None
        if window != target.window or is_other_kind or is_other_field:
            remedy = "Click in the field, and speak again." if target.is_password else _INSERT_IT
            raise DictationError("The focus moved while you spoke.", remedy)

    def _would_see_a_move(self, context: InputContext | None) -> bool:
        """Whether `_place` changes when the user moves the caret, or the user has done nothing."""
        if not self.knows_focus:
            return context is not None
        return self._user_inputs[0] is not None or self._typed.saw_no_input()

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
        """A portal's keyboard can only guess."""
        seen = self.input_method.modifiers_held if self.input_method else None
        if seen is not None and not self._has_free_keyboard:
            return seen
        return self._keyboard is not None and self._keyboard.modifiers_held()

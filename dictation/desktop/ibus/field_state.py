"""What IBus tells an engine about the focused field and the user's keys."""

import threading
from typing import Any

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.desktop.caret.source import caret_of, stretches
from dictation.desktop.ibus import values
from dictation.desktop.protocols import Hotkeys
from dictation.text.edit import Edit
from dictation.text.field import Field

_PASSWORD, _PIN, _TERMINAL = 8, 9, 10
_HIDDEN_TEXT = 1 << 12
_DOT = "\N{BLACK CIRCLE}"
_SHIFT, _CTRL, _ALT, _SUPER = 1, 1 << 2, 1 << 3, 1 << 6
# The keysyms of the left Shift, Control, Meta, Alt and Super. Each right one is the next.
_LEFT = {0xFFE1: _SHIFT, 0xFFE3: _CTRL, 0xFFE7: _ALT, 0xFFE9: _ALT, 0xFFEB: _SUPER}
_MODIFIERS = _LEFT | {keysym + 1: bit for keysym, bit in _LEFT.items()}
_FUNCTION_KEYS = range(0xFFBE, 0xFFE1)


class FieldState:
    """It outlasts the engines that feed it. Which keys were pressed is not kept."""

    def __init__(self, hotkeys: Hotkeys | None) -> None:
        self.visit = 0
        """It changes when the focus may have moved."""
        self.inputs = 0
        """A count of the user's keys and clicks."""
        self.modifiers_held: bool | None = None
        """None until a key has passed."""
        self.is_gtk_module = False
        """GTK's own IBus module confirms our text, but does not repeat it for a new engine."""
        self._hotkeys = hotkeys
        self._changed = threading.Condition()
        self._purpose = self._hints = 0
        self._told: Caret | None = None
        self._caret_box: tuple[int, ...] = ()
        self._has_our_changes = self._had_confirmed = False
        self._expected: Field | None = None
        self._left_as: tuple[object, Caret | None] = (None, None)

    @property
    def is_password(self) -> bool:
        # GTK 3 does not say so, but tells the dots that it shows.
        told = self._told or Caret()
        return self._says_it_is_secret or set(told.before + told.after) == {_DOT}

    @property
    def _says_it_is_secret(self) -> bool:
        return self._purpose in (_PASSWORD, _PIN) or bool(self._hints & _HIDDEN_TEXT)

    @property
    def is_terminal(self) -> bool:
        return self._purpose == _TERMINAL

    @property
    def caret(self) -> Caret | None:
        """None unless it is up to date. Firefox tells of our changes only at the next one."""
        if self.is_password:
            return Caret(is_password=True)
        told, expected = self._told, self._expected
        if self.is_terminal or told is None:
            return None
        is_current = not self._has_our_changes or (expected and expected.matches(told))
        return told if is_current else None

    def expect(self, change: Edit | None) -> None:
        """Before we change the text; None if the result is unknown."""
        with self._changed:
            known = Field.at(caret) if (caret := self.caret) else self._expected
            self._has_our_changes = True
            self._expected = (
                known.apply(change) if change and known and not self.is_password else None
            )

    def wait_for_caret(self, timeout_s: float) -> None:
        """Until the field has told what is expected."""
        with self._changed:
            self._changed.wait_for(lambda: self._expected and self.caret, timeout_s)

    def leave(self, context: str | None) -> None:
        """Until `come_back`, nothing is seen."""
        with self._changed:
            self._left_as = (self._looks(context), self._told)
            self._had_confirmed = bool(self._expected and self.caret)
            self._told = self.modifiers_held = None

    def come_back(self, context: str | None, timeout_s: float) -> None:
        """A field with the same text and its caret in the same spot is taken to be the same."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._told or self.is_terminal or self.is_password or not context, timeout_s
            )
            looks, text = self._left_as
            is_other_text = self._told is not None and self._told != text
            if is_other_text or looks != self._looks(context) or not any(self._caret_box):
                self._start_visit()
            elif self._had_confirmed and self._told is None:
                self.is_gtk_module = True

    def note(self, member: str, arguments: tuple[Any, ...]) -> None:
        """A call of the daemon's."""
        with self._changed:
            match member, arguments:
                case "FocusOut", _:
                    self._told = self.modifiers_held = None
                    self._start_visit()
                case "Reset", _:
                    self._told = None
                    self._count_input()
                case "Set", (_, "ContentType", (_, (purpose, hints))):
                    self._purpose, self._hints = purpose, hints
                case "SetSurroundingText", (text, cursor, anchor) if not self._says_it_is_secret:
                    self._told = _caret_in(values.words_of(text), cursor, anchor)
                case "SetCursorLocation", box:
                    self._caret_box = box
                case "ProcessKeyEvent", (keysym, _, state):
                    self._note_key(keysym, state)
            self._changed.notify_all()

    def _note_key(self, keysym: int, state: int) -> None:
        """`state` has the modifiers as they were before this event."""
        modifier, is_up = _MODIFIERS.get(keysym, 0), bool(state & values.RELEASED)
        after = state & ~modifier if is_up else state | modifier
        self.modifiers_held = bool(after & (_SHIFT | _CTRL | _ALT | _SUPER))
        hotkeys = self._hotkeys if self._hotkeys and self._hotkeys.held else None
        if modifier and is_up and hotkeys and hotkeys.asks_the_user:
            hotkeys.release_all()  # GNOME's portal reports no release if a modifier goes up first
        elif not (modifier or is_up or hotkeys or _is_like_a_hotkey(keysym, state)):
            self._count_input()

    def _count_input(self) -> None:
        self.inputs += 1
        self._has_our_changes, self._expected = False, None

    def _start_visit(self) -> None:
        self.visit += 1
        self.is_gtk_module = False
        self._has_our_changes, self._expected = False, None

    def _looks(self, context: str | None) -> object:
        return context, self._purpose, self._caret_box


def _is_like_a_hotkey(keysym: int, state: int) -> bool:
    """GNOME shows us a hotkey and its repeats before it acts on them. They move no caret."""
    with_ctrl = state & _CTRL and (state & _ALT or keysym == ord(" "))
    return keysym in _FUNCTION_KEYS or bool(state & _SUPER or with_ctrl)


def _caret_in(text: str, cursor: int, anchor: int) -> Caret:
    start, end = sorted((cursor, anchor))
    spans = stretches(start, end, len(text), MOST_CHARACTERS)
    before, selected, after = (text[first:last] for first, last in spans)
    return caret_of(before, selected, after, MOST_CHARACTERS, is_cut=end - start > MOST_CHARACTERS)

"""Types into the app with the focus, and remembers what it typed there. One thread calls it."""

import threading
import time
from dataclasses import dataclass, field

from dictation.desktop.probe import Desktop
from dictation.desktop.protocols import Focus, Key, Keyboard
from dictation.errors import CancelledError, DictationError
from dictation.text.composing import Composer, Edit, Ending
from dictation.text.interpreting import Verbatim

_POLL_S = 0.005
_MODIFIERS_S = 30.0
# Not every desktop shows us the user's own keys, so what we typed is trusted only for a while.
_TRUSTED_S = 120.0
_SAME_BREATH_S = 15.0


@dataclass
class _Place:
    """Where the cursor has been since we began to type there."""

    focus: Focus | None
    other_inputs: int
    typed_at: float = 0.0
    edits: list[Edit] = field(default_factory=list)

    @property
    def ending(self) -> Ending:
        return self.edits[-1].ending if self.edits else Ending()


class Typist:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._hotkeys = None if isinstance(desktop.hotkeys, DictationError) else desktop.hotkeys
        self._place: _Place | None = None

    @property
    def keyboard(self) -> Keyboard:
        if isinstance(keyboard := self._desktop.keyboard, DictationError):
            raise DictationError(keyboard.cause, keyboard.remedy)
        return keyboard

    def focus(self) -> Focus | None:
        """Any thread may ask this."""
        try:
            return self.keyboard.focus()
        except DictationError:
            return None

    def write(
        self, said: str | Verbatim, composer: Composer, focus: Focus | None, cancel: threading.Event
    ) -> None:
        place = self._reach(focus, cancel)
        is_fresh = self.keyboard.knows_focus and time.monotonic() - place.typed_at < _SAME_BREATH_S
        edit = composer.compose(said, place.ending, may_erase=is_fresh)
        self._change(place, edit.erase, edit.write)
        place.edits.append(edit)

    def scratch(self, focus: Focus | None, cancel: threading.Event) -> None:
        place = self._reach(focus, cancel)
        if not self.keyboard.knows_focus:
            raise DictationError(
                "This desktop does not tell which window has the focus, so nothing is scratched.",
                "Use the app's own undo.",
            )
        if not place.edits or time.monotonic() - place.typed_at > _TRUSTED_S:
            raise DictationError(
                "There is nothing to scratch here.",
                "It works right after dictating, before you type, click or change windows.",
            )
        edit = place.edits.pop()
        self._change(place, edit.write, edit.erase)

    def press_enter(self, focus: Focus | None, cancel: threading.Event) -> None:
        self._reach(focus, cancel)
        self._place = None
        self.keyboard.press(Key.ENTER, 1)

    def _change(self, place: _Place, erase: str, write: str) -> None:
        self._place = None  # if this fails, nothing is known about what is there
        if erase:
            self.keyboard.press(Key.BACKSPACE, len(erase))
        if write:
            self.keyboard.write(write)
        self._place, place.typed_at = place, time.monotonic()

    def _reach(self, focus: Focus | None, cancel: threading.Event) -> _Place:
        self.keyboard.prepare()
        self.wait_for_keys(cancel)
        if self.keyboard.knows_focus and focus is None:
            raise DictationError("No window had the focus.", "Click in a text field.")
        if self.keyboard.focus() != focus:
            raise DictationError(
                "The focus moved while you spoke.", "Click where it belongs, and say “insert that”."
            )
        inputs = self._hotkeys.other_inputs if self._hotkeys else 0
        place = self._place
        if place and (place.focus, place.other_inputs) == (focus, inputs):
            is_sure = self.keyboard.knows_focus or time.monotonic() - place.typed_at < _TRUSTED_S
            return place if is_sure else _Place(focus, inputs)
        return _Place(focus, inputs)

    def wait_for_keys(self, cancel: threading.Event) -> None:
        """With a modifier down, text would become shortcuts."""
        since = time.monotonic()
        while not cancel.is_set():
            if self._hotkeys and self._hotkeys.held:
                since = time.monotonic()
            elif not self.keyboard.modifiers_held():
                return
            elif time.monotonic() - since > _MODIFIERS_S:
                raise DictationError("A modifier key is still down.", "Press and release it.")
            cancel.wait(_POLL_S)
        raise CancelledError

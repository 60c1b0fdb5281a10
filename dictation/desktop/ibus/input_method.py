"""Writes into the focused field through IBus, standing in for the user's own input method."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from dictation.chord import BACKSPACE, Chord
from dictation.desktop.ibus.bus import Bus, find_address
from dictation.desktop.ibus.engine import Engine, composes
from dictation.desktop.ibus.field_state import FieldState
from dictation.desktop.input_method import InputContext
from dictation.desktop.linux_keys import US_CODES, keysym_of
from dictation.desktop.protocols import AskingKeyboard, Hotkeys, Keyboard, Typist
from dictation.errors import DictationError
from dictation.text.edit import Edit

# Wayland disconnects an app that is sent a message of more than 4,096 bytes.
_MOST_CHARACTERS = 900
_TELLING_S = 0.1  # for a field to tell a new engine its text
_SHOWING_S = 0.05
_LINGERING_S = 0.3
# An app may take text ahead of the keys before it, and of two commits only the last. So a change
# waits until the field has told of the one before, or else for as long as that may take.
_CHANGE_S, _EACH_KEY_S = 0.3, 0.02
_KEY_GAP_S = 0.001


class IBusInputMethod:
    """An `InputMethod`. IBus may start, stop and restart at any time."""

    title = "IBus input method"

    def __init__(self, hotkeys: Hotkeys | None) -> None:
        self._state = FieldState(hotkeys)
        self._lock = threading.RLock()
        self._engine: Engine | None = None
        self._users: set[object] = set()
        self._timer: threading.Timer | None = None
        self._changed_by = 0.0
        self._last_keys_from: object = None
        self._is_closed = False

    @property
    def modifiers_held(self) -> bool | None:
        return self._state.modifiers_held

    @property
    def user_inputs(self) -> int:
        return self._state.inputs

    def sees_modifiers_down(self) -> bool:
        """It first waits for IBus, where keys may be queued."""
        with self._lock, suppress(DictationError):
            if self._engine:
                self._engine.context()
        return bool(self._state.modifiers_held)

    def is_running(self) -> bool:
        try:
            Bus(find_address()).close()
        except DictationError:
            return False
        return True

    def reserve(self, user: object) -> None:
        self._users.add(user)

    def release(self, user: object) -> None:
        with self._lock:
            self._users.discard(user)
            if self._engine and not self._users:
                with suppress(DictationError):
                    self._engine.set_preedit("")
                self._give_back_soon()

    def prepare(self) -> None:
        if self._users:
            self.context()

    def context(self) -> InputContext | None:
        with self._lock:
            try:
                client = self._take_over()
            except DictationError:
                self._give_back()
                return None
            self._give_back_soon()
            state = self._state
            return InputContext(state.visit, state.is_terminal, state.caret) if client else None

    def show(self, words: str, context: InputContext, may_begin: Callable[[], bool]) -> None:
        engine, words = self._engine, words[-_MOST_CHARACTERS:]
        # While text is being written, new words wait for the next call.
        patience_s = _SHOWING_S if words else -1
        if engine and words != engine.preedit and self._lock.acquire(timeout=patience_s):
            try:
                is_welcome = context.visit == self._state.visit and (engine.preedit or may_begin())
                if engine is self._engine and (is_welcome or not words):
                    self._state.expect(Edit())
                    engine.set_preedit("" if self._state.is_password else words)
            except DictationError:
                pass  # the final finds another way
            finally:
                self._lock.release()

    @contextmanager
    def without_live_words(self) -> Iterator[None]:
        with self._lock:
            if self._engine:
                with suppress(DictationError):
                    self._engine.set_preedit("")
            yield

    def typist(self, context: InputContext, keyboard: Keyboard | None) -> Typist:
        return _Typist(self, context, keyboard)

    def write(self, text: str, context: InputContext) -> None:
        for start in range(0, len(text), _MOST_CHARACTERS):
            part = text[start : start + _MOST_CHARACTERS]
            with self._changing(context, Edit(write=part), _CHANGE_S) as engine:
                engine.commit(part)

    def press(
        self, key: Chord, times: int, context: InputContext, keyboard: Keyboard | None
    ) -> None:
        # GNOME passes on an engine's keys without their modifiers, and GTK 4's own module none.
        deletes = key == BACKSPACE and self._state.is_gtk_module
        is_plain = not key.modifiers and len(key.key) > 1
        gets_through = deletes or (is_plain and not self._state.is_gtk_module)
        if isinstance(keyboard, AskingKeyboard) and gets_through:
            keyboard = None
        elif not (keyboard or is_plain):
            raise DictationError(
                f"This desktop does not let Dictation press {key}.", "Run “dictation doctor”."
            )
        change = Edit(keys=(key,) * times) if key == BACKSPACE and not keyboard else None
        with self._changing(
            context, change, _CHANGE_S + times * _EACH_KEY_S, keyboard or self
        ) as engine:
            if keyboard:
                keyboard.press(key, times)
            elif deletes:
                engine.delete(times)
            else:
                for _ in range(times):
                    engine.strike(keysym_of(key), US_CODES[key.key])
                    time.sleep(_KEY_GAP_S)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._give_back()

    @contextmanager
    def _changing(
        self,
        context: InputContext,
        change: Edit | None,
        may_take_s: float,
        keys_from: object = None,
    ) -> Iterator[Engine]:
        if keys_from is None or keys_from is not self._last_keys_from:  # those keep their order
            self._state.wait_for_caret(self._changed_by - time.monotonic())
        self._last_keys_from = keys_from
        with self.without_live_words():
            now = self.context()
            if not (self._engine and now and now.visit == context.visit):
                raise DictationError(
                    "The focus moved while the text was being written.",
                    "Click where it belongs, and say “insert that”.",
                )
            self._state.expect(change)
            yield self._engine
            self._changed_by = time.monotonic() + may_take_s
            self._give_back_soon()

    def _take_over(self) -> str | None:
        """The context that has the focus, if any."""
        if self._is_closed:
            return None
        if self._engine:
            with suppress(DictationError):
                return self._engine.context() if self._engine.take_over() else None
            self._give_back()  # the daemon may have been restarted
        with closing(Bus(find_address())) as bus:
            if composes(bus.engine_in_use()):
                return None
        self._engine = Engine(find_address(), self._state)
        self._engine.register()
        self._engine.take_over()
        self._state.come_back(self._engine.context(), _TELLING_S)
        return self._engine.context()

    def _give_back_soon(self) -> None:
        """Not at once: an app tells late where our text has left its caret."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_LINGERING_S, self._give_back_unless_reserved)
        self._timer.daemon = True
        self._timer.start()

    def _give_back_unless_reserved(self) -> None:
        with self._lock:
            is_needed = self._users or (self._engine and self._engine.is_user_composing)
            if not is_needed and threading.current_thread() is self._timer:
                self._give_back()

    def _give_back(self) -> None:
        if engine := self._engine:
            self._engine = context = None
            with suppress(DictationError):
                context = engine.context()
            self._state.leave(context)
            engine.close()


@dataclass(frozen=True)
class _Typist:
    method: IBusInputMethod
    context: InputContext
    keyboard: Keyboard | None
    pastes = False

    def write(self, text: str) -> None:
        self.method.write(text, self.context)

    def press(self, chord: Chord, times: int = 1) -> None:
        self.method.press(chord, times, self.context, self.keyboard)

"""Our engine, from taking the place of the user's own until giving it back."""

from contextlib import ExitStack, closing, suppress

from jeepney import DBusAddress, new_error, new_method_return, new_signal
from jeepney.low_level import HeaderFields, Message, MessageType

from dictation.desktop.ibus import values
from dictation.desktop.ibus.bus import Bus
from dictation.desktop.ibus.field_state import FieldState
from dictation.desktop.ibus.giving_back import CrashGuard, UsersEngine
from dictation.errors import DictationError

_ENGINE = DBusAddress("/org/freedesktop/IBus/Engine/1", interface="org.freedesktop.IBus.Engine")
# The daemon's own, which has the focus when no field does and drops what it is sent.
_NO_FIELD = "/org/freedesktop/IBus/InputContext_1"
_DROPPED_WITH_THE_FOCUS = 0


class Engine:
    """It lets every key pass, and hands what IBus tells it to a `FieldState`."""

    def __init__(self, address: str, state: FieldState) -> None:
        self.preedit = ""
        """What stands at the caret without being part of the text."""
        self._state: FieldState | None = state
        with ExitStack() as opened:
            guard = opened.enter_context(closing(CrashGuard(address)))
            self._users_own = opened.enter_context(closing(UsersEngine(address, guard.remember)))
            self._bus = Bus(address, self._on_message)
            self._opened = opened.pop_all()

    @property
    def is_user_composing(self) -> bool:
        """Whether the user has changed to an engine that `composes`. `close` would reset it."""
        return composes(self._users_own.name)

    def register(self) -> None:
        self._users_own.follow()
        self._bus.call("RegisterComponent", "v", values.component())

    def take_over(self) -> bool:
        """It can be needed again: GNOME goes back to the user's engine around a password field."""
        if composes(in_use := self._bus.engine_in_use()) or self.is_user_composing:
            return False
        if in_use != values.ENGINE_NAME:
            self._bus.call("SetGlobalEngine", "s", values.ENGINE_NAME)
        return True

    def context(self) -> str | None:
        """IBus's name for the client that has the focus. GNOME is one for all Wayland apps."""
        context = self._bus.get("CurrentInputContext")
        return None if context == _NO_FIELD else context

    def set_preedit(self, words: str) -> None:
        if words != self.preedit:
            self.preedit = words
            text, mode = values.text(words, underlined=True), _DROPPED_WITH_THE_FOCUS
            self._emit("UpdatePreeditText", "vubu", text, len(words), bool(words), mode)

    def commit(self, words: str) -> None:
        self._emit("CommitText", "v", values.text(words))

    def delete(self, characters: int) -> None:
        self._emit("DeleteSurroundingText", "iu", -characters, characters)

    def strike(self, keysym: int, keycode: int) -> None:
        for state in (0, values.RELEASED):
            self._emit("ForwardKeyEvent", "uuu", keysym, keycode, state)

    def close(self) -> None:
        self._state = None
        with suppress(DictationError):
            # First while we still answer: a key that is on its way to a dead engine is lost.
            self._users_own.replace_ours()
        self._bus.close()
        with self._opened, suppress(DictationError):
            self._users_own.give_back()

    def _emit(self, signal: str, signature: str | None = None, *arguments: object) -> None:
        self._bus.send(new_signal(_ENGINE, signal, signature, arguments))

    def _on_message(self, message: Message) -> None:
        member = message.header.fields.get(HeaderFields.member, "")
        if member == "FocusIn":
            self._emit("RequireSurroundingText")
        if state := self._state:
            before = state.visit, state.inputs
            state.note(member, message.body)
            if before != (state.visit, state.inputs):
                self.set_preedit("")  # or a browser would keep the user's Tab from its page
        if message.header.message_type is MessageType.method_call:
            self._bus.send(_answer(member, message))


def composes(engine: str) -> bool:
    """Whether it is more than a keyboard layout, as for Chinese, Japanese or Korean.

    Such an engine is never replaced: IBus would drop its half-composed word, and reset its mode.
    """
    return engine not in ("", values.ENGINE_NAME) and not engine.startswith("xkb:")


def _answer(member: str, call: Message) -> Message:
    if member == "CreateEngine":
        return new_method_return(call, "o", (_ENGINE.object_path,))
    if member == "ProcessKeyEvent":
        return new_method_return(call, "b", (False,))
    if member in ("Get", "GetAll"):
        # The daemon would file the answer under a name that it frees when we go.
        return new_error(call, "org.freedesktop.DBus.Error.UnknownProperty")
    return new_method_return(call)

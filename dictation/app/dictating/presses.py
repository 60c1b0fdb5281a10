"""What a press of the hotkey does, in each mode."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dictation.app.dictating.bindings import CANCEL
from dictation.app.dictating.dictating import Dictating
from dictation.app.services import Services
from dictation.app.state import Destination
from dictation.chord import is_lone_modifier
from dictation.desktop.protocols import KeyAction, KeyEvent
from dictation.errors import DictationError
from dictation.storage.settings import HOLD, HOLD_OR_TAP

# Too short to say a word in.
LONGEST_TAP_S = 0.4
# The second key of most shortcuts has come by then.
_SHORTCUT_S = 0.3


@dataclass(frozen=True)
class _Press:
    mode: str
    began_listening: bool


class Presses:
    """Listening begins as the key goes down, before it is known to be a tap, a hold or a shortcut.

    It belongs to the controller's thread.
    """

    def __init__(self, services: Services, dictating: Dictating, start: Callable[..., None]):
        self._services = services
        self._dictating = dictating
        self._start = start
        self._press: _Press | None = None

    def on_key(self, event: KeyEvent) -> None:
        """Any thread may call this."""
        self._services.control.post(partial(self._handle, event))

    def _handle(self, event: KeyEvent) -> None:
        if event.name == CANCEL:
            if event.action is KeyAction.DOWN:
                self._dictating.cancel()
        elif event.action is KeyAction.DOWN:
            self._go_down()
        elif press := self._press:
            self._press = None
            if event.action is KeyAction.UP:
                self._come_up(press, event.held_s)
            elif press.began_listening:
                self._dictating.withdraw()

    def _go_down(self) -> None:
        settings, dictating = self._services.preferences.settings, self._dictating
        may_be_shortcut = is_lone_modifier(settings.hotkey)
        self._press = _Press(settings.mode, began_listening=not dictating.wanted)
        if dictating.wanted and may_be_shortcut:
            return  # its release stops the listening
        if dictating.wanted and settings.mode != HOLD:
            dictating.wanted, self._press = False, None
            return
        if may_be_shortcut:
            dictating.doubt()
            self._services.control.post_later(_SHORTCUT_S, dictating.confirm)
        try:
            self._start(Destination.FOCUSED_APP, is_key_held=settings.mode in (HOLD, HOLD_OR_TAP))
        except DictationError as error:
            dictating.fail(error)

    def _come_up(self, press: _Press, held_s: float) -> None:
        is_long = press.mode == HOLD_OR_TAP and held_s > LONGEST_TAP_S
        if press.mode == HOLD or is_long or not press.began_listening:
            self._dictating.wanted = False
        else:
            self._dictating.go_on_without_key()
        self._dictating.confirm()

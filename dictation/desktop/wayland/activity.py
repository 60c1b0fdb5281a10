"""Whether the user has touched the keyboard or the mouse. Wayland tells no more than that."""

import threading
from contextlib import suppress

from dictation.desktop.wayland.wire import Arguments, Wayland
from dictation.errors import DictationError

_NOTIFIER, _OLD_NOTIFIER = "ext_idle_notifier_v1", "org_kde_kwin_idle"
_GET_NOTIFICATION, _OLD_GET_TIMEOUT = 1, 0
_IDLED = 0
_IDLE_MS = 1
_IDLING_S = 0.2


class IdleWatch:
    """It watches from the moment that it is made."""

    def __init__(self) -> None:
        self._idled, self._inputs, self._changed = threading.Event(), 0, threading.Condition()
        self._wayland = wayland = Wayland()
        if name := next(filter(wayland.offers, (_NOTIFIER, _OLD_NOTIFIER)), None):
            seat, notifier = wayland.bind("wl_seat"), wayland.bind(name)
            notification = wayland.new_id(self._on_event)
            if name == _NOTIFIER:
                wayland.send(notifier, _GET_NOTIFICATION, notification, _IDLE_MS, seat)
            else:
                wayland.send(notifier, _OLD_GET_TIMEOUT, notification, seat, _IDLE_MS)
            wayland.sync()

    def saw_nothing(self) -> bool:
        """False also if the compositor does not tell, as while a video keeps it awake."""
        with suppress(DictationError):
            self._wayland.sync()
            return self._idled.wait(_IDLING_S) and not self._inputs
        return False

    def wait_for_inputs(self, count: int, timeout_s: float) -> bool:
        """Whether there have been that many. It gives up early if the compositor does not tell."""
        if not self._idled.wait(_IDLING_S):
            return False
        with self._changed:
            return self._changed.wait_for(lambda: self._inputs >= count, timeout_s)

    def close(self) -> None:
        self._wayland.close()

    def _on_event(self, opcode: int, _arguments: Arguments) -> None:
        if opcode == _IDLED:
            self._idled.set()
            return
        with self._changed:
            self._inputs += 1
            self._changed.notify_all()

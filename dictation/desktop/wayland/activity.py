"""Whether the user has touched the keyboard or the mouse. Wayland tells no more than that."""

import threading
from contextlib import closing, suppress

from dictation.desktop.wayland.wire import Wayland
from dictation.errors import DictationError

_NOTIFIER, _OLD_NOTIFIER = "ext_idle_notifier_v1", "org_kde_kwin_idle"
_GET_NOTIFICATION, _OLD_GET_TIMEOUT = 1, 0
_IDLE_MS = 1
_IDLING_S = 0.2


class IdleWatch:
    """It watches from the moment that it is made."""

    def __init__(self) -> None:
        self._idled, self._resumed = events = (threading.Event(), threading.Event())
        self._wayland = wayland = Wayland()
        if name := next(filter(wayland.offers, (_NOTIFIER, _OLD_NOTIFIER)), None):
            seat, notifier = wayland.bind("wl_seat"), wayland.bind(name)
            notification = wayland.new_id(lambda opcode, _arguments: events[opcode].set())
            if name == _NOTIFIER:
                wayland.send(notifier, _GET_NOTIFICATION, notification, _IDLE_MS, seat)
            else:
                wayland.send(notifier, _OLD_GET_TIMEOUT, notification, seat, _IDLE_MS)
            wayland.sync()

    def saw_nothing(self, wait_s: float = 0) -> bool:
        """False also if the compositor does not tell, as while a video keeps it awake."""
        with suppress(DictationError):
            self._wayland.sync()
            return self._idled.wait(_IDLING_S) and not self._resumed.wait(wait_s)
        return False

    def close(self) -> None:
        self._wayland.close()


def wait_for_input(timeout_s: float) -> None:
    with closing(IdleWatch()) as watch:
        watch.saw_nothing(timeout_s)

"""Waits for the user's next key or movement of the mouse, through ext-idle-notify."""

import threading
from contextlib import closing

from dictation.desktop.wayland.wire import Wayland

_NOTIFIER = "ext_idle_notifier_v1"
_GET_NOTIFICATION = 1
_IDLE_MS = 1
_IDLING_S = 0.2


def wait_for_input(timeout_s: float) -> None:
    """It returns early if the compositor does not tell, as while a video keeps it awake."""
    idled, resumed = events = (threading.Event(), threading.Event())
    with closing(Wayland()) as wayland:
        if wayland.offers(_NOTIFIER):
            seat, notifier = wayland.bind("wl_seat"), wayland.bind(_NOTIFIER)
            notification = wayland.new_id(lambda opcode, _arguments: events[opcode].set())
            wayland.send(notifier, _GET_NOTIFICATION, notification, _IDLE_MS, seat)
            wayland.sync()
            if idled.wait(_IDLING_S):
                resumed.wait(timeout_s)

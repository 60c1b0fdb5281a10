"""Two questions to GNOME's shell. On any other desktop they raise `DictationError`."""

import time

from jeepney import DBusAddress, new_method_call
from jeepney.wrappers import Properties

from dictation.desktop.portal.bus import Portal

_SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.gnome.Shell")
_IDLE = "org.gnome.Mutter.IdleMonitor"
_IDLE_MONITOR = DBusAddress("/org/gnome/Mutter/IdleMonitor/Core", _IDLE, _IDLE)
_POLL_S = 0.03


def wait_for_shell(portal: Portal) -> None:
    """Until it has dealt with the keys that it has had."""
    portal.send(Properties(_SHELL).get("ShellVersion"))


def wait_for_input(portal: Portal, timeout_s: float) -> None:
    """Until the user's next key or movement of the mouse."""

    def idle_s() -> float:
        return int(portal.send(new_method_call(_IDLE_MONITOR, "GetIdletime"))[0]) / 1000

    at_least_s = idle_s()
    began_at = time.monotonic()
    while (waited_s := time.monotonic() - began_at) < timeout_s:
        if idle_s() < at_least_s + waited_s - 0.002:  # it counts whole milliseconds
            return
        time.sleep(_POLL_S)

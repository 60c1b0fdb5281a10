"""The notifications of a Linux desktop, for when there is no tray to show them."""

import html
import threading
from contextlib import suppress
from functools import cache

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.desktop.launcher import APP_ID, ICON

_NAME = "org.freedesktop.Notifications"
_SERVER = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_PATIENCE_S = 5.0
_USUAL_TIME = -1

_lock = threading.Lock()


def notify(text: str) -> bool:
    """This waits, and says whether the desktop took it."""
    body, hints = html.escape(text, quote=False), {"desktop-entry": ("s", APP_ID)}
    no_buttons: list[str] = []
    arguments = ("Dictation", 0, str(ICON), "Dictation", body, no_buttons, hints, _USUAL_TIME)
    call = new_method_call(_SERVER, "Notify", "susssasa{sv}i", arguments)
    with _lock, suppress(DBusErrorResponse, OSError, KeyError, ValueError, RuntimeError):
        unwrap_msg(_connection().send_and_get_reply(call, timeout=_PATIENCE_S))
        return True
    return False


@cache
def _connection() -> DBusConnection:
    """It stays open, since GNOME withdraws a notification when its sender leaves."""
    return open_dbus_connection("SESSION")

"""Which window has the focus on Plasma. No portal tells, but a script in KWin can."""

import os
import queue
import tempfile
import threading
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, MatchRule, Message, new_method_call, new_method_return
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.desktop.launcher import APP_ID
from dictation.desktop.portal.bus import BUS_FAILURES
from dictation.desktop.protocols import Focus
from dictation.errors import DictationError, reason

_SCRIPTING = DBusAddress("/Scripting", "org.kde.KWin", "org.kde.kwin.Scripting")
_INTERFACE = f"{APP_ID}.Focus"
_PATIENCE_S = 5.0
_SCRIPT = """
function tell(window) {
    const facts = window ? [window.internalId, window.resourceClass, window.pid] : ["", "", 0];
    callDBus("%s", "/", "%s", "Changed", ...facts.map(String));
}
workspace.windowActivated.connect(tell);
tell(workspace.activeWindow);
"""


class KWinFocus:
    """Any thread may ask it. Without KWin 6 it cannot be made."""

    def __init__(self) -> None:
        try:
            self._connection = open_dbus_connection("SESSION")
        except BUS_FAILURES as error:
            raise _unreachable(error) from error
        self._router = DBusRouter(self._connection)
        self._name = f"dictation-{os.getpid()}"
        self._focus: Focus | None = None
        self._was_told = threading.Event()
        self._lock = threading.Lock()
        self._calls: queue.Queue[Message | threading.Event | None] = queue.Queue()
        self._router.filter(MatchRule(type="method_call", interface=_INTERFACE), queue=self._calls)
        threading.Thread(target=self._listen, name="kwin", daemon=True).start()
        try:
            self._load()
        except DictationError:
            self.close()
            raise

    def focus(self) -> Focus | None:
        with self._lock:
            # KWin answers this after it has told of every change so far.
            if not self._call("isScriptLoaded", "s", self._name)[0]:
                self._load()  # it has been restarted
            self._calls.put(handled := threading.Event())
            handled.wait(_PATIENCE_S)
            return self._focus

    def close(self) -> None:
        with suppress(DictationError):
            self._call("unloadScript", "s", self._name)
        self._calls.put(None)
        self._router.close()
        self._connection.close()

    def _load(self) -> None:
        self._was_told.clear()
        with tempfile.NamedTemporaryFile("w", dir=os.environ.get("XDG_RUNTIME_DIR")) as script:
            script.write(_SCRIPT % (self._connection.unique_name, _INTERFACE))
            script.flush()
            self._call("loadScript", "ss", script.name, self._name)
            self._call("start")
            if not self._was_told.wait(_PATIENCE_S):
                raise _unreachable(TimeoutError("its script did not run"))

    def _call(self, method: str, signature: str | None = None, *arguments: str) -> tuple[Any, ...]:
        call = new_method_call(_SCRIPTING, method, signature, arguments)
        try:
            return tuple(unwrap_msg(self._router.send_and_get_reply(call, timeout=_PATIENCE_S)))
        except BUS_FAILURES as error:
            raise _unreachable(error) from error

    def _listen(self) -> None:
        while call := self._calls.get():
            if isinstance(call, threading.Event):
                call.set()
                continue
            with suppress(*BUS_FAILURES):
                window, app, process_id = call.body
                self._focus = Focus(window, app, max(0, int(process_id))) if window else None
                self._was_told.set()
                self._router.send(new_method_return(call))


def _unreachable(error: Exception) -> DictationError:
    return DictationError(
        f"KWin does not tell which window has the focus ({reason(error)}).", "Log in again."
    )

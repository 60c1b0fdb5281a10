"""Plasma, whose KWin shows itself on an X server of its own and takes its input from there."""

import json
from typing import ClassVar

from jeepney import MatchRule

from tests.rig.debian.session import PATIENCE_S, READABLE, Session, Window

REMOTE_CONTROL_DIALOG = "Remote control requested"

_SCREEN = {"DISPLAY": ":7"}
_X11_CODE_OFFSET = 8


class Plasma(Session):
    NAME = "plasma"
    ENVIRONMENT: ClassVar = {
        "XDG_CURRENT_DESKTOP": "KDE",
        "XDG_MENU_PREFIX": "plasma-",
        "KDE_FULL_SESSION": "true",
        "KDE_SESSION_VERSION": "6",
        "QT_QUICK_BACKEND": "software",
    }

    def evaluate(self, expression):
        """JavaScript, in KWin. A script has no result, so this one calls us with it."""
        connection, script = self.bus.connection, "/tmp/script.js"
        self.path(script).write_text(
            f"callDBus('{connection.unique_name}', '/', 'test.Script', 'Result', "
            f"JSON.stringify([{expression}]))"
        )
        with connection.filter(MatchRule(member="Result")) as results:
            [number] = self._scripting("loadScript", "s", script)
            self.bus.call("org.kde.KWin", f"/Scripting/Script{number}", "org.kde.kwin.Script.run")
            result = connection.recv_until_filtered(results, timeout=PATIENCE_S)
        self._scripting("unloadScript", "s", script)
        self.wait_for(lambda: not self._scripting("isScriptLoaded", "s", script)[0], "KWin")
        return json.loads(result.body[0])[0]

    def windows(self):
        """From the bottom to the top."""
        rows = self.evaluate("""workspace.stackingOrder.map(w => [String(w.internalId),
            w.caption, w.resourceClass, w.active, w.keepAbove, w.x, w.y, w.width, w.height])""")
        return [Window(*row) for row in rows]

    def click(self, x, y):
        self._xdotool("mousemove", round(x), round(y), "click", 1)

    def clipboard(self):
        return self.run("wl-paste", "--no-newline", check=False)

    def copy(self, text):
        self.start("wl-copy", "--foreground", text)
        self.wait_for(lambda: self.clipboard() == text, "the copy")

    def accept_remote_control(self):
        self.press(REMOTE_CONTROL_DIALOG, "Share")
        self.wait_for(lambda: not self.find_window(REMOTE_CONTROL_DIALOG), "the dialog to close")

    def _start_desktop(self):
        # For the portal's dialogs.
        self.run("dbus-update-activation-environment", *READABLE, environment=READABLE)
        self.start("Xvfb", _SCREEN["DISPLAY"], "-screen", 0, "1280x800x24")
        self.wait_for_file("/tmp/.X11-unix/X7")
        self.start(
            *("kwin_wayland", "--x11-display", _SCREEN["DISPLAY"], "--socket=wayland-0"),
            *("--width=1280", "--height=800", "--no-lockscreen"),
            environment={"KWIN_COMPOSE": "Q", "WAYLAND_DISPLAY": ""},
        )
        self.wait_for_file(f"{self.RUNTIME}/wayland-0")
        # KWin repeats held keys itself, and would take the X server's repeats for new presses.
        self.run("xset", "r", "off", environment=_SCREEN)
        self.start("kded6")
        self.start("plasmashell")
        self.wait_for(lambda: self.bus.has("org.kde.plasmashell"), "Plasma")
        self.window("plasmashell")

    def _scripting(self, method, *arguments):
        return self.bus.call(
            "org.kde.KWin", "/Scripting", f"org.kde.kwin.Scripting.{method}", *arguments
        )

    def _xdotool(self, *arguments):
        self.run("xdotool", *arguments, environment=_SCREEN)

    def _set_key(self, code, is_down):
        # With one digit, it would be the key for that digit.
        self._xdotool("keydown" if is_down else "keyup", f"{code + _X11_CODE_OFFSET:02}")

    def _activate(self, window):
        self.evaluate(f"""void (workspace.activeWindow = workspace.stackingOrder
            .find(w => String(w.internalId) == '{window.id}'))""")

    def _photograph(self, inside):
        self.run("scrot", inside, environment=_SCREEN)

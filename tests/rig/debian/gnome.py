"""GNOME Shell on a virtual monitor, driven by scripts that it evaluates."""

import json
from contextlib import suppress
from typing import ClassVar

from jeepney import DBusErrorResponse

from tests.rig.debian.session import Session, Window

SHORTCUTS_DIALOG = "Add Keyboard Shortcuts"
REMOTE_CONTROL_DIALOG = "Remote Desktop"

_SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
cursor-blink=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/input-sources]
sources=[('xkb', 'us')]
[org/gnome/shell]
welcome-dialog-last-shown-version='9999'
"""
_NOW = "imports.gi.GLib.get_monotonic_time()"
_CLIPBOARD = "imports.gi.St.Clipboard.get_default()"
_SELECTION = "imports.gi.St.ClipboardType.CLIPBOARD"


class Gnome(Session):
    NAME = "gnome"
    # Without a graphics card, GTK 4 draws much faster with Cairo.
    ENVIRONMENT: ClassVar = {"XDG_CURRENT_DESKTOP": "GNOME", "GSK_RENDERER": "cairo"}

    def evaluate(self, script):
        """JavaScript, in the shell. A promise is waited for."""
        shell = ("org.gnome.Shell", "/org/gnome/Shell")
        went_well, result = self.bus.call(*shell, "org.gnome.Shell.Eval", "s", script)
        assert went_well, result
        return json.loads(result or "null")

    def windows(self):
        """From the bottom to the top."""
        rows = self.evaluate("""global.get_window_actors().map(({meta_window: w}) => {
            const {x, y, width, height} = w.get_frame_rect();
            return [w.get_id(), w.title ?? '', w.wm_class ?? '', w.has_focus(), w.above,
                    x, y, width, height];
        })""")
        return [Window(*row) for row in rows]

    def click(self, x, y):
        self.evaluate(f"testPointer.notify_absolute_motion({_NOW}, {x}, {y})")
        self.wait_for(
            lambda: self.evaluate("global.get_pointer()")[:2] == [int(x), int(y)], "the pointer"
        )
        for state in (1, 0):
            self.evaluate(f"testPointer.notify_button({_NOW}, 1, {state})")

    def clipboard(self):
        return self.evaluate(
            f"new Promise(give => {_CLIPBOARD}.get_text({_SELECTION}, (_, text) => give(text)))"
        )

    def copy(self, text):
        self.evaluate(f"{_CLIPBOARD}.set_text({_SELECTION}, {json.dumps(text)})")

    def clipboard_data(self, kind):
        """As a list of bytes."""
        return self.evaluate(f"""new Promise(give => {_CLIPBOARD}.get_content(
            {_SELECTION}, '{kind}', (_, data) => give(Array.from(data?.get_data() ?? []))))""")

    def copy_data(self, kind, data):
        contents = f"new imports.gi.GLib.Bytes(new Uint8Array({data}))"
        self.evaluate(f"{_CLIPBOARD}.set_content({_SELECTION}, '{kind}', {contents})")

    def accept_shortcuts(self):
        self.press(SHORTCUTS_DIALOG, "Add")
        self.wait_for(lambda: not self.find_window(SHORTCUTS_DIALOG), "the dialog to close")

    def accept_remote_control(self):
        self.widget(REMOTE_CONTROL_DIALOG, _is_switch).press()
        self.press(REMOTE_CONTROL_DIALOG, "Share")
        self.wait_for(lambda: not self.find_window(REMOTE_CONTROL_DIALOG), "the dialog to close")

    def _start_desktop(self):
        if not (self.home / ".config" / "dconf").exists():
            self.run("sh", "-c", 'echo "$0" | dconf load /', _SETTINGS)
        # Only in unsafe mode does it evaluate scripts.
        self.start("gnome-shell", "--headless", "--virtual-monitor=1280x800", "--unsafe-mode")
        self.wait_for(self._has_started, "GNOME Shell")
        self.evaluate("""{
            const {KEYBOARD_DEVICE, POINTER_DEVICE} = imports.gi.Clutter.InputDeviceType;
            const seat = global.stage.context.get_backend().get_default_seat();
            globalThis.testKeys = seat.create_virtual_device(KEYBOARD_DEVICE);
            globalThis.testPointer = seat.create_virtual_device(POINTER_DEVICE);
            Main.overview.hide();
        }""")
        self.strike("shift")  # the seat has no keyboard until one is used
        self.wait_for(lambda: not self.evaluate("Main.overview.visible"), "the overview to close")
        for name in ("DISPLAY", "XAUTHORITY"):
            self.environment[name] = self.evaluate(f"imports.gi.GLib.getenv('{name}')")

    def _has_started(self):
        with suppress(DBusErrorResponse):
            return self.evaluate("Main.layoutManager._startingUp === false")
        return False

    def _set_key(self, code, is_down):
        self.evaluate(f"testKeys.notify_key({_NOW}, {code}, {int(is_down)})")

    def _activate(self, window):
        self.evaluate(f"""global.display.list_all_windows().find(w => w.get_id() == {window.id})
            ?.activate(global.display.get_current_time_roundtrip())""")

    def _photograph(self, inside):
        camera = "org.gnome.Shell.Screenshot"
        path = "/org/gnome/Shell/Screenshot"
        self.bus.call(camera, path, f"{camera}.Screenshot", "bbs", False, False, inside)


def _is_switch(widget):
    return widget.role in ("switch", "check box", "toggle button") and widget.can_be_pressed

"""Private desktops, X11 and sway, with other programs on them to dictate into."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from Xlib import X
from Xlib.display import Display

from tests.rig.display import private_display

_RIG = Path(__file__).parent
_NOBODY = 65534


def wait_for(condition, timeout_s=60, poll_s=0.02):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(poll_s)
    return result


class Target:
    """A program that is dictated into."""

    def __init__(self, process, path):
        self.process = process
        self.path = path

    @property
    def seen(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {}

    @property
    def text(self):
        if self.path.suffix == ".json":
            return self.seen.get("text", "")
        return self.path.read_bytes().decode(errors="replace")

    def expect(self, text):
        try:
            wait_for(lambda: self.text == text, 30)
        except TimeoutError:
            raise AssertionError(f"It has {self.text!r}, not {text!r}") from None

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


class _Desktop:
    def __init__(self):
        self._stack = ExitStack()
        # pytest's own folders can be too long for the path of a socket.
        self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self._numbers = count()
        self.environment = {
            "XDG_RUNTIME_DIR": str(self.folder),
            "XDG_DATA_HOME": str(self.folder / "data"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
            "IBUS_ADDRESS": f"unix:path={self.folder}/no-ibus",
            "DISPLAY": "",
            "WAYLAND_DISPLAY": "",
        }

    def start(self, *command, **options):
        options = {"stderr": subprocess.DEVNULL} | options
        process = subprocess.Popen(command, env=os.environ | self.environment, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def run(self, *command):
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def editor(self):
        path = self.folder / f"target-{next(self._numbers)}.json"
        target = Target(self.start(sys.executable, _RIG / "editor.py", path), path)
        wait_for(lambda: target.seen.get("focused"))
        return target

    def terminal(self, app=None, modes="raw -echo"):
        """It records every byte that a shell would get."""
        path = self.folder / f"target-{next(self._numbers)}.txt"
        recorder = ("sh", "-c", f'stty {modes}; exec cat > "$0"', path)
        target = Target(self.start(*self._terminal_command(path.stem, app), *recorder), path)
        wait_for(lambda: path.exists() and self.focused_title() == path.stem)
        return target

    def changed_pixels(self, earlier):
        return np.count_nonzero((self.screenshot() != earlier).any(axis=-1))

    def close(self):
        self._stack.close()


class X11(_Desktop):
    def __init__(self, size="1400x900"):
        super().__init__()
        display = self._stack.enter_context(private_display(size))
        self.environment |= {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        # The first fake key makes the server switch keyboards, which would undo a layout.
        self.keys("key", "Shift_L")

    def _terminal_command(self, title, app):
        return "xterm", "-u8", "-class", app or "XTerm", "-T", title, "-e"

    def focused_title(self):
        return self.run("xdotool", "getactivewindow", "getwindowname").strip()

    def activate(self, target):
        self.run("xdotool", "search", "--name", f"^{target.path.stem}$", "windowactivate")
        wait_for(lambda: self.focused_title() == target.path.stem)

    def screenshot(self):
        """[rows, columns, RGB]."""
        with closing(Display(self.environment["DISPLAY"])) as display:
            screen = display.screen()
            width, height = screen.width_in_pixels, screen.height_in_pixels
            image = screen.root.get_image(0, 0, width, height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(height, width, 4)[..., 2::-1]

    def keys(self, *arguments):
        self.run("xdotool", *arguments)

    def set_layout(self, layout, variant=""):
        self.run("setxkbmap", "-layout", layout, "-variant", variant)
        assert f"layout:     {layout}" in self.run("setxkbmap", "-query")

    def keymap(self):
        return self.run("xkbcomp", "-w", "0", self.environment["DISPLAY"], "-")

    def copy_text(self, text):
        for selection in ("clipboard", "primary"):
            copier = self.start("xclip", "-quiet", "-selection", selection, stdin=subprocess.PIPE)
            copier.stdin.write(text.encode())
            copier.stdin.close()
            wait_for(lambda selection=selection: self.clipboard_text(selection) == text)

    def clipboard_text(self, selection="clipboard"):
        return self.run("xclip", "-o", "-selection", selection)

    def copy_many_types(self):
        self.start(
            sys.executable, _RIG / "copier.py", "copy", stdout=subprocess.PIPE
        ).stdout.readline()

    def clipboard_digests(self):
        return json.loads(self.run(sys.executable, _RIG / "copier.py", "read"))


class Sway(_Desktop):
    def __init__(self):
        super().__init__()
        config = self.folder / "config"
        config.write_text("xwayland disable\noutput HEADLESS-1 resolution 1000x600\n")
        self.environment |= {
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
            "QT_QPA_PLATFORM": "wayland",
        }
        user = {}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self.folder, _NOBODY, _NOBODY)
            user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        self.start("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "sway", "-c", config, **user)
        self.environment["SWAYSOCK"] = str(wait_for(lambda: list(self.folder.glob("sway-ipc*")))[0])
        wait_for(lambda: "HEADLESS-1" in self.run("swaymsg", "-t", "get_outputs"))
        self.environment["WAYLAND_DISPLAY"] = next(self.folder.glob("wayland-?")).name
        self.start("wtype", "-s", "3600000")  # stands for the user's own keyboard

    def _terminal_command(self, title, app):
        return "foot", "--app-id", app or "foot", "--title", title

    def focused_title(self):
        nodes = [json.loads(self.run("swaymsg", "-t", "get_tree"))]
        for node in nodes:
            nodes += node["nodes"]
        return next((node["name"] for node in nodes if node["focused"]), None)

    def activate(self, target):
        self.run("swaymsg", f'[title="^{target.path.stem}$"] focus')
        wait_for(lambda: self.focused_title() == target.path.stem)

    def set_layout(self, layout, variant=""):
        for setting in ('xkb_variant ""', f"xkb_layout {layout}", f'xkb_variant "{variant}"'):
            assert '"success": true' in self.run(
                "swaymsg", "-r", "--", f"input type:keyboard {setting}"
            )

    def screenshot(self):
        """[rows, columns, RGB]."""
        path = self.folder / "screen.ppm"
        self.run("grim", "-t", "ppm", path)
        return np.frombuffer(path.read_bytes().split(b"\n", 3)[3], np.uint8).reshape(600, 1000, 3)

"""What GNOME and Plasma have in common: a user who is logged in, and what that user can do."""

import os
import shutil
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.rig.debian.dbus import SESSION_BUS, SYSTEM_BUS, Bus
from tests.rig.debian.machine import Machine
from tests.rig.debian.pipewire import PipeWire
from tests.rig.debian.roots import USER, USER_ID
from tests.rig.debian.widgets import ANSWER_S, Widget
from tests.rig.desktop import wait_for

PATIENCE_S = 120
READABLE = {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
"""Without this, a Qt program shows its widgets only while a screen reader runs."""

# Linux's key codes name a place, whatever the layout. These are runs of them, by their first.
_RUNS = {
    1: "esc 1 2 3 4 5 6 7 8 9 0 - = backspace tab q w e r t y u i o p [ ] enter",
    29: "ctrl a s d f g h j k l ; ' ` shift \\ z x c v b n m , . /",
    56: "alt space capslock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10",
    97: "rightctrl",
    102: "home up pageup left right end down pagedown insert delete",
    125: "super",
}
_KEYS = {key: code for first, run in _RUNS.items() for code, key in enumerate(run.split(), first)}


class Window(NamedTuple):
    id: int | str
    title: str
    app: str
    is_focused: bool
    is_above: bool
    x: float
    y: float
    width: float
    height: float


class Session:
    """A subclass starts the desktop, and supplies its keys, pointer, windows and clipboard."""

    HOME = f"/home/{USER}"
    RUNTIME = f"/run/user/{USER_ID}"
    ENVIRONMENT: dict[str, str]

    def __init__(self, folder, layers, mounts=()):
        """The home starts empty. Each program's output goes to a file in `logs`."""
        self.home, self.logs = folder / "home", folder / "logs"
        self.logs.mkdir(parents=True)
        self.home.mkdir()
        os.chown(self.home, USER_ID, USER_ID)
        self._boot = lambda: Machine(folder, layers, [(self.home, self.HOME), *mounts])
        self._log_in()

    def restart(self):
        """As after a reboot: only files are left."""
        self.close()
        self._log_in()

    def close(self):
        self._stack.close()

    def run(self, *command, **options):
        return self._machine.run(*command, **options)

    def start(self, *command, log=None, **options):
        log = self.logs / f"{log or Path(command[0]).name}.log"
        return self._machine.start(*command, log=log, **options)

    def frozen(self, name):
        return self._machine.frozen(name)

    def path(self, inside):
        return self._machine.path(inside)

    def write(self, name, text):
        """A file of the user's, named from the home."""
        self.run("install", "-D", "--mode=644", "/dev/null", name)
        (self.home / name).write_text(text)

    def wait_for(self, condition, what, timeout_s=PATIENCE_S):
        try:
            return wait_for(condition, timeout_s, poll_s=0.2)
        except TimeoutError:
            raise AssertionError(f"Waited in vain for {what}. See {self.logs}") from None

    def wait_for_file(self, inside):
        self.wait_for(self.path(inside).exists, inside)

    def hold(self, *keys):
        for key in keys:
            self._set_key(_KEYS[key], is_down=True)

    def release(self, *keys):
        for key in keys:
            self._set_key(_KEYS[key], is_down=False)

    @contextmanager
    def holding(self, chord):
        """Such as "ctrl+alt+space". The last key goes up first."""
        keys = chord.split("+")
        self.hold(*keys)
        try:
            yield
        finally:
            self.release(*reversed(keys))

    def strike(self, *chords):
        for chord in chords:
            with self.holding(chord):
                pass

    def find_window(self, name):
        """The topmost with this in its title or its app's name, or None."""
        found = [w for w in self.windows() if name in w.title or name in w.app]
        return found[-1] if found else None

    def window(self, name):
        return self.wait_for(lambda: self.find_window(name), f"the window “{name}”")

    def focused(self):
        return next((window for window in self.windows() if window.is_focused), None)

    def focus(self, name):
        def has_focus():
            window = self.window(name)
            if not window.is_focused:
                self._activate(window)
            return window.is_focused

        self.wait_for(has_focus, f"the focus in “{name}”")

    def widgets(self, title, condition=lambda widget: True):
        """The visible ones in the windows with this in their title, the newest program first."""
        for program in reversed(Widget.desktop(self._accessibility).children()):
            for window in program.windows(title):
                yield from window.matching(condition)

    def widget(self, title, condition):
        return self.wait_for(
            lambda: next(self.widgets(title, condition), None), f"a widget in “{title}”"
        )

    def press(self, title, name):
        """The button or switch of this name, once it is enabled."""
        self.widget(title, lambda each: each.name.strip() == name and each.can_be_pressed).press()

    def screenshot(self, path):
        self._photograph("/tmp/screenshot.png")
        shutil.move(self.path("/tmp/screenshot.png"), path)

    def _log_in(self):
        with ExitStack() as stack:
            self._machine = machine = stack.enter_context(closing(self._boot()))
            self.environment = machine.environment
            self.environment |= self.ENVIRONMENT | {
                "HOME": self.HOME,
                "USER": USER,
                "SHELL": "/bin/bash",
                "XDG_RUNTIME_DIR": self.RUNTIME,
                "XDG_SESSION_TYPE": "wayland",
                "WAYLAND_DISPLAY": "wayland-0",
                "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.RUNTIME}/bus",
                "LP_NUM_THREADS": "1",  # of the software renderer
            }
            self.bus = stack.enter_context(closing(self._start_buses()))
            self.sound = PipeWire(self)
            self._start_desktop()
            self._accessibility = stack.enter_context(closing(self._join_accessibility()))
            self._stack = stack.pop_all()

    def _start_buses(self):
        self.run("install", "-d", "-m700", "-o", USER, self.RUNTIME, user=0)
        self.run("install", "-d", "-o", USER, "/run/dbus", user=0)
        self.path("/run/system.conf").write_text(SYSTEM_BUS)
        self.path("/run/session.conf").write_text(SESSION_BUS)
        self.start("dbus-daemon", "--config-file=/run/system.conf")
        address = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.start("dbus-daemon", "--config-file=/run/session.conf", f"--address={address}")
        self.wait_for_file("/run/dbus/system_bus_socket")
        self.wait_for_file(f"{self.RUNTIME}/bus")
        return Bus(self.path(f"{self.RUNTIME}/bus"))

    def _join_accessibility(self):
        [address] = self.bus.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
        return Bus(self.path(address.removeprefix("unix:path=").split(",")[0]), ANSWER_S)

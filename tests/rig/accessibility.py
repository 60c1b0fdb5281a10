"""A private accessibility bus on a private X11 desktop, and other people's apps to run on it."""

from contextlib import suppress
from html import escape
from pathlib import Path

import psutil

from tests.rig.bus import PrivateBus
from tests.rig.desktop import X11, wait_for

# Without these, a first start shows welcome pages and looks for the network.
_FIREFOX = {
    "browser.aboutwelcome.enabled": "false",
    "browser.preonboarding.enabled": "false",
    "browser.shell.checkDefaultBrowser": "false",
    "browser.startup.homepage_override.mstone": '"ignore"',
    "datareporting.policy.dataSubmissionEnabled": "false",
    "termsofuse.bypassNotification": "true",
}
_WRITER = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
<prop oor:name="FirstRun"><value>false</value></prop></item></oor:items>"""


class AccessibleX11(X11):
    def __init__(self):
        super().__init__()
        session = PrivateBus(self.folder / "session-bus")
        self._stack.callback(session.close)
        self.environment |= {
            "DBUS_SESSION_BUS_ADDRESS": session.address,
            "AT_SPI_BUS_ADDRESS": "",
            "NO_AT_BRIDGE": "0",
            "GSETTINGS_BACKEND": "memory",
            "LANG": "C.UTF-8",
        }
        self.launch_bus()

    def launch_bus(self):
        self.launcher = self._start_app(
            "/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1"
        )
        ask = ("--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus")
        wait_for(lambda: "unix:" in self.run("dbus-send", *ask, "org.a11y.Bus.GetAddress"))

    def mousepad(self, text):
        return self._open(self._file("txt", text), "mousepad", "--disable-server")

    def qt_editor(self, text):
        editor = self.editor()
        self.copy_text(text)
        self.keys("key", "ctrl+v")
        editor.expect(text)
        self.keys("key", "ctrl+Home")
        return editor.process

    def writer(self, text):
        settings = self.folder / "writer" / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(_WRITER)
        profile = f"-env:UserInstallation={settings.parents[1].as_uri()}"
        options = ("--writer", "--nologo", "--norestore", profile)
        return self._open(self._file("txt", text), "SAL_USE_VCLPLUGIN=gtk3", "soffice", *options)

    def firefox(self, text=None, *, html=None):
        """A page with `text` in a text area, or with `html`."""
        profile = self.folder / f"firefox-{next(self._numbers)}"
        profile.mkdir()
        preferences = (f'user_pref("{name}", {value});\n' for name, value in _FIREFOX.items())
        (profile / "user.js").write_text("".join(preferences))
        options = ("--no-remote", "--offline", "--profile", profile)
        return self._open(self._page(text, html), "firefox-esr", *options)

    def chromium(self, text=None, *, html=None):
        profile = f"--user-data-dir={self.folder}/chromium-{next(self._numbers)}"
        offline = ("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND")
        options = ("--no-sandbox", "--no-first-run", "--disable-gpu", "--password-store=basic")
        return self._open(self._page(text, html), "chromium", profile, *offline, *options)

    def _page(self, text, html):
        page = self._file("html", "")
        body = html or f"<textarea autofocus cols=90 rows=9>{escape(text)}</textarea>"
        page.write_text(f"<!doctype html><meta charset=utf-8><title>{page.name}</title>{body}")
        return page

    def _file(self, suffix, text) -> Path:
        path = self.folder / f"document-{next(self._numbers)}.{suffix}"
        path.write_text(text)
        return path

    def _open(self, path, *command):
        process = self._start_app(*command, path)
        wait_for(lambda: path.name in self.focused_title(), 120, poll_s=0.1)
        return process

    def _start_app(self, *command):
        homes = ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
        process = self.start("env", *(f"{name}={self.folder}" for name in homes), *command)
        self._stack.callback(end_with_children, process)
        return process


def end_with_children(process):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for each in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                each.kill()

"""Programs to dictate into. Each opens empty, with the focus in its text."""

import json
from pathlib import Path
from urllib.parse import unquote

from benchmarks.corpus import normalise
from tests.rig.debian.session import READABLE


class _Target:
    TITLE: str

    def __init__(self, desktop):
        self.desktop = desktop
        self.process = self._start()
        self.focus()

    def focus(self):
        self.desktop.focus(self.TITLE)

    def expect_words(self, words):
        try:
            self.desktop.wait_for(lambda: normalise(self.text) == normalise(words), words, 60)
        except AssertionError as error:
            raise AssertionError(f"{type(self).__name__} has {self.text!r}. {error}") from None


class _Editor(_Target):
    COMMAND: tuple[str, ...]

    def __init__(self, desktop):
        super().__init__(desktop)
        self._field = desktop.widget(self.TITLE, lambda each: each.is_editable and each.is_focused)

    @property
    def text(self):
        return self._field.text

    def _start(self):
        # A restart empties /tmp, so no editor offers to recover what it had.
        file, environment = f"/tmp/{self.TITLE}", READABLE | {"XDG_DATA_HOME": "/tmp/data"}
        self.desktop.run("touch", file)
        return self.desktop.start(*self.COMMAND, file, environment=environment)


class TextEditor(_Editor):
    """GTK 4."""

    TITLE, COMMAND = "gtk4.txt", ("gnome-text-editor", "--standalone")


class Mousepad(_Editor):
    """GTK 3."""

    TITLE, COMMAND = "gtk3.txt", ("env", "GSETTINGS_BACKEND=memory", "mousepad")


class KWrite(_Editor):
    TITLE, COMMAND = "kwrite.txt", ("kwrite",)


class _Terminal(_Target):
    """Its text is every byte that a shell would get."""

    COMMAND: tuple[str, ...]

    @property
    def text(self):
        return self._file.read_bytes().decode(errors="replace")

    def _start(self):
        self._file = self.desktop.home / "typed"
        self._file.unlink(missing_ok=True)
        process = self.desktop.start(*self.COMMAND, "sh", "-c", "stty raw; exec cat > typed")
        self.desktop.wait_for(self._file.exists, "the terminal")
        return process


class Terminal(_Terminal):
    TITLE, COMMAND = "Terminal", ("gnome-terminal", "--wait", "--")


class Konsole(_Terminal):
    TITLE, COMMAND = "konsole", ("konsole", "-e")


class Firefox(_Target):
    """A text area, and after it a password field."""

    TITLE = "Form %7B"
    _NO_GREETINGS = """
        user_pref("browser.aboutwelcome.enabled", false);
        user_pref("browser.preonboarding.enabled", false);
        user_pref("browser.sessionstore.resume_from_crash", false);
        user_pref("browser.shell.checkDefaultBrowser", false);
        user_pref("browser.startup.homepage_override.mstone", "ignore");
        user_pref("datareporting.policy.dataSubmissionEnabled", false);
        user_pref("termsofuse.bypassNotification", true);
        user_pref("toolkit.startup.max_resumed_crashes", -1);
    """

    @property
    def fields(self):
        """With the keys text, password, composing and focus."""
        return json.loads(unquote(self.desktop.window(self.TITLE).title.split()[1]))

    @property
    def text(self):
        return self.fields["text"]

    def _start(self):
        self.desktop.write("firefox/user.js", self._NO_GREETINGS)
        self.desktop.write("form.html", Path(__file__).with_name("form.html").read_text())
        return self.desktop.start("firefox-esr", "--profile", "firefox", "form.html")

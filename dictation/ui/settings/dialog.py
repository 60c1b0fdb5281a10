"""The dialog itself. Nothing changes until it is saved."""

import sys
from typing import cast

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QTabWidget, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.engines.accelerators import TITLES
from dictation.errors import DictationError
from dictation.storage.settings import (
    ALWAYS,
    HOLD,
    HOLD_OR_TAP,
    LEAVE,
    LOWER,
    PASTE_KEYS,
    PAUSE,
    TOGGLE,
    Settings,
    limits,
)
from dictation.ui.desktop_notes import bound_key_note
from dictation.ui.settings.captions import captions_page
from dictation.ui.settings.fields import Page
from dictation.ui.settings.key_field import check_chosen
from dictation.ui.settings.polishing import PolishSwitches
from dictation.ui.settings.profiles import ProfilesPage
from dictation.ui.settings.server import server_page
from dictation.ui.settings.system import SystemSwitch, system_switches
from dictation.ui.widgets import announce, label, on_wayland

MODES = [
    ("While held, or from tap to tap", HOLD_OR_TAP),
    ("While the hotkey is held", HOLD),
    ("From one press to the next", TOGGLE),
    ("Always; the hotkey pauses", ALWAYS),
]


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, controller: Controller, first_page: str = "") -> None:
        super().__init__(parent)
        self._controller = controller
        state = controller.state
        self._before = settings = state.settings
        self.setWindowTitle("Settings")
        self.setMinimumWidth(640)
        self.switches = system_switches()
        polishing, self.polish = _polishing(settings)
        list_names = [each.name for each in controller.hotwords.lists]
        self.profiles = ProfilesPage(state, list_names, self.polish)
        self._pages: dict[str, Page | ProfilesPage] = {
            "Dictating": _dictating(settings, self.switches, bound_key_note(controller.state)),
            "Polishing": polishing,
            "Apps": self.profiles,
            "Captions": captions_page(settings),
            "Recognition": _recognition(settings, state.accelerator),
            "Privacy": _privacy(settings),
            "Server": server_page(settings, controller.folder),
        }
        self.fields = {
            name: field
            for page in self._pages.values()
            if isinstance(page, Page)
            for name, field in page.fields.items()
        }
        self.tabs = QTabWidget()
        for title, page in self._pages.items():
            self.tabs.addTab(page, title)
            if title == first_page:
                self.tabs.setCurrentWidget(page)
        self.problem = label(role="error", wrap=True)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 12, 20, 18)
        for widget in (self.tabs, self.problem, buttons):
            layout.addWidget(widget)
        controller.pause_hotkeys(True)
        self.finished.connect(lambda: controller.pause_hotkeys(False))

    def accept(self) -> None:
        values = {name: v for page in self._pages.values() for name, v in page.values().items()}
        try:
            self._check_languages(cast(tuple[str, ...], values["shortlist"]))
            check_chosen(str(values["hotkey"]), str(values["cancel_key"]))
            self.profiles.check()
            for switch in self.switches:
                switch.apply()
        except DictationError as error:
            self.problem.setText(str(error))
            announce(self, str(error))
            return
        # Only what was changed here: the tray can switch private mode meanwhile.
        changes = {name: v for name, v in values.items() if v != getattr(self._before, name)}
        self._controller.change_settings(**changes)
        super().accept()

    def _check_languages(self, shortlist: tuple[str, ...]) -> None:
        known = self._controller.state.languages
        new = [code for code in shortlist if code not in (*known, *self._before.shortlist)]
        if new and len(known) > 1:
            raise DictationError(
                f"“{new[0]}” is not a language's code.", "Use codes such as en or de."
            )


def _dictating(settings: Settings, switches: list[SystemSwitch], bound_key: str) -> Page:
    page = Page(settings)
    note = bound_key or "Dictates into the app that has the focus."
    if not on_wayland():
        note += " It can be one key, such as Right Ctrl or Caps Lock, or a mouse button."
    page.add_key("hotkey", "Hotkey", note, takes_modifiers=True)
    page.add_choice("mode", "Listen", MODES)
    page.add_key(
        "cancel_key", "Cancel key", "Drops what has not been typed yet.", takes_modifiers=False
    )
    if not on_wayland():
        note = "Takes a hotword that the overlay offers. At other times it is left to your apps."
        page.add_key("accept_key", "Accept key", note, takes_modifiers=False)
    if on_wayland():
        keys = [(key, key) for key in PASTE_KEYS]
        page.add_choice(
            "paste_key", "Paste key", keys, "For GNOME and KDE, if an app takes no text."
        )
    media = [("Leave it alone", LEAVE), ("Turn it down while I dictate", LOWER)]
    if sys.platform == "linux":
        media.append(("Pause players while I dictate", PAUSE))
    page.add_choice("media", "Other sound", media)
    page.add_switch("commands", "Obey spoken punctuation and commands")
    page.add_switch("overlay", "Show the level and live words on screen")
    if sys.platform == "linux":
        page.add_switch("input_method", "Write through IBus, where it runs")
        page.add_switch("words_at_caret", "With IBus, show the live words at the caret")
    page.add_switch("sound", "Play a sound when listening begins")
    for switch in switches:
        page.add_row("", switch)
    return page


def _polishing(settings: Settings) -> tuple[Page, PolishSwitches]:
    page = Page(settings)
    note = "The history also keeps the words as you said them."
    polish = page.add_polishing("Polish what I dictate", note)
    return page, polish


def _recognition(settings: Settings, accelerator: str) -> Page:
    page = Page(settings)
    page.add_number(
        "pause", "Pause", "s", limits("pause"), 0.1, "The silence that ends a sentence."
    )
    page.add_text(
        "shortlist",
        "My languages",
        "Any",
        "Codes such as “en, de”: those to detect, and to switch between with Ctrl+L.",
    )
    detectors = [("Silero", "silero"), ("WebRTC", "webrtc")]
    page.add_choice("vad", "Voice detector", detectors, "WebRTC is lighter, and hears more noise.")
    in_use = f"In use now: {TITLES[accelerator]}." if accelerator else ""
    page.add_choice("accelerator", "Accelerator", [(t, name) for name, t in TITLES.items()], in_use)
    note = "Frees its memory after this long without use. 0 keeps it loaded."
    page.add_number(
        "unload_minutes", "Unload the model", "minutes", limits("unload_minutes"), 5, note
    )
    return page


def _privacy(settings: Settings) -> Page:
    page = Page(settings)
    page.add_number(
        "history_days", "Keep history", "days", limits("history_days"), 1, "0 keeps it for good."
    )
    page.add_switch(
        "history_sound",
        "Keep the sound in the history",
        "To play it, or redo it with another model. Turning this off deletes the sound.",
    )
    note = "The oldest sound goes first, and its text stays. A minute takes about 1 MB."
    size = page.add_number(
        "history_sound_mb", "At most", "MB", limits("history_sound_mb"), 50, note
    )
    size.setEnabled(settings.history_sound)
    cast(QCheckBox, page.fields["history_sound"]).toggled.connect(size.setEnabled)
    page.add_switch(
        "private", "Private mode", "Nothing that you say is written to disk, so a crash loses it."
    )
    if sys.platform == "linux":
        page.add_switch(
            "accessibility",
            "Ask browsers and Qt apps for the text at the caret",
            "This turns on the desktop's accessibility. Without it, their password fields cannot "
            "be recognised.",
        )
    page.add_switch(
        "microphone_ready",
        "Keep the microphone ready",
        "It stays open, so a word that starts with the key is not clipped. Sound from before "
        "that is dropped.",
    )
    return page

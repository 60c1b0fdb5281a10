"""The dialog itself. Nothing changes until it is saved."""

import sys
from typing import cast

from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QStackedWidget,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.engines.accelerators import TITLES
from dictation.errors import DictationError
from dictation.storage.settings import (
    LEAVE,
    LOWER,
    PASTE_KEYS,
    PAUSE,
    Settings,
    limits,
)
from dictation.ui.desktop_notes import bound_key_note
from dictation.ui.layouts import Dialog, Scrolling
from dictation.ui.settings.captions import captions_page
from dictation.ui.settings.commands import CommandsPage
from dictation.ui.settings.fields import Page
from dictation.ui.settings.key_field import MODES, check_chosen
from dictation.ui.settings.polishing import PolishSwitches
from dictation.ui.settings.profiles import ProfilesPage
from dictation.ui.settings.server import add_server
from dictation.ui.settings.system import SystemSwitch, system_switches
from dictation.ui.widgets import announce, button, label, on_wayland, row

_SYSTEM_NEEDED = {"coreml": "darwin", "directml": "win32"}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller, first_page: str = "") -> None:
        super().__init__(parent, "Settings", 740, 560)
        self._controller = controller
        state = controller.state
        self._before = settings = state.settings
        self.switches = system_switches()
        polishing, self.polish = _polishing(settings)
        list_names = [each.name for each in controller.hotwords.lists]
        self.profiles = ProfilesPage(state, list_names, self.polish)
        self.commands = CommandsPage(controller)
        self._pages: dict[str, Page | ProfilesPage | CommandsPage] = {
            "Dictating": _dictating(settings, self.switches, bound_key_note(controller.state)),
            "Languages": _languages(settings, state.languages),
            "Polishing": polishing,
            "Commands": self.commands,
            "Apps": self.profiles,
            "Captions": captions_page(settings),
            "Privacy": _privacy(settings),
            "Advanced": _advanced(settings, controller),
        }
        self.fields = {
            name: field
            for page in self._pages.values()
            if isinstance(page, Page)
            for name, field in page.fields.items()
        }
        self.sections = _sections(list(self._pages))
        stack = QStackedWidget()
        for page in self._pages.values():
            stack.addWidget(Scrolling(page))
        self.sections.currentRowChanged.connect(stack.setCurrentIndex)
        self.sections.setCurrentRow(list(self._pages).index(first_page) if first_page else 0)
        self.problem = label(role="error", wrap=True)
        save = button("Save", self.accept)
        save.setDefault(True)
        cancel = button("Cancel", self.reject)
        self.column.addLayout(sides := row(self.sections, stack, stretch=stack), 1)
        sides.setSpacing(20)
        self.column.addLayout(row(self.problem, cancel, save, stretch=self.problem))
        controller.pause_hotkeys(True)
        self.finished.connect(lambda: controller.pause_hotkeys(False))

    def accept(self) -> None:
        values = {name: v for page in self._pages.values() for name, v in page.values().items()}
        try:
            check_chosen(str(values["hotkey"]), str(values["cancel_key"]))
            self.profiles.check()
            for switch in self.switches:
                switch.apply()
            self.commands.save()
        except DictationError as error:
            self.problem.setText(str(error))
            announce(self, str(error))
            return
        # Only what was changed here: the tray can switch private mode meanwhile.
        changes = {name: v for name, v in values.items() if v != getattr(self._before, name)}
        self._controller.change_settings(**changes)
        super().accept()


def _sections(titles: list[str]) -> QListWidget:
    sections = QListWidget()
    sections.setObjectName("sections")
    sections.setAccessibleName("Pages of the settings")
    sections.ensurePolished()  # or its rows are measured without their padding
    sections.addItems(titles)
    sections.setFixedWidth(sections.sizeHintForColumn(0) + 24)
    sections.setMinimumHeight(len(titles) * sections.sizeHintForRow(0) + 4)
    return sections


def _dictating(settings: Settings, switches: list[SystemSwitch], bound_key: str) -> Page:
    page = Page(settings)
    note = bound_key or "Dictates into the app that you are using."
    if not on_wayland():
        note += " It can be one key, such as Right Ctrl or Caps Lock, or a mouse button."
    page.add_key("hotkey", "Hotkey", note, takes_modifiers=True)
    page.add_choice("mode", "To dictate", MODES, "With “Always listen”, the hotkey pauses.")
    note = "Discards what has not been typed yet."
    page.add_key("cancel_key", "Cancel key", note, takes_modifiers=False)
    media = [("Leave them alone", LEAVE), ("Turn down while I dictate", LOWER)]
    if sys.platform == "linux":
        media.append(("Pause while I dictate", PAUSE))
    page.add_choice("media", "Music and videos", media)
    page.add_switch("commands", "Follow spoken punctuation and commands")
    page.add_switch("overlay", "Show my words on screen as I speak")
    page.add_switch("sound", "Play a sound when listening begins")
    for switch in switches:
        page.add_row("", switch)
    return page


def _languages(settings: Settings, of_model: tuple[str, ...]) -> Page:
    page = Page(settings)
    note = "Ctrl+L switches between the ticked ones, and “Detect the language” keeps to them."
    page.add_languages("shortlist", "Languages that I speak", of_model, note)
    return page


def _polishing(settings: Settings) -> tuple[Page, PolishSwitches]:
    page = Page(settings)
    note = "The history also keeps the words as you said them."
    polish = page.add_polishing("Polish what I dictate", note)
    spellings = [
        ("By the system's region", ""),
        ("American (color)", "american"),
        ("British (colour)", "british"),
        ("As the model writes it", "heard"),
    ]
    page.add_choice("spelling", "English spelling", spellings)
    return page, polish


def _advanced(settings: Settings, controller: Controller) -> Page:
    page = Page(settings)
    page.add_heading("Recognition")
    note = "A silence this long ends a sentence."
    page.add_number("pause", "Pause", "s", limits("pause"), 0.1, note)
    detectors = [("Silero", "silero"), ("WebRTC", "webrtc")]
    note = "WebRTC is lighter, but takes more noise for speech."
    page.add_choice("vad", "Voice detector", detectors, note)
    accelerators = [
        (title, name)
        for name, title in TITLES.items()
        if _SYSTEM_NEEDED.get(name, sys.platform) == sys.platform
    ]
    in_use = controller.state.accelerator
    note = f"In use now: {TITLES[in_use]}." if in_use else ""
    page.add_choice("accelerator", "Accelerator", accelerators, note)
    note = "The model leaves memory after this long without use. With 0, it stays."
    page.add_number(
        "unload_minutes", "Free memory after", "minutes", limits("unload_minutes"), 5, note
    )
    page.add_heading("Typing into apps")
    if on_wayland():
        keys = [(key, key) for key in PASTE_KEYS]
        page.add_choice("paste_key", "Paste key", keys, "Try another if an app gets no text.")
    else:
        note = "Says yes when a hotword is suggested on screen. At other times, apps get the key."
        page.add_key("accept_key", "Accept key", note, takes_modifiers=False)
    apps = controller.outputs.apps
    if apps and apps.input_method and apps.input_method.is_running():
        page.add_switch("input_method", "Type through IBus")
        page.add_switch("words_at_caret", "Show my words at the cursor as I speak", "Needs IBus.")
    page.add_heading("Server")
    add_server(page, controller.folder)
    return page


def _privacy(settings: Settings) -> Page:
    page = Page(settings)
    page.add_number(
        "history_days",
        "Keep history for",
        "days",
        limits("history_days"),
        1,
        "With 0, it never expires.",
    )
    page.add_switch(
        "history_sound",
        "Keep the sound in the history",
        "You can then play it, or try another model. Turning this off deletes the sound.",
    )
    note = "The oldest sound goes first, and its text stays. A minute takes about 1 MB."
    size = page.add_number(
        "history_sound_mb", "Space for sound", "MB", limits("history_sound_mb"), 50, note
    )
    size.setEnabled(settings.history_sound)
    cast(QCheckBox, page.fields["history_sound"]).toggled.connect(size.setEnabled)
    page.add_switch(
        "private", "Private mode", "Nothing that you say is written to disk, so a crash loses it."
    )
    if sys.platform == "linux":
        page.add_switch(
            "accessibility",
            "Read the text around the cursor in browsers",
            "This turns on the desktop's accessibility, which Qt apps need too. Without it, "
            "Dictation cannot tell their password fields from others.",
        )
    page.add_switch(
        "microphone_ready",
        "Keep the microphone ready",
        "It stays on, so that your first word is never clipped. Sound from before you press the "
        "hotkey is not kept.",
    )
    return page

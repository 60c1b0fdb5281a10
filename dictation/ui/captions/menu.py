"""Starts and stops captions, and keeps their window in step with the settings."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from dictation.app.batch import save
from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.errors import DictationError
from dictation.storage.captions import captions_folder
from dictation.storage.settings import BOTH, MICROPHONE, SYSTEM, Settings
from dictation.text.formats import SUFFIXES
from dictation.ui.bridge import Bridge
from dictation.ui.captions.sharing import ShareDialog
from dictation.ui.captions.window import CaptionWindow
from dictation.ui.widgets import add_action, in_documents

_SOURCES = {
    MICROPHONE: "From the &microphone",
    SYSTEM: "From the comp&uter's sound",
    BOTH: "From &both",
}
_FILTERS = {
    "Subtitles (*.srt)": "srt",
    "WebVTT (*.vtt)": "vtt",
    "Text (*.txt)": "text",
    "JSON (*.json)": "json",
}
_NOT_ON_TOP = DictationError(
    "Without Xwayland, captions cannot keep themselves on top here.",
    "Choose “Always on top” in their window's own menu, usually Alt+Space.",
)


class CaptionMenu(QMenu):
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        bridge: Bridge,
        open_settings: Callable[[], None],
        read_back: Callable[[], None],
    ) -> None:
        super().__init__("&Captions", parent)
        self._controller = controller
        self._bridge = bridge
        self._state = controller.state
        change = controller.change_settings
        self.display = CaptionWindow(self, change)
        self.display.buttons.off.clicked.connect(lambda: controller.caption(False))
        self._read_back = read_back
        self.display.buttons.search.clicked.connect(self._search)
        self.display.right_clicked.connect(self._search)
        self.display.not_on_top.connect(lambda: bridge.report(_NOT_ON_TOP))
        self.switch = add_action(
            self,
            "&Show captions",
            lambda: controller.caption(not self._state.captioning),
            "Ctrl+Shift+L",
        )
        self.switch.setCheckable(True)
        self._meeting = add_action(
            self, "Record a meetin&g", lambda: controller.caption(True, meeting=True)
        )
        self.share_action = add_action(self, "Share with the room…", self._share)
        self.share_dialog: ShareDialog | None = None
        self.addSeparator()
        self._choices: dict[tuple[str, object], QAction] = {}
        for source, title in _SOURCES.items():
            self._choices["caption_source", source] = add_action(
                self, title, partial(change, caption_source=source)
            )
        self.addSeparator()
        for name, title in (
            ("caption_settled_only", "Show &words only once they are final"),
            ("caption_speakers", "Show who is speak&ing"),
            ("caption_polish", "Remove fi&llers and false starts"),
            ("caption_click_through", "Let clicks pass &through"),
            ("caption_full_screen", "&Full screen"),
        ):
            self._choices[name, True] = add_action(self, title, partial(self._flip, name))
        for action in self._choices.values():
            action.setCheckable(True)
        self._screens = self.addMenu("Move to m&onitor")
        self.appearance_action = add_action(self, "&Appearance…", open_settings)
        self.addSeparator()
        add_action(self, "Read back and searc&h", self._search)
        self.export_action = add_action(self, "&Export transcript…", self._export)
        self.export_action.setEnabled(False)
        self.keep_action = add_action(self, "&Keep transcript", self._keep)
        add_action(self, "Open saved t&ranscripts", self._open_folder)
        self.aboutToShow.connect(self._refresh)
        bridge.state.connect(self._show_state)
        bridge.caption.connect(self.display.show_caption)
        bridge.caption_health.connect(self.display.show_health)

    def _share(self) -> None:
        self.share_dialog = self.share_dialog or ShareDialog(
            self.parentWidget(), self._controller, self._bridge
        )
        self.share_dialog.show()
        self.share_dialog.activateWindow()

    def _search(self) -> None:
        self._controller.change_settings(caption_full_screen=False)  # it would cover the window
        self._read_back()

    def _flip(self, name: str) -> None:
        self._controller.change_settings(**{name: not getattr(self._state.settings, name)})

    def _refresh(self) -> None:
        self.switch.setChecked(self._state.captioning)
        self._meeting.setEnabled(not self._state.captioning)
        for (name, value), action in self._choices.items():
            action.setChecked(getattr(self._state.settings, name) == value)
        record = self._controller.caption_record
        self.keep_action.setEnabled(bool(record and record.expires))
        self._screens.clear()
        for screen in QGuiApplication.screens():
            add_action(self._screens, screen.name(), partial(self.display.move_to, screen))

    def _show_state(self, state: State) -> None:
        before, self._state = self._state, state
        for action in (self.export_action, self.keep_action):
            action.setEnabled(self._controller.caption_record is not None)
        if not state.captioning:
            self.display.hide()
        elif not before.captioning:
            self.display.begin(state.settings)
        elif _look(before.settings) != _look(state.settings):
            self.display.apply(state.settings)

    def _keep(self) -> None:
        if record := self._controller.caption_record:
            self._bridge.in_background(record.keep, lambda _: None)

    def _export(self) -> None:
        record = self._controller.caption_record
        # The dialog asks before it returns the name of a file that exists.
        name, chosen = QFileDialog.getSaveFileName(
            self.parentWidget(), "Export transcript", in_documents("Captions"), ";;".join(_FILTERS)
        )
        if name and record:
            path = Path(name)
            typed = next(
                (kind for kind, suffix in SUFFIXES.items() if suffix == path.suffix.lower()), None
            )
            kind = typed or _FILTERS.get(chosen, "srt")
            target = path if typed else path.with_name(path.name + SUFFIXES[kind])

            def export() -> None:
                save(transcript := record.transcript(), kind, "", target, overwrite=bool(typed))
                record.keep(exported=transcript)

            self._bridge.in_background(export, lambda _: None)

    def _open_folder(self) -> None:
        folder = captions_folder()
        if not (folder.is_dir() and QDesktopServices.openUrl(QUrl.fromLocalFile(folder))):
            self._bridge.report(
                DictationError(f"{folder} cannot be shown.", "It appears with the first caption.")
            )


def _look(settings: Settings) -> dict[str, object]:
    return {name: value for name, value in asdict(settings).items() if name.startswith("caption_")}

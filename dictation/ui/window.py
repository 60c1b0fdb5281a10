"""The main window: lays the parts out and connects them to the controller.

Dialogs are imported when they are first opened, so that the app starts sooner.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QHideEvent,
)
from PySide6.QtWidgets import (
    QDialog,
    QMainWindow,
    QSystemTrayIcon,
    QVBoxLayout,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.app.diagnostics import log_problem, log_state
from dictation.app.state import State, TranscriptEdit
from dictation.storage.settings import HOLD, HOLD_OR_TAP
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.captions.menu import CaptionMenu
from dictation.ui.captions.page import CaptionsPage
from dictation.ui.correctable_view import CorrectableView
from dictation.ui.guide.card import Guide
from dictation.ui.hotwords.panel import HotwordPanel
from dictation.ui.hotwords.teacher import OfferBanner
from dictation.ui.language_menu import LanguageMenu
from dictation.ui.layouts import scaled
from dictation.ui.menus import add_menus
from dictation.ui.models.banner import DownloadBanner
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.news import News, Topic
from dictation.ui.page_tabs import PageTabs
from dictation.ui.pickers import Pickers
from dictation.ui.record_bar import RecordBar, record_key_name
from dictation.ui.recordings.page import FilesPage
from dictation.ui.side_panel import SidePanel
from dictation.ui.spoken_commands import SpokenCommands
from dictation.ui.stored_layout import StoredLayout
from dictation.ui.theme import apply_theme, icon
from dictation.ui.transcript_actions import copy_transcript, may_discard, save_transcript
from dictation.ui.widgets import (
    button,
    confirms_loss,
    local_files,
    open_dialog,
    row,
)
from dictation.ui.word_menu import NearTerms

_COPIED_MS = 1500
_NARROWEST = 480
_PANEL_WIDTH = 330


class MainWindow(QMainWindow):
    finished = Signal()
    """The app has quit."""
    left_running = Signal()
    """The window was closed, and no tray shows that the app goes on."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.bridge = Bridge()
        self.controller = controller
        self.state = self.controller.state
        self._quitting = False
        self._is_applying_edit = False
        apply_theme(self.state.settings.appearance)
        self.setWindowTitle("Dictation")

        self.pickers = Pickers(self.controller)
        self.news = News(self, controller, self._insert)
        self.offer_banner = OfferBanner(controller, self.bridge)
        self.banner = Banner()
        self.captions_ended = Banner()
        self.transcript = CorrectableView(NearTerms(controller.hotwords, self.bridge))
        self.record_bar = RecordBar()
        self.copy_button = button("Copy", self._copy)
        self.save_button = button("Save…", partial(save_transcript, self.transcript))
        self.panel = HotwordPanel(self.controller, self.bridge)
        self.model_tasks = ModelTasks(self, controller, self.bridge)
        self.download_banner = DownloadBanner(
            controller.library, self.model_tasks, controller.state
        )
        self.guide = Guide(controller, self.bridge, self.panel, self.model_tasks)
        self.captions = CaptionMenu(
            self,
            self.controller,
            self.bridge,
            partial(self.open_settings, "Captions"),
            self._read_back,
        )
        self.captions_page = CaptionsPage(controller, self.bridge, self.captions)
        self.files = FilesPage(controller, self.bridge)
        self.dictate_page = self._make_dictate_page()
        self.tabs = PageTabs(
            {"Dictate": self.dictate_page, "Captions": self.captions_page, "Files": self.files}
        )
        self.side = SidePanel(
            self.tabs.body,
            self.panel,
            is_open=self.state.settings.hotword_panel,
            width=self.state.settings.hotword_panel_width or scaled(self, _PANEL_WIDTH),
        )
        self.panel_button = button("Hotwords", self._toggle_panel, role="quiet")
        self.languages = LanguageMenu(self, self.controller)
        self.setAcceptDrops(True)
        self.transcript.files_dropped.connect(self.open_files)
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._lay_out()
        self._stored_layout = StoredLayout(self, self.side, controller)
        self._connect()
        self.spoken_commands = SpokenCommands(self, controller, self.bridge, self.transcript)
        self._show_state(self.state)
        self._enable_text_buttons()
        self.record_bar.button.setFocus()
        controller.reports.connect(self.bridge.report)

    def bring_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_history(self) -> None:
        from dictation.ui.history import HistoryDialog

        def make() -> HistoryDialog:
            dialog = HistoryDialog(self, self.controller, self.bridge, self._insert)
            dialog.deleted.connect(self._show_deletion)
            return dialog

        self._open(HistoryDialog, make)

    def open_models(self) -> None:
        from dictation.ui.models.dialog import ModelsDialog

        make = partial(ModelsDialog, self, self.controller, self.bridge, self.model_tasks)
        self._open(ModelsDialog, make)

    def open_files(self, files: list[Path]) -> None:
        if files:
            self.tabs.show_page(self.files)
            self.files.open_files(files)

    def open_settings(self, page: str = "") -> None:
        from dictation.ui.settings.dialog import SettingsDialog

        self._open(SettingsDialog, lambda: SettingsDialog(self, self.controller, page))

    def open_manual(self) -> None:
        from dictation.ui.manual import ManualWindow

        manual = self.findChild(ManualWindow) or ManualWindow(self)
        manual.show()  # not modal, so that what it says can be tried
        manual.activateWindow()

    def open_about(self) -> None:
        from dictation.ui.about import about_box

        open_dialog(about_box(self))

    def quit(self) -> None:
        """Once the last sentence is in. Asking twice does not wait for it."""
        self.controller.stop()
        self.controller.caption(False)
        if self._is_busy() and not self._quitting:
            self._quitting = True
            return
        self._quitting = False
        if not self.state.held_is_recorded:
            self._move_held_here()
        if may_discard(self.transcript) and self._may_lose_unsaved():
            self.files.close_editor()
            self.hide()
            self.model_tasks.cancel()
            self.controller.close()
            self.finished.emit()

    def _may_lose_unsaved(self) -> bool:
        """What is not on disk is given up only if the user says so."""
        self.controller.settled_state()  # a change on its way would count as not saved
        unsaved = [f"your changes to the {name}" for name in self.controller.preferences.flush()]
        unsaved += [f"the text of “{name}”" for name in self.files.flush()]
        if (record := self.controller.caption_record) and not record.flush():
            unsaved.append("the last captions")
        question = f"Not saved: {', '.join(unsaved)}. Only what you exported stays. Quit anyway?"
        return not unsaved or confirms_loss(self, question)

    def _show_deletion(self) -> None:
        self.files.refresh()
        if (record := self.controller.caption_record) and not record.transcript().segments:
            self.captions_page.scrollback.text.clear()
            self.captions_ended.hide()

    def _is_busy(self) -> bool:
        return self.state.phase.in_session or self.state.inserting or self.state.captioning

    def _open(self, kind: type[QDialog], make: Callable[[], QDialog]) -> None:
        if already := [dialog for dialog in self.findChildren(kind) if dialog.isVisible()]:
            already[0].activateWindow()
        else:
            open_dialog(make())

    def _make_dictate_page(self) -> QWidget:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(12)
        column.addWidget(self.guide)
        column.addWidget(self.transcript, 1)
        column.addWidget(self.offer_banner)
        column.addLayout(
            row(self.record_bar, self.copy_button, self.save_button, stretch=self.record_bar)
        )
        return page

    def _lay_out(self) -> None:
        news, dictate = self.news, self.dictate_page
        for banner in (news.model, self.download_banner, news.problem, news.pending, self.banner):
            self.tabs.place_banner(banner)
        for banner in (news.held, news.consent):
            self.tabs.place_banner(banner, dictate)
        self.tabs.place_banner(self.captions_ended, self.captions_page)
        self.panel_button.setIcon(icon("side-panel"))
        header = row(self.tabs, None, self.panel_button)
        header.setContentsMargins(18, 2, 8, 0)
        self.setCentralWidget(central := QWidget())
        column = QVBoxLayout(central)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self.side, 1)
        column.addWidget(self.pickers)
        add_menus(self)
        column.addStrut(max(_NARROWEST, self.menuBar().sizeHint().width()))

    def _toggle_panel(self) -> None:
        self.side.show_panel(self.panel.isHidden())
        self._stored_layout.store()

    def _show_panel_state(self, is_shown: bool) -> None:
        name = "Hide the hotwords" if is_shown else "Show the hotwords"
        self.panel_button.setAccessibleName(name)
        self.panel_button.setToolTip(name)

    def _place_problem(self, topic: Topic, is_answer: bool) -> None:
        pages = {Topic.DICTATION: self.dictate_page, Topic.CAPTIONS: self.captions_page}
        is_general = topic in (Topic.MODEL, Topic.SETTINGS_FILE)
        page = self.tabs.pages.currentWidget() if is_answer and not is_general else pages.get(topic)
        self.tabs.place_banner(self.news.problem, page)
        self.side.show_pages()

    def _add_hotword_from_editor(self, heard: str, written: str) -> None:
        outcome = self.panel.add_correction(heard, written)
        if self.panel.isHidden() and self.files.editor:
            self.files.editor.offer.tell(outcome)

    def _connect(self) -> None:
        self.bridge.state.connect(self._show_state)
        self.bridge.live_words.connect(self.transcript.show_partial)
        self.bridge.transcript_edit.connect(self._apply_edit)
        self.bridge.level.connect(self.record_bar.meter.show_level)
        self.bridge.problem.connect(self.news.show_problem)
        self.bridge.problem.connect(log_problem)
        self.bridge.notice.connect(self.news.show_notice)
        self.news.held.dismissed.connect(self._move_held_here)
        self.record_bar.requested.connect(self._record)
        self.transcript.textChanged.connect(self._enable_text_buttons)
        self.transcript.textChanged.connect(self._note_user_edit)
        self.transcript.corrected.connect(self.offer_banner.offer)
        self.bridge.correction.connect(self.offer_banner.offer)
        self.bridge.meeting_saved.connect(lambda: self.tabs.show_page(self.files))
        self.files.hotword_wanted.connect(self._add_hotword_from_editor)
        self.news.problem_came.connect(self._place_problem)
        self.side.changed.connect(self._show_panel_state)
        self.panel.menu.triggered.connect(lambda: self.side.show_panel())
        for chosen in (self.tabs.tabBarClicked, self.tabs.currentChanged):
            chosen.connect(self.side.show_pages)
        self._copied.timeout.connect(lambda: self.copy_button.setText("Copy"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _apply_theme(self) -> None:
        apply_theme(self.state.settings.appearance)

    def _record(self, start: bool) -> None:
        if start:
            self.tabs.show_page(self.dictate_page)
            self.news.problem.hide()
            self.controller.start()
        else:
            self.controller.stop()

    def _show_state(self, state: State) -> None:
        before, self.state = self.state, state
        log_state(before, state)
        if before.settings.appearance != state.settings.appearance:
            self._apply_theme()
        self.pickers.show_state(state)
        self.record_bar.show_state(state)
        self.news.show_state(state)
        self.download_banner.show_state(state)
        self.guide.show_state(state)
        if state.settings.guide and not before.settings.guide:
            self.tabs.show_page(self.dictate_page)
        if state.captioning and not before.captioning:
            self.tabs.show_page(self.captions_page)
        if state.captioning:
            self.captions_ended.hide()
        elif before.captioning and (state.settings.private or not before.in_meeting):
            self._offer_export()
        self.transcript.set_hint(_hint(state))
        self.transcript.is_private = state.settings.private
        if before.phase.in_session and not state.phase.in_session:
            self.transcript.show_partial(None)
        if self._quitting and not self._is_busy():
            self.quit()

    def _read_back(self) -> None:
        self.tabs.show_page(self.captions_page)
        self.bring_forward()
        self.captions_page.scrollback.search.setFocus()

    def _insert(self, text: str | None = None) -> None:
        self.showMinimized()  # which gives the focus back to the app that had it
        self.controller.insert(text)

    def _move_held_here(self) -> None:
        if self.state.held:
            self.transcript.append_final(self.state.held, ())
            self.controller.discard_held()

    def _apply_edit(self, edit: TranscriptEdit) -> None:
        self._is_applying_edit = True
        try:
            self.transcript.replace_end(edit.erase, edit.write, edit.words)
        finally:
            self._is_applying_edit = False

    def _note_user_edit(self) -> None:
        if not self._is_applying_edit:
            self.controller.outputs.transcript.note_user_edit(self.transcript.caret())

    def _offer_export(self) -> None:
        record, settings = self.controller.caption_record, self.state.settings
        if not (record and record.transcript().segments):
            return
        export = ("Export…", self.captions.export_action.trigger)
        if record.expires and settings.history_days and not settings.private:
            self.captions_ended.tell(
                f"The captions have ended. Their transcript expires in {settings.history_days:g} "
                "days, unless you keep or export it.",
                export,
                other=("Keep", self.captions.keep_action.trigger),
            )
        else:
            self.captions_ended.tell("The captions have ended. Export them?", export)

    def _copy(self) -> None:
        copy_transcript(self.transcript)
        self.copy_button.setText("Copied")
        self._copied.start()

    def _enable_text_buttons(self) -> None:
        for each in (self.copy_button, self.save_button):
            each.setEnabled(not self.transcript.document().isEmpty())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_files(local_files(event.mimeData()))

    def hideEvent(self, _event: QHideEvent) -> None:
        self._stored_layout.store()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if QSystemTrayIcon.isSystemTrayAvailable():
            self.hide()
        elif self.state.hotkey or self.state.captioning:
            self.hide()
            self.left_running.emit()
        else:  # nothing could reach the app
            self.quit()


def _hint(state: State) -> str:
    if not state.hotkey:
        return f"Press Record or {record_key_name()}, and speak."
    verb = {HOLD: "hold", HOLD_OR_TAP: "hold or tap"}.get(state.settings.mode, "press")
    return f"Press Record, or {verb} {state.hotkey} in any app."

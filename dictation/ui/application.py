"""The running app: its window, tray icon and overlay."""

import sys
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from dictation.app.controller import Controller
from dictation.app.state import Request, State
from dictation.errors import DictationError
from dictation.pipeline.notices import Notice, Trouble
from dictation.ui.dock import Dock
from dictation.ui.guide.steps import TrialBox
from dictation.ui.news import deserves_notice
from dictation.ui.offers import Offers
from dictation.ui.overlay import Overlay
from dictation.ui.tray import Tray
from dictation.ui.window import MainWindow

_STILL_RUNNING = "Dictation keeps running. To quit, open it again and choose File › Quit."


class Application(QObject):
    def __init__(self, controller: Controller, qt: QApplication) -> None:
        super().__init__()
        self.window = window = MainWindow(controller)
        self._had_pending = False
        self.overlay = Overlay()
        self.offers = Offers(window, self.overlay)
        self.tray = Tray(window)
        bridge = window.bridge
        bridge.state.connect(self._show_state)
        bridge.overlay_words.connect(self.overlay.show_words)
        bridge.level.connect(self.overlay.show_level)
        bridge.problem.connect(self._show_problem)
        bridge.notice.connect(self._show_notice)
        bridge.request.connect(self._obey)
        qt.focusWindowChanged.connect(self._note_focus)
        qt.focusChanged.connect(self._note_focus)
        Dock(qt, self).clicked.connect(window.bring_forward)
        qt.setQuitOnLastWindowClosed(False)
        window.left_running.connect(lambda: self._announce(_STILL_RUNNING))
        window.finished.connect(self._finish)
        self.tray.show()

    def _obey(self, request: Request) -> None:
        if request is Request.SHOW:
            self.window.bring_forward()
        elif request is Request.QUIT:
            self.window.quit()

    def _note_focus(self) -> None:
        outputs = self.window.controller.outputs
        outputs.own_window_is_active = QGuiApplication.focusWindow() is not None
        if widget := QApplication.focusWidget():  # on X11 there is none while the hotkey is down
            outputs.is_trying_typing = isinstance(widget, TrialBox)

    def _show_state(self, state: State) -> None:
        self.overlay.show_state(state)
        self.tray.show_state(state)
        if state.pending_s and not self._had_pending and self.window.isHidden():
            self._tell("Some speech has not become text yet. Open Dictation to recognise it.")
        self._had_pending = bool(state.pending_s)

    def _show_problem(self, error: DictationError) -> None:
        self._tell(str(error))

    def _show_notice(self, notice: Notice) -> None:
        if deserves_notice(notice):
            self._tell(notice.text)
        elif notice.is_over and notice.trouble is not Trouble.FELL_SILENT:
            self.overlay.tell("")

    def _tell(self, notice: str) -> None:
        """The window has it too, but may be out of sight."""
        if not self.window.isActiveWindow():
            self._announce(notice)

    def _announce(self, notice: str) -> None:
        if self.overlay.tell(notice):
            return
        if self.tray.isSystemTrayAvailable():
            # On Linux, notifications may be read as markup.
            self.tray.showMessage("Dictation", notice.replace("<", "‹"))
        elif sys.platform == "linux":
            from dictation.desktop.notifications import notify

            self.window.bridge.in_background(partial(notify, notice), self._alert_unless)
        else:
            QApplication.alert(self.window)

    def _alert_unless(self, is_told: bool) -> None:
        if not is_told:
            QApplication.alert(self.window)

    def _finish(self) -> None:
        self.overlay.close()
        self.tray.hide()
        QApplication.exit()

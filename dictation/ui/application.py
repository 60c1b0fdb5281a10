"""The running app: its window, tray icon and overlay."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from dictation.app.controller import Controller
from dictation.app.state import Request, State
from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.ui.overlay import Overlay
from dictation.ui.tray import Tray
from dictation.ui.window import MainWindow


class Application(QObject):
    def __init__(self, controller: Controller, qt: QApplication) -> None:
        super().__init__()
        self.window = window = MainWindow(controller)
        self.overlay = Overlay()
        self.tray = Tray(window)
        bridge = window.bridge
        bridge.state.connect(self._show_state)
        bridge.aside.connect(self.overlay.show_words)
        bridge.level.connect(self.overlay.show_level)
        bridge.problem.connect(self._show_problem)
        bridge.recognition.connect(self._show_warning)
        bridge.request.connect(self._obey)
        qt.focusWindowChanged.connect(self._note_focus)
        qt.setQuitOnLastWindowClosed(False)
        window.finished.connect(self._finish)
        self.tray.show()

    def _obey(self, request: Request) -> None:
        if request is Request.SHOW:
            self.window.bring_forward()
        else:
            self.window.quit()

    def _note_focus(self) -> None:
        self.window.controller.set_own_window_active(QGuiApplication.focusWindow() is not None)

    def _show_state(self, state: State) -> None:
        self.overlay.show_state(state)
        self.tray.show_state(state)

    def _show_problem(self, error: DictationError) -> None:
        self._tell(str(error))

    def _show_warning(self, event: Event) -> None:
        if event.type == "warning":
            self._tell(event.text)

    def _tell(self, notice: str) -> None:
        """The window has it too, but may be out of sight."""
        if self.window.isActiveWindow():
            return
        if self.overlay.can_show:
            self.overlay.tell(notice)
        elif self.tray.isSystemTrayAvailable():
            self.tray.showMessage("Dictation", notice)
        else:
            QApplication.alert(self.window)

    def _finish(self) -> None:
        self.overlay.close()
        self.tray.hide()
        QApplication.exit()

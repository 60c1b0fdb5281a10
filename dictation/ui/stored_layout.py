"""Keeps the main window's size and its side panel from one start to the next."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from dictation.app.controller import Controller
from dictation.ui.layouts import resize_within_screen, scaled
from dictation.ui.side_panel import SidePanel

_WIDTH, _HEIGHT = 1000, 640


class StoredLayout:
    """Making one gives the window its stored size."""

    def __init__(self, window: QWidget, side: SidePanel, controller: Controller) -> None:
        self._window, self._side, self._controller = window, side, controller
        settings = controller.state.settings
        width = settings.window_width or scaled(window, _WIDTH)
        height = settings.window_height or scaled(window, _HEIGHT)
        resize_within_screen(window, QSize(width, height))
        if settings.window_maximised:
            window.setWindowState(Qt.WindowState.WindowMaximized)
        self._stored = self._as_settings()

    def store(self) -> None:
        """Only if the user changed it, and never into a file that waits to be mended."""
        controller, layout = self._controller, self._as_settings()
        may_write = controller.state.settings.is_understood and not controller.is_closed
        if may_write and layout != self._stored:
            self._stored = layout
            controller.change_settings(**layout)

    def _as_settings(self) -> dict[str, int]:
        window = self._window
        layout: dict[str, int] = {
            "hotword_panel": self._side.is_open,
            "hotword_panel_width": self._side.panel_width,
            "window_maximised": window.isMaximized(),
        }
        if not window.isMaximized():
            layout |= {"window_width": window.width(), "window_height": window.height()}
        return layout

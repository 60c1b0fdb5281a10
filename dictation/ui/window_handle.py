"""Keeps the desktop's name for a window up to date, as the window is shown and hidden."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimerEvent
from PySide6.QtWidgets import QApplication, QWidget

from dictation.desktop.wayland.foreign import Exporter
from dictation.ui.widgets import on_wayland


class WindowHandle(QObject):
    def __init__(self, qt: QApplication, window: QWidget, tell: Callable[[str], None]) -> None:
        super().__init__(window)
        self._qt = qt
        self._window = window
        self._tell = tell
        self._is_told = False
        self._exporter: Exporter | None = None
        window.installEventFilter(self)
        if window.isHidden():
            tell("")

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Hide and not event.spontaneous():
            self._is_told = False
            self._tell("")
        elif event.type() is QEvent.Type.Paint and not self._is_told:
            self._is_told = True
            self.startTimer(0)  # once it is on the screen
        return False

    def timerEvent(self, event: QTimerEvent) -> None:
        self.killTimer(event.timerId())
        if self._is_told:
            self._tell(self._handle())

    def _handle(self) -> str:
        if self._qt.platformName() == "xcb":
            return f"x11:{self._window.winId():x}"
        # Older versions of Qt give neither the connection nor, as `winId`, the surface.
        display = on_wayland() and getattr(self._qt.nativeInterface(), "display", None)
        if not display:
            return ""
        self._exporter = self._exporter or Exporter(display())
        handle = self._exporter.export(self._window.winId())
        return handle and f"wayland:{handle}"

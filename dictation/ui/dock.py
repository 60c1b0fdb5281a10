"""A click on the icon in macOS's Dock."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication


class Dock(QObject):
    """Qt tells of the click only by saying that the app is active when it already is."""

    clicked = Signal()

    def __init__(self, application: QGuiApplication, parent: QObject) -> None:
        super().__init__(parent)
        self._state = application.applicationState()
        application.applicationStateChanged.connect(self._note)

    def _note(self, state: Qt.ApplicationState) -> None:
        before, self._state = self._state, state
        if before == state == Qt.ApplicationState.ApplicationActive:
            self.clicked.emit()

"""The icon in the tray, and its menu."""

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from dictation.app.state import Phase, State
from dictation.ui.record_bar import status_text
from dictation.ui.theme import LIGHT, icon
from dictation.ui.widgets import add_action
from dictation.ui.window import MainWindow


class Tray(QSystemTrayIcon):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._icons = {False: icon("icon"), True: icon("microphone", LIGHT.recording)}
        controller = window.controller
        self.menu = menu = QMenu()
        self._toggle = add_action(menu, "", controller.toggle)
        self._insert = add_action(menu, "&Insert held text", controller.insert)
        menu.addMenu(window.captions)
        menu.addMenu(window.languages)
        menu.addSeparator()
        add_action(menu, "Show &window", window.bring_forward)
        add_action(menu, "&History…", window.open_history)
        self._private = add_action(menu, "&Private mode", self._switch_privacy)
        self._private.setCheckable(True)
        add_action(menu, "&Settings…", window.open_settings)
        menu.addSeparator()
        add_action(menu, "&Quit", window.quit)
        self.setContextMenu(menu)
        self.activated.connect(self._on_click)
        self.show_state(window.state)

    def show_state(self, state: State) -> None:
        self.setIcon(self._icons[state.phase is Phase.LISTENING or state.captioning])
        self.setToolTip(f"Dictation: {status_text(state)}")
        self._toggle.setText("Stop &dictating" if state.wants_to_listen else "Start &dictating")
        self._insert.setVisible(bool(state.held))
        self._private.setChecked(state.settings.private)

    def _switch_privacy(self) -> None:
        self._window.controller.change_settings(private=self._private.isChecked())

    def _on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self._window.bring_forward()

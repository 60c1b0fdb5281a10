"""The main window's place for captions."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.storage.settings import BOTH, MICROPHONE, SYSTEM
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.captions.menu import CaptionMenu
from dictation.ui.captions.scrollback import Scrollback
from dictation.ui.layouts import Flow
from dictation.ui.pickers import Picker
from dictation.ui.theme import icon
from dictation.ui.widgets import button, label

_SOURCES = [
    ("From the microphone", MICROPHONE),
    ("From the computer", SYSTEM),
    ("From both", BOTH),
]


class CaptionsPage(QWidget):
    def __init__(self, controller: Controller, bridge: Bridge, menu: CaptionMenu) -> None:
        super().__init__()
        self._controller = controller
        self._record = controller.caption_record
        self._icons = {False: icon("captions", "white"), True: icon("stop", "white")}
        self.scrollback = Scrollback()
        self.switch = QPushButton(autoDefault=False)
        self.switch.toggled.connect(lambda: menu.switch.trigger())
        self.switch.setObjectName("record")
        self.switch.setCheckable(True)
        self.source = Picker(
            "Captions from", lambda source: controller.change_settings(caption_source=source)
        )
        self.meeting = button("Record a meeting", self._begin_meeting)
        self.meeting.setToolTip("Caption the microphone and the call, and keep their sound")
        self.share = button("Share…", menu.share_action.trigger)
        self.share.setToolTip("Let people in the room read the captions on their phones")
        self.shared = label(wrap=True)
        self.note = Banner(dismissible=False)
        self.export_button = button("Export…", menu.export_action.trigger)
        appearance = button("Appearance…", menu.appearance_action.trigger)
        self.scrollback.tools.addWidget(appearance)
        self.scrollback.tools.addWidget(self.export_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        # At the top, because the strip may cover the bottom of the window.
        layout.addWidget(Flow(self.switch, self.source, self.meeting, self.share))
        layout.addWidget(self.shared)
        layout.addWidget(self.note)
        layout.addWidget(self.scrollback, 1)
        self._show_state(controller.state)
        bridge.state.connect(self._show_state)
        bridge.caption.connect(self.scrollback.add)

    def _show_state(self, state: State) -> None:
        if self._controller.caption_record is not self._record:  # another talk has begun
            self._record = self._controller.caption_record
            self.scrollback.text.clear()
        with QSignalBlocker(self.switch):
            self.switch.setChecked(state.captioning)
        self.switch.setIcon(self._icons[state.captioning])
        stop = " End the meeting" if state.in_meeting else " Stop captions"
        self.switch.setText(stop if state.captioning else " Show captions")
        self.meeting.setVisible(not state.captioning)
        self.source.setEnabled(not state.in_meeting)
        self.source.offer(_SOURCES, BOTH if state.in_meeting else state.settings.caption_source)
        self.shared.setText(state.shared.sign if state.shared else "")
        self.shared.setVisible(state.shared is not None)
        self._show_meeting(state)
        self.export_button.setEnabled(self._record is not None)

    def _begin_meeting(self) -> None:
        self._controller.caption(True, meeting=True)
        self.switch.setFocus()

    def _show_meeting(self, state: State) -> None:
        if state.in_meeting and state.settings.private:
            self.note.tell("Private mode is on, so neither sound nor text is kept.")
        elif state.in_meeting:
            self.note.tell("The meeting's sound is being recorded. Let the others know.")
        elif state.meeting_percent is not None:
            self.note.tell("Working out who said what…", progress=(state.meeting_percent, 100))
        else:
            self.note.hide()

"""What the dialogs that listen for hotwords have in common."""

from PySide6.QtWidgets import QWidget

from dictation.app.controller import Controller
from dictation.app.state import Comparison, Destination
from dictation.errors import DictationError
from dictation.ui.bridge import Bridge
from dictation.ui.layouts import Dialog
from dictation.ui.record_bar import RecordBar
from dictation.ui.widgets import announce, label


class ListeningDialog(Dialog):
    """What is said here stays out of the transcript and the history."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        bridge: Bridge,
        title: str,
        width: int,
        height: int = 0,
    ) -> None:
        super().__init__(parent, title, width, height)
        self.controller = controller
        self.note = label(wrap=True)
        self.record_bar = RecordBar()
        self._connections = (
            (bridge.state, self.record_bar.show_state),
            (bridge.level, self.record_bar.meter.show_level),
            (bridge.comparison, self.hear),
            (bridge.problem, self._show_problem),
        )
        for signal, slot in self._connections:
            signal.connect(slot)
        self.record_bar.requested.connect(self.listen)
        self.record_bar.show_state(controller.state)

    def hear(self, comparison: Comparison) -> None:
        raise NotImplementedError

    def listen(self, start: bool) -> None:
        if start:
            self.controller.start(Destination.COMPARISON)
        else:
            self.controller.stop()

    def tell(self, text: str) -> None:
        self.note.setText(text)
        announce(self, text)

    def done(self, result: int) -> None:
        self.listen(start=False)
        for signal, slot in self._connections:
            signal.disconnect(slot)
        super().done(result)

    def _show_problem(self, error: DictationError) -> None:
        self.tell(str(error))

"""The dialog that shows a sentence with and without the hotwords."""

from PySide6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.app.state import Destination
from dictation.errors import DictationError
from dictation.pipeline.comparison import Comparison
from dictation.ui.bridge import Bridge
from dictation.ui.record_bar import RecordBar
from dictation.ui.transcript_view import TranscriptView
from dictation.ui.widgets import announce, button, label, row


class TrialDialog(QDialog):
    """It listens while it is open. What is said here stays out of the transcript."""

    def __init__(self, parent: QWidget, controller: Controller, bridge: Bridge) -> None:
        super().__init__(parent)
        self._controller = controller
        self.setWindowTitle("Try your hotwords")
        self.resize(720, 360)
        self.plain = TranscriptView("Without hotwords")
        self.biased = TranscriptView("With hotwords")
        self.note = label("Say a sentence that has one of your terms in it.", wrap=True)
        self.record_bar = RecordBar()
        sides = QGridLayout()
        sides.setVerticalSpacing(4)
        for column, view in enumerate((self.plain, self.biased)):
            view.setReadOnly(True)
            sides.addWidget(label(view.accessibleName(), role="note"), 0, column)
            sides.addWidget(view, 1, column)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 18, 20, 18)
        layout.setSpacing(12)
        layout.addWidget(self.note)
        layout.addLayout(sides, 1)
        layout.addLayout(
            row(self.record_bar, button("Close", self.reject), stretch=self.record_bar)
        )
        self._connections = (
            (bridge.state, self.record_bar.show_state),
            (bridge.level, self.record_bar.meter.show_level),
            (bridge.comparison, self._show_comparison),
            (bridge.problem, self._show_problem),
        )
        for signal, slot in self._connections:
            signal.connect(slot)
        self.record_bar.requested.connect(self._record)
        self.record_bar.show_state(controller.state)
        self._record(start=True)

    def done(self, result: int) -> None:
        self._record(start=False)
        for signal, slot in self._connections:
            signal.disconnect(slot)
        super().done(result)

    def _record(self, start: bool) -> None:
        if start:
            self._controller.start(Destination.COMPARISON)
        else:
            self._controller.stop()

    def _show_comparison(self, comparison: Comparison) -> None:
        sides = {self.plain: comparison.without_hotwords, self.biased: comparison.with_hotwords}
        for view, segment in sides.items():
            view.erase()
            if segment:
                view.append_final(segment.text, segment.words)
        same = self.plain.toPlainText() == self.biased.toPlainText()
        self.note.setText(
            "Both came out the same." if same else "Your hotwords changed this sentence."
        )
        announce(self, self.note.text())

    def _show_problem(self, error: DictationError) -> None:
        self.note.setText(str(error))

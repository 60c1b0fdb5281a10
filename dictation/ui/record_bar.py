"""The record button, the level meter, and a word on what is happening."""

import math

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QVBoxLayout, QWidget

from dictation.app.state import Level, Phase, State
from dictation.pipeline.notices import Trouble
from dictation.ui.theme import icon
from dictation.ui.widgets import announce, label, row

RECORD_KEY = "Ctrl+R"
_RANGE_DB = 60

_STATUS = {
    Phase.NO_MODEL: "No model yet",
    Phase.LOADING: "Getting ready…",
    Phase.READY: "Ready",
    Phase.OPENING: "Opening…",
    Phase.LISTENING: "Listening",
    Phase.FINISHING: "Finishing…",
}


def status_text(state: State) -> str:
    if state.captioning and not state.phase.in_session:
        return f"Captioning · {state.shared.sign}" if state.shared else "Captioning"
    if state.phase is Phase.LOADING and state.model_in_use:
        return _STATUS[Phase.READY]
    if state.wants_to_listen and state.phase is Phase.LOADING:
        return "Starts when the model is ready…"
    if state.phase is Phase.LISTENING and state.trouble:
        is_gone = state.trouble is Trouble.NO_INPUT
        return "Waiting for the microphone…" if is_gone else "Listening, but no signal"
    return _STATUS[state.phase]


def record_key_name() -> str:
    return QKeySequence(RECORD_KEY).toString(QKeySequence.SequenceFormat.NativeText)


def level_share(level: Level) -> float:
    """From 0 to 1, in decibels."""
    return min(1, max(0, 1 + 20 * math.log10(max(level.rms, 1e-6)) / _RANGE_DB))


class LevelMeter(QProgressBar):
    """A progress bar, so that screen readers can read it."""

    _BARS = 14

    def __init__(self) -> None:
        super().__init__(maximum=100, value=0)
        self.setAccessibleName("Microphone level")
        self.setStyleSheet("min-height: 12px; max-height: 12px;")
        self.setFixedWidth(self._BARS * 6)

    def show_level(self, level: Level) -> None:
        # In whole bars, so that a steady room costs no drawing.
        bars = max(round(self._BARS * level_share(level)), self.value() * self._BARS // 100 - 1)
        if (value := math.ceil(100 * bars / self._BARS)) != self.value():
            self.setValue(value)
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(self._BARS):
                lit = index < self.value() * self._BARS // 100
                painter.setBrush(self.palette().link() if lit else self.palette().mid())
                painter.drawRoundedRect(QRectF(index * 6, 1, 3, self.height() - 2), 1.5, 1.5)


class RecordBar(QWidget):
    requested = Signal(bool)
    """True to start, False to stop."""

    def __init__(self) -> None:
        super().__init__()
        self._icons = {False: icon("microphone", "white"), True: icon("stop", "white")}
        self.button = QPushButton(self._icons[False], " Record", autoDefault=False)
        self.button.setObjectName("record")
        self.button.setCheckable(True)
        self.button.setIconSize(QSize(16, 16))
        self.button.ensurePolished()
        self.button.setFixedWidth(self.button.sizeHint().width())  # also when it says Stop
        self.button.toggled.connect(self.requested)  # a screen reader toggles without a click
        self.meter = LevelMeter()
        self.status = label(role="note", wrap=True)
        beside = QVBoxLayout()
        beside.setSpacing(3)
        beside.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        beside.addWidget(self.meter, 0, Qt.AlignmentFlag.AlignLeft)
        beside.addWidget(self.status)
        layout = row(self.button, beside)
        layout.setStretch(1, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        self.setLayout(layout)

    def show_state(self, state: State) -> None:
        on = state.wants_to_listen
        with QSignalBlocker(self.button):
            self.button.setChecked(on)
        self.button.setIcon(self._icons[on])
        self.button.setText(" Stop" if on else " Record")
        self.button.setAccessibleName("Stop recording" if on else "Record")
        status = status_text(state)
        if status != self.status.text():
            self.status.setText(status)
            announce(self, status)
        if state.phase is not Phase.LISTENING or state.trouble:
            self.meter.setValue(0)

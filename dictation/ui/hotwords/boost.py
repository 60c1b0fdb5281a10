"""The slider for how strongly all hotwords are favoured."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from dictation.hotwords.term import HIGHEST_BOOST
from dictation.ui.widgets import label, row

_STEPS_PER_UNIT = 10


class BoostSlider(QWidget):
    def __init__(self, boost: float, on_change: Callable[[float], object]) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(round(HIGHEST_BOOST * _STEPS_PER_UNIT))
        self.slider.setValue(round(boost * _STEPS_PER_UNIT))
        self.slider.setPageStep(_STEPS_PER_UNIT // 2)
        self.slider.setTracking(False)  # each value rebuilds the bias, so wait for the release
        self.slider.setAccessibleName("Strength of all hotwords")
        self.slider.setToolTip("Raise it if your terms are missed; lower it if they intrude.")
        self._value = label(role="note")
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._value.setMinimumWidth(self.fontMetrics().horizontalAdvance("Normal"))
        self.slider.sliderMoved.connect(self._show)
        self.slider.valueChanged.connect(self._show)
        self.slider.valueChanged.connect(lambda steps: on_change(steps / _STEPS_PER_UNIT))
        self._show(self.slider.value())
        layout = row(label("Strength"), self.slider, self._value, stretch=self.slider)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def _show(self, steps: int) -> None:
        names = {0: "Off", _STEPS_PER_UNIT: "Normal"}
        self._value.setText(names.get(steps, f"{steps / _STEPS_PER_UNIT:.1f}×"))

"""Shows one step at a time. Any of them, or all, can be passed over."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.ui.bridge import Bridge
from dictation.ui.guide.fix_step import FixStep
from dictation.ui.guide.model_step import ModelStep
from dictation.ui.guide.steps import HotkeyStep, OtherJobsStep, SpeakStep, Step, TryStep, WordsStep
from dictation.ui.hotwords.panel import HotwordPanel
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.widgets import announce, button, label, row


class Guide(QFrame):
    def __init__(
        self, controller: Controller, bridge: Bridge, panel: HotwordPanel, tasks: ModelTasks
    ) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._controller = controller
        self._index = 0
        self._model_step = ModelStep(controller, tasks)
        self.steps: list[Step] = [
            SpeakStep(controller, bridge),
            HotkeyStep(controller),
            TryStep(controller),
            WordsStep(panel),
            OtherJobsStep(),
            self._model_step,
            FixStep(controller, bridge),
        ]
        self.title = label(role="heading", wrap=True)
        self._count = label(role="note")
        self.back_button = button("Back", lambda: self._move(-1), role="quiet")
        self.next_button = button("Next", lambda: self._move(1))
        self.skip_button = button("Skip the guide", self._close, role="quiet")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 12, 12, 10)
        # The steps differ in height, so the buttons are above them, where they stay in place.
        layout.addLayout(row(self.title, self.back_button, self.next_button, stretch=self.title))
        for step in self.steps:
            layout.addWidget(step)
        layout.addLayout(row(self._count, None, self.skip_button))
        widths = (self.fontMetrics().horizontalAdvance(text) for text in ("Next", "Done"))
        self.next_button.setMinimumWidth(max(widths) + 48)
        self.setTabOrder(self.skip_button, self.back_button)
        self.setTabOrder(self.back_button, self.next_button)
        self.hide()

    @property
    def step(self) -> Step:
        return self.steps[self._index]

    def show_state(self, state: State) -> None:
        if state.settings.guide and self.isHidden():
            self._turn_to(0)
        self.setVisible(state.settings.guide)
        if state.settings.guide:
            self.step.show_state(state)

    def _move(self, by: int) -> None:
        self.step.leave()
        if self.step is self._model_step and by > 0:
            self._model_step.finish()
        if self._index + by == len(self.steps):
            self._close()
        else:
            self._turn_to(self._index + by)

    def _turn_to(self, index: int) -> None:
        self._index, is_last = index, index == len(self.steps) - 1
        for step in self.steps:
            step.setVisible(step is self.step)
        self.title.setText(self.step.title)
        self._count.setText(f"Step {index + 1} of {len(self.steps)}")
        self.back_button.setVisible(index > 0)
        self.skip_button.setVisible(not is_last)
        self.next_button.setText("Done" if is_last else "Next")
        self.step.show_state(self._controller.state)
        if index:
            self.step.setFocus()
        announce(self, f"{self.step.title}. {self.step.text.text()}")

    def _close(self) -> None:
        self._controller.change_settings(guide=False)

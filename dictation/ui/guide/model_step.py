"""The last of the first steps: the model that suits this computer."""

from functools import partial

from dictation.app.controller import Controller
from dictation.app.state import Phase, State
from dictation.errors import DictationError
from dictation.models.speed import KEEPS_UP
from dictation.ui.guide.steps import Step
from dictation.ui.models.advice import better_model, use_label, why_better
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.pickers import model_title
from dictation.ui.settings.system import SystemSwitch, system_switches
from dictation.ui.widgets import button, row


class SpeedStep(Step):
    def __init__(self, controller: Controller, tasks: ModelTasks) -> None:
        super().__init__("The best model for this computer")
        self._controller = controller
        self._tasks = tasks
        self._checked = ""
        self._recommended = ""
        self.use_button = button("", lambda: controller.choose_model(self._recommended))
        self.switches = system_switches()
        self.body.addLayout(row(self.use_button, None))
        self.body.addLayout(row(*self.switches, None))
        for switch in self.switches:
            switch.clicked.connect(partial(self._apply, switch))
        tasks.changed.connect(self._refresh)

    def show_state(self, state: State) -> None:
        is_ready = state.phase not in (Phase.LOADING, Phase.NO_MODEL) and not state.progress
        if is_ready and state.model != self._checked and not self._tasks.doing:
            self._checked = state.model
            self._tasks.measure(state.model)
        speeds = self._tasks.speeds
        speed, better = speeds.measured.get(state.model), better_model(state, speeds)
        is_known = is_ready and speed is not None and not self._tasks.doing
        self.use_button.setVisible(is_known and better is not None)
        if not (is_known and speed):
            self.text.setText(self._tasks.problem or "Checking the speed, once the model is ready…")
            return
        found = f"{model_title(state.model)} runs here at {speed:.0f} times real speed."
        if better is None:
            verdict = "It is the best one that keeps up." if speed >= KEEPS_UP else "It may lag."
        else:
            self._recommended, verdict = better, why_better(better, speeds)
            self.use_button.setText(use_label(better, state))
        self.text.setText(f"{found} {verdict} File › Models has them all.")

    def _refresh(self) -> None:
        if self.isVisible():
            self.show_state(self._controller.state)

    def _apply(self, switch: SystemSwitch, _checked: bool = False) -> None:
        try:
            switch.apply()
        except DictationError as error:
            self.tell(str(error))

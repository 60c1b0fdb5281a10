"""The guide's step that chooses the model that suits this computer."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from dictation.app.controller import Controller
from dictation.app.model_choice import model_for
from dictation.app.state import Phase, State
from dictation.errors import DictationError
from dictation.ui.guide.steps import Step
from dictation.ui.layouts import Flow
from dictation.ui.models.advice import better_model, use_label, why_better
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.pickers import model_title
from dictation.ui.settings.system import SystemSwitch, system_switches


class ModelStep(Step):
    def __init__(self, controller: Controller, tasks: ModelTasks) -> None:
        super().__init__("The best model")
        self._controller = controller
        self._tasks = tasks
        self._checked = ""
        self._better: str | None = None
        self.use_better = QCheckBox()
        # A model that the user chose stays, unless they say otherwise here.
        self.use_better.setChecked(not controller.state.settings.model)
        self.switches = system_switches()
        self.body.addWidget(self.use_better)
        self.body.addWidget(Flow(*self.switches))
        for switch in self.switches:
            switch.clicked.connect(partial(self._apply, switch))
        tasks.changed.connect(self._refresh)

    def show_state(self, state: State) -> None:
        is_ready = state.phase not in (Phase.LOADING, Phase.NO_MODEL) and not state.progress
        if is_ready and state.model != self._checked and not self._tasks.doing:
            self._checked = state.model
            self._tasks.measure(state.model)
        speeds, title = self._tasks.speeds, model_title(state.model)
        better = self._better = None if self._tasks.downloading else better_model(state, speeds)
        self.use_better.setVisible(better is not None)
        if better:
            self.use_better.setText(use_label(better, state))
            verdict = why_better(better, speeds)
            if better not in state.installed:
                verdict += f" It downloads in the background, while you dictate with {title}."
        elif speeds.keeps_up(state.model):
            verdict = f"{title} is the most accurate one that is fast enough."
        else:
            verdict = f"{title} may fall behind your speech."
        speed = speeds.measured.get(state.model)
        found = f"{title} runs here at {speed:.0f} times real speed. " if speed else ""
        self.text.setText(f"{found}{verdict} File › Models has them all.")

    def finish(self) -> None:
        state, better = self._controller.state, self._better
        if not (better and self.use_better.isChecked()):
            return
        if better == model_for(state.settings, state.installed | {better}):
            self._tasks.download(better)  # the app then changes to it by itself
        else:
            self._controller.choose_model(better)

    def _refresh(self) -> None:
        if self.isVisible():
            self.show_state(self._controller.state)

    def _apply(self, switch: SystemSwitch, _checked: bool = False) -> None:
        try:
            switch.apply()
        except DictationError as error:
            self.tell(str(error))
